#include "cmodel/memory/ws_request_queue.h"

#include <string.h>

// Where slots write the same byte, the highest wins. A CAS has one element: one slot, or two.
static void arrange(ws_store_data_t *store, const ws_l1_t *l1) {
  lane_mask_t mask = l1->pass_q.mask;
  *store = (ws_store_data_t){0};
  if (l1->request_o.op == MEM_WRITE && ws_slots_in_order(&l1->slots_q, mask)) {
    ws_merge_lanes(store->data.lane, l1->data_q.lane, mask);
    WS_EACH_WORD (j) store->bytes[j] = (uint8_t)(ws_word_in(mask, j) & 0xf);
    return;
  }
  for (lane_mask_t left = mask; left; left &= left - 1) {
    uint32_t j = ws_lowest(left), slot = l1->slots_q.lane[j], column = ws_slot_column(slot);
    store->bytes[column] |= (uint8_t)ws_slot_bytes(slot);
    store->data.lane[column] =
        ws_merge_bytes(store->data.lane[column], l1->data_q.lane[j], ws_slot_bytes(slot));
    if (l1->request_o.atomic == WS_ATOMIC_CAS)
      store->compare |= (uint64_t)l1->compare_q.lane[j] << (l1->request_o.wide ? j % 2 * 32 : 0);
  }
}

static void send(const ws_request_queue_t *m, const ws_config_t *c, const lsu_request_t *head,
                 uint32_t part, mem_req_t *port) {
  uint32_t bytes = ws_port_bytes(c), words = bytes / 4;
  *port = (mem_req_t){.valid = true,
                      .op = head->op,
                      .atomic = head->atomic,
                      .wide = head->wide,
                      .address = (head->row * c->lanes + (uint64_t)part * words) * 4,
                      .pc = head->pc};
  bool reads_sector = head->op == MEM_READ && !head->peer;
  if (reads_sector) port->address &= ~(uint64_t)(WS_SECTOR_BYTES - 1);
  if (head->op == MEM_READ) {
    port->mask = ws_low_bits(bytes);
  } else {
    const ws_store_data_t *store = &m->store_items[ws_ram_fifo_head(&m->stores, c->store_entries)];
    uint32_t first = part * words;
    for (uint32_t w = 0; w < words; w++) port->mask |= (uint32_t)store->bytes[first + w] << 4 * w;
    ws_copy_port_beat(c, port->data, &store->data.lane[first]);
    port->compare = store->compare;
  }
  // The tag's part is where in the entry's fill the first response goes.
  part += ws_div_pow2((uint32_t)port->address % WS_SECTOR_BYTES, bytes);
  port->tag = ws_pack_port_tag(OWNER_DATA, reads_sector, head->entry, part);
}

void ws_request_queue_tick(ws_request_queue_t *m, const ws_config_t *c, const ws_l1_t *l1,
                           mem_req_t *port) {
  bool pop = false, pop_store = false;
  if (port && m->requests.valid_o) {
    const lsu_request_t *head = &m->request_items[ws_ram_fifo_head(&m->requests, c->miss_entries)];
    uint32_t left = head->parts & ~(uint32_t)m->sent_q, part = ws_lowest(left);
    send(m, c, head, part, port);
    pop = left == ws_bit(part);
    pop_store = pop && head->op != MEM_READ;
    m->sent_q = pop ? 0 : (part_mask_t)(m->sent_q | ws_bit(part));
  }
  bool push = l1->push_o && l1->request_o.parts, push_store = push && l1->request_o.op != MEM_READ;
  if (push) m->request_items[ws_ram_fifo_tail(&m->requests, c->miss_entries)] = l1->request_o;
  if (push_store) arrange(&m->store_items[ws_ram_fifo_tail(&m->stores, c->store_entries)], l1);
  ws_ram_fifo_tick(&m->requests, push, pop);
  ws_ram_fifo_tick(&m->stores, push_store, pop_store);
  ws_ram_fifo_rewind(&m->requests);
  ws_ram_fifo_rewind(&m->stores);
}
