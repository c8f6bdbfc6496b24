// The tensor core's buffers, sequencer and queue of results. cmodel/arith/mma.c is its datapath.
#include "cmodel/exec/ws_tensor.h"

static uint32_t folds(const ws_config_t *c) { return ws_div_pow2(16, c->tensor_terms); }

// For one beat of a pair of result registers.
static uint32_t beat_cycles(const ws_config_t *c) {
  return (c->tensor_dots < c->lanes ? ws_div_pow2(c->lanes, c->tensor_dots) : 1) * 2 * folds(c);
}

static uint8_t next_count(uint8_t count) { return (count + 1U) % (2 * WS_TENSOR_ENTRIES); }

static uint8_t next_buffer(const ws_config_t *c, uint8_t buffer) {
  return (uint8_t)((buffer + 1U) & (c->tensor_buffers - 1));
}

static bool may_work(const ws_tensor_t *m, const ws_config_t *c) {
  bool starts_beat = (m->position_q & (beat_cycles(c) - 1)) == 0;
  bool queue_full = m->results.promised_q == (m->results.read_q ^ WS_TENSOR_ENTRIES);
  return !(starts_beat && queue_full) && (m->position_q || !m->pause_q);
}

void ws_tensor_eval(ws_tensor_t *m, const ws_config_t *config) {
  m->room_o = (uint8_t)(config->tensor_dots ? config->tensor_buffers - m->jobs_q : 0);
  m->uop_rdy_o.ready = m->room_o != 0;
  m->busy_o = m->jobs_q && may_work(m, config);
}

static void fill(ws_tensor_t *m, const ws_config_t *c, const uop_t *uop,
                 const operands_t *operands) {
  ws_tensor_job_t *job = &m->job[m->fill_q];
  uint32_t first = uop->beat * c->lanes;
  job->active = (uop->beat ? job->active : 0) | uop->active << first;
  if (uop->opcode & WS_MMA_SPARSE && uop->last_step)
    ws_copy_lanes(c, &m->arriving.metadata[first], operands->source[0].lane);
  else
    for (size_t s = 0; s < WS_SOURCES; s++)
      ws_copy_lanes(c, &m->arriving.source[s][uop->step][first], operands->source[s].lane);
  if (!uop->last) return;
  job->ticket = uop->ticket;
  job->f16_result = uop->opcode & WS_MMA_F16_RESULT;
  ws_mma(uop->opcode, uop->mods, job->active, &m->arriving, job->d);
  m->fill_q = next_buffer(c, m->fill_q);
  m->jobs_q++;
}

// Takes an entry for beat number `nth` of the job: the first pair's beats, then the second's.
static void promise(ws_tensor_results_t *results, const ws_config_t *c, const ws_tensor_job_t *job,
                    uint32_t nth) {
  ws_tensor_entry_t *entry = &results->entry[results->promised_q % WS_TENSOR_ENTRIES];
  uint32_t beats = ws_beats(c), beat = nth & (beats - 1), first = beat * c->lanes;
  uint32_t registers = job->f16_result ? 1 : 2, index = nth < beats ? 0 : registers;
  entry->first = (result_t){.valid = true,
                            .ticket = job->ticket,
                            .index = (uint8_t)index,
                            .beat = (beat_t)beat,
                            .active = job->active >> first & ws_low_bits(c->lanes)};
  entry->single = job->f16_result;
  entry->last = nth == 2 * beats - 1;
  for (uint32_t r = 0; r < registers; r++)
    ws_copy_lanes(c, entry->data[r].lane, &job->d[index + r][first]);
  results->promised_q = next_count(results->promised_q);
}

static void work(ws_tensor_t *m, const ws_config_t *c) {
  uint32_t per_beat = beat_cycles(c), position = m->position_q++;
  if (position == 0) m->pause_q = (uint8_t)(c->tensor_interval - 1);
  if ((position & (per_beat - 1)) == 0)
    promise(&m->results, c, &m->job[m->work_q], ws_div_pow2(position, per_beat));
  if ((m->position_q & (per_beat - 1)) == 0)
    m->results.finishing |= UINT64_C(1) << (c->tensor_depth + folds(c));
  if (m->position_q < 2 * ws_beats(c) * per_beat) return;
  m->position_q = 0;
  m->work_q = next_buffer(c, m->work_q);
  m->jobs_q--;
}

static void offer_result(ws_tensor_t *m) {
  ws_tensor_results_t *results = &m->results;
  m->result_o.valid = false;
  if (results->read_q == results->finished_q) return;
  const ws_tensor_entry_t *entry = &results->entry[results->read_q % WS_TENSOR_ENTRIES];
  bool more = !results->second_q && !entry->single;
  m->result_o = entry->first;
  m->result_o.index |= results->second_q;
  m->result_o.last = entry->last && !more;
  m->result_data_o = entry->data[results->second_q];
  results->second_q = more;
  if (!more) results->read_q = next_count(results->read_q);
}

void ws_tensor_tick(ws_tensor_t *m, const ws_config_t *config, const uop_t *uop_i,
                    const operands_t *operands_i, ready_t result_rdy_i) {
  if (!m->result_o.valid || result_rdy_i.ready) offer_result(m);
  if (m->results.finishing & 1) m->results.finished_q = next_count(m->results.finished_q);
  m->results.finishing >>= 1;
  if (m->pause_q) m->pause_q--;
  if (m->busy_o) work(m, config);
  if (uop_i->valid && uop_i->unit == WS_UNIT_TENSOR && m->uop_rdy_o.ready)
    fill(m, config, uop_i, operands_i);
}
