// An SM's link to the crossbar: a credit-controlled queue each way. They delay by port_latency, so
// nothing that an SM does reaches the rest of the chip sooner.
#ifndef WS_TB_LINK_H
#define WS_TB_LINK_H

#include <string.h>

#include "tb/gpc/chance.h"
#include "tb/gpc/ports.h"
#include "tb/gpc/queue.h"

// What a request gets back. It crosses the port in one or more responses.
typedef struct {
  uint16_t tag, bytes;
  uint8_t data[WS_SECTOR_BYTES];
} ws_answer_t;

typedef struct {
  ws_queue_t requests; // of mem_req_t
  ws_queue_t answers;  // of ws_answer_t
  uint32_t port_bytes;
  uint32_t bytes_sent; // of the first answer
  uint32_t unanswered; // requests
  ws_chance_t chance;
} ws_link_t;

ws_link_t ws_link_make(const ws_device_options_t *options, uint32_t sm);
void ws_link_free(ws_link_t *link);

// ---- The SM's end ----

static inline void ws_link_take_request(ws_link_t *link, ws_sm_ports_t *sm, uint64_t now) {
  ws_queue_t *requests = &link->requests;
  if (sm->out->mem_req_o.valid && sm->in.mem_req_rdy_i.ready) {
    *(mem_req_t *)ws_queue_send(requests, now) = sm->out->mem_req_o;
    link->unanswered++;
  }
  sm->in.mem_req_rdy_i.ready = ws_queue_has_credit(requests, ws_queue_horizon(requests, now)) &&
                               !ws_stalls(&link->chance, WS_DRAW_REQUEST, now);
}

// Once a response is offered, it stays until the SM takes it.
static inline void ws_link_offer_response(ws_link_t *link, ws_sm_ports_t *sm, uint64_t now) {
  mem_rsp_t *response = &sm->in.mem_rsp_i;
  if (response->valid && !sm->out->mem_rsp_rdy_o.ready) return;
  const ws_answer_t *answer = ws_queue_front(&link->answers, ws_queue_horizon(&link->answers, now));
  response->valid = answer && !ws_stalls(&link->chance, WS_DRAW_RESPONSE, now);
  if (!response->valid) return;
  response->tag = answer->tag;
  memcpy(response->data, answer->data + link->bytes_sent, link->port_bytes);
  link->bytes_sent += link->port_bytes;
  if (link->bytes_sent < answer->bytes) return;
  link->bytes_sent = 0;
  link->unanswered--;
  ws_queue_take(&link->answers, now);
}

// Takes what the SM's memory port handed over in the cycle `now`, and drives it for the next.
static inline void ws_link_tick(ws_link_t *link, ws_sm_ports_t *sm, uint64_t now) {
  ws_link_take_request(link, sm, now);
  ws_link_offer_response(link, sm, now);
}

#endif
