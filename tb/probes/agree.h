// Lockstep's question in every cycle: does anything differ? Here the lists of probes are compiled
// into the comparison, which is several times as fast as walking their tables. Only when something
// differs does ws_sample_compare walk them, to find what.
#ifndef WS_TB_AGREE_H
#define WS_TB_AGREE_H

#include "cmodel/sm/ws_sm.h"
#include "tb/probes/probes.h"

typedef struct {
  const ws_config_t *config;
  uint32_t *after[WS_TABLES]; // by a condition's word: the first word after what is inside it
} ws_comparer_t;

ws_comparer_t ws_comparer_make(const ws_probes_t *probes, const ws_config_t *config);
void ws_comparer_free(ws_comparer_t *comparer);

// Whether the samples of the inner probes and of the outputs both match the model.
bool ws_samples_agree(const ws_comparer_t *comparer, uint32_t *const samples[WS_TABLES],
                      const ws_sm_t *model);

#endif
