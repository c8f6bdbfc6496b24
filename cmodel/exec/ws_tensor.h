// The tensor core: the twin of rtl/exec/ws_tensor.sv. It computes an instruction's results at once,
// when the last operand arrives, and then moves them through the RTL's queues at the RTL's pace.
#ifndef WS_TENSOR_H
#define WS_TENSOR_H

#include "cmodel/arith/mma.h"
#include "cmodel/pkg/ws_lanes.h"

enum { WS_TENSOR_ENTRIES = 8 };

// An instruction whose fragments are in a buffer.
typedef struct {
  ticket_t ticket;
  bool f16_result;
  thread_mask_t active;
  _Alignas(64) uint32_t d[WS_MMA_REGS][WS_WARP_SIZE];
} ws_tensor_job_t;

// A beat of a pair of result registers, or of one if the results are f16.
typedef struct {
  result_t first;
  bool single, last;
  lanes_t data[2];
} ws_tensor_entry_t;

// The queue of results: the twin of ws_tensor_results.sv.
typedef struct {
  uint8_t promised_q, finished_q, read_q; // count entries, modulo twice their number
  bool second_q;
  uint64_t finishing; // bit n: an entry's last dot products finish n cycles from now
  ws_tensor_entry_t entry[WS_TENSOR_ENTRIES];
} ws_tensor_results_t;

typedef struct {
  ready_t uop_rdy_o;
  uint8_t room_o;
  bool busy_o;
  result_t result_o;
  lanes_t result_data_o;

  uint8_t jobs_q, fill_q, work_q; // full buffers; the one being filled; the one being multiplied
  uint16_t position_q;            // cycles of the current instruction that are done
  uint8_t pause_q;                // cycles until another instruction may start
  ws_tensor_results_t results;
  ws_tensor_job_t job[WS_MAX(tensor_buffers)];
  ws_fragments_t arriving;
} ws_tensor_t;

// Whether a tick without a uop would change nothing.
static inline bool ws_tensor_idle(const ws_tensor_t *m) {
  return !m->jobs_q && !m->pause_q && m->results.read_q == m->results.promised_q &&
         !m->result_o.valid;
}

// Sets uop_rdy_o, room_o and busy_o, which depend on registers alone.
void ws_tensor_eval(ws_tensor_t *m, const ws_config_t *config);
void ws_tensor_tick(ws_tensor_t *m, const ws_config_t *config, const uop_t *uop_i,
                    const operands_t *operands_i, ready_t result_rdy_i);

#endif
