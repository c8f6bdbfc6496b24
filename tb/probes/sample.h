// A sample is a table's signals in one cycle, as an array of words. The words of a probe inside a
// false condition mean nothing. These functions move samples to and from C, and compare them with
// it.
#ifndef WS_TB_SAMPLE_H
#define WS_TB_SAMPLE_H

#include "tb/probes/probes.h"

// This also takes what is inside ON_HANG.
void ws_sample_pack(const ws_probe_table_t *table, const void *from, uint32_t *sample);
// This does not.
void ws_sample_unpack(const ws_probe_table_t *table, const uint32_t *sample, void *to);

typedef struct {
  int32_t probe; // or WS_NO_PROBE
  uint32_t part; // which lane, byte or, in a signal of more than 64 bits, word
} ws_difference_t;

// The first signal that counts, and differs.
ws_difference_t ws_sample_compare(const ws_probe_table_t *table, const uint32_t *sample,
                                  const void *state);

// A bit for each `part` bytes in which these differ.
uint64_t ws_differing_parts(const void *sampled, const void *member, size_t size, size_t part);

// The whole of a signal of up to 64 bits, or that part of one that has parts.
uint64_t ws_sample_value(const ws_probe_t *probe, const uint32_t *sample, uint32_t part);
// How many parts it has; 1 if it is whole.
uint32_t ws_probe_parts(const ws_probe_t *probe);
// "lane", "byte" or "word"; NULL if the signal has no parts.
const char *ws_probe_part_name(const ws_probe_t *probe);
// Whether a condition holds. Any other probe does.
bool ws_sample_holds(const ws_probe_t *probe, const uint32_t *sample);

#endif
