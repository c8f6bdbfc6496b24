#include "cmodel/memory/ws_miss_table.h"

// Returns whether this is the entry's last pass: installing a sector takes one for each of its
// rows.
static bool replay(ws_miss_table_t *m, const ws_config_t *c, uint32_t head) {
  const lsu_miss_t *miss = &m->waiting[head].miss;
  uint32_t last_beat = ws_sector_beats(c) - 1, own_beat = miss->row & last_beat;
  uint32_t beat = miss->install ? m->beat_q : own_beat;
  m->finished_q = !miss->install || beat == last_beat;
  m->beat_q = m->finished_q ? 0 : m->beat_q + 1;
  m->replay_q = (lsu_op_t){.valid = true,
                           .job = miss->job,
                           .mask = beat == own_beat ? miss->mask : 0,
                           .shared = miss->job.kind == LSU_COPY,
                           .row = (uint16_t)(miss->row ^ beat ^ own_beat),
                           .fresh = miss->fetched,
                           .install = miss->install};
  m->replay_q.job.step.last &= m->finished_q;
  if (miss->mask) m->slots_q = m->waiting[head].slots;
  if (miss->fetched) ws_copy_lanes(c, m->data_o.lane, &m->waiting[head].fill.lane[beat * c->lanes]);
  return m->finished_q;
}

static void push(ws_miss_table_t *m, const ws_config_t *c, const ws_l1_t *l1) {
  uint32_t tail = ws_ram_fifo_tail(&m->entries, c->miss_entries);
  m->waiting[tail].miss = l1->miss_o;
  m->waiting[tail].since = m->clock_q;
  if (l1->miss_o.mask) m->waiting[tail].slots = l1->slots_q;
  m->awaited_q[tail] = l1->request_o.parts;
  m->pushed_q = ws_miss_count(c, m->pushed_q + 1);
}

void ws_miss_table_fill(ws_miss_table_t *m, const ws_config_t *c, port_arrival_t arrival_i,
                        const uint8_t *arrival_data_i) {
  uint32_t entry = arrival_i.tag.entry, bytes = ws_port_bytes(c);
  uint32_t word = (uint32_t)(arrival_i.tag.part + arrival_i.beat) * bytes / 4;
  ws_copy_port_beat(c, &m->waiting[entry].fill.lane[word], arrival_data_i);
  if (arrival_i.last) m->awaited_q[entry] &= (part_mask_t)~ws_bit(word / 8);
}

static bool delayed(const ws_miss_table_t *m, const ws_config_t *c, uint32_t head) {
  const lsu_job_t *job = &m->waiting[head].miss.job;
  return job->kind == LSU_FENCE && job->pending == WS_SCOPE_GPU &&
         (uint16_t)(m->clock_q - m->waiting[head].since) < c->fence_delay;
}

void ws_miss_table_tick(ws_miss_table_t *m, const ws_config_t *c, const ws_l1_t *l1,
                        const ws_memory_port_t *port, bool replay_taken) {
  bool has_entries = m->pushed_q != m->retired_q;
  if (replay_taken) {
    m->replay_q.valid = false;
    m->retired_q = ws_miss_count(c, m->retired_q + m->finished_q);
  }
  uint32_t head = ws_ram_fifo_head(&m->entries, c->miss_entries);
  bool pop = m->entries.valid_o && !m->awaited_q[head] && !m->replay_q.valid &&
             !delayed(m, c, head) && replay(m, c, head);
  if (l1->push_o) push(m, c, l1);
  if (ws_memory_port_arrives(port, OWNER_DATA))
    ws_miss_table_fill(m, c, port->arrival_q, port->arrival_data_q);
  ws_ram_fifo_tick(&m->entries, l1->push_o, pop);
  m->clock_q += has_entries;
}
