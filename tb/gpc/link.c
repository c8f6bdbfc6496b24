#include "tb/gpc/link.h"

ws_link_t ws_link_make(const ws_device_options_t *options, uint32_t sm) {
  const ws_config_t *c = options->config;
  return (ws_link_t){.requests = ws_queue_make(c->port_credits, sizeof(mem_req_t), c->port_latency),
                     .answers =
                         ws_queue_make(c->port_credits, sizeof(ws_answer_t), c->port_latency),
                     .port_bytes = ws_port_bytes(c),
                     .chance = ws_chance(options, sm)};
}

void ws_link_free(ws_link_t *link) {
  ws_queue_free(&link->requests);
  ws_queue_free(&link->answers);
}
