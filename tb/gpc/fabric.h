// The memory fabric: the crossbar, with the SMs' links on one side of it and L2 on the other.
// docs/chip.md has a drawing.
#ifndef WS_TB_FABRIC_H
#define WS_TB_FABRIC_H

#include "tb/gpc/gpc_cache.h"
#include "tb/gpc/l2.h"
#include "tb/gpc/link.h"
#include "tb/gpc/tlb.h"

// Each way back to an SM takes a fixed time, so its answers arrive in order.
typedef enum { WS_FROM_GPC_CACHE, WS_FROM_L2, WS_FROM_FAR_DRAM, WS_WAYS_BACK } ws_way_back_e;

// One direction of a GPC's connection to the crossbar. Its SMs go by their places in the GPC.
typedef struct {
  uint32_t waiting;                        // a bit for each that has something to move
  uint8_t last;                            // the one that moved last
  uint64_t due, dues[WS_MAX(sms_per_gpc)]; // of any, and of each
} ws_gpc_channel_t;

typedef struct {
  ws_gpc_channel_t out, back;
  ws_gpc_cache_t cache;
} ws_fabric_gpc_t;

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_link_t link;
  ws_fabric_gpc_t *gpc;
  uint32_t place;        // in the GPC
  uint32_t in_memory;    // transactions
  ws_list_t translating; // the first waits for the TLB, and the others keep their order behind it
  ws_list_t detour;      // with --stalls: requests for one slice, held up on their way out
  ws_list_t returning[WS_WAYS_BACK];
} ws_fabric_port_t;

// Keep it in place: its parts point at each other.
typedef struct {
  const ws_config_t *config;
  uint32_t sms, gpc_count;
  ws_fabric_port_t *ports;
  ws_fabric_gpc_t *gpcs;
  ws_set_t holding; // the SMs that have requests translating or on a detour
  uint64_t due;
  ws_tlb_t tlb;
  ws_l2_t l2;
  ws_backing_t backing;
  ws_transaction_t *pool, *spare; // spare ones are linked by `next`
  size_t pool_used;
  uint64_t counters[WS_DEVICE_COUNTERS]; // its own; whoever books them clears them
} ws_fabric_t;

void ws_fabric_init(ws_fabric_t *fabric, const ws_device_options_t *options);
void ws_fabric_free(ws_fabric_t *fabric);

// Call it once an SM's end of its link has run, to hear of its requests.
void ws_fabric_listen(ws_fabric_t *fabric, ws_ports_t *ports, uint32_t sm);
// A cycle of everything beyond the links.
void ws_fabric_tick(ws_fabric_t *fabric, uint64_t now);

// These take no time. The first brings code or constants into L2 and every GPC's cache, and the
// second empties those.
void ws_fabric_prefetch(ws_fabric_t *fabric, uint64_t address, uint64_t size);
void ws_fabric_empty_caches(ws_fabric_t *fabric);

#endif
