#include "tb/probes/sample.h"

#include <string.h>

// Up to the first 64 bits. Fixed sizes let each copy be one move.
static inline uint64_t load(const void *bytes, uint32_t size) {
  uint64_t value = 0;
  switch (size) {
  case 0: break;
  case 1: memcpy(&value, bytes, 1); break;
  case 2: memcpy(&value, bytes, 2); break;
  case 4: memcpy(&value, bytes, 4); break;
  default: memcpy(&value, bytes, size < 8 ? size : 8); break;
  }
  return value;
}

// All of its words, so that bits which the C member has no room for are seen too.
static inline uint64_t load_sampled(const ws_probe_t *probe, const uint32_t *sample) {
  const uint32_t *words = &sample[probe->word];
  return probe->size <= 4 ? words[0] : words[0] | (uint64_t)words[1] << 32;
}

static inline bool holds(const ws_probe_t *probe, uint64_t value) {
  switch (probe->kind) {
  case WS_PROBE_WHEN: return value != 0;
  case WS_PROBE_WHEN_IS: return value == probe->constant;
  case WS_PROBE_WHEN_BIT: return value >> probe->constant & 1;
  default: return true;
  }
}

bool ws_sample_holds(const ws_probe_t *probe, const uint32_t *sample) {
  return probe->size == 0 || holds(probe, load_sampled(probe, sample));
}

static uint32_t part_bytes(const ws_probe_t *probe) {
  if (probe->kind == WS_PROBE_BYTES) return 1;
  return probe->kind == WS_PROBE_LANES || probe->size > 8 ? 4 : 0;
}

uint32_t ws_probe_parts(const ws_probe_t *probe) {
  return part_bytes(probe) ? probe->size / part_bytes(probe) : 1;
}

const char *ws_probe_part_name(const ws_probe_t *probe) {
  if (!part_bytes(probe)) return NULL;
  return probe->kind == WS_PROBE_LANES ? "lane" : probe->kind == WS_PROBE_BYTES ? "byte" : "word";
}

uint64_t ws_sample_value(const ws_probe_t *probe, const uint32_t *sample, uint32_t part) {
  uint32_t size = part_bytes(probe);
  if (!size) return load_sampled(probe, sample);
  return load((const char *)&sample[probe->word] + (size_t)part * size, size);
}

void ws_sample_pack(const ws_probe_table_t *table, const void *from, uint32_t *sample) {
  for (uint32_t i = 0; i < table->count;) {
    const ws_probe_t *probe = &table->probes[i];
    const char *member = (const char *)from + probe->offset;
    if (probe->size > 4)
      memcpy(&sample[probe->word], member, probe->size);
    else if (probe->size > 0)
      sample[probe->word] = (uint32_t)load(member, probe->size);
    i = ws_sample_holds(probe, sample) ? i + 1 : probe->end;
  }
}

void ws_sample_unpack(const ws_probe_table_t *table, const uint32_t *sample, void *to) {
  for (uint32_t i = 0; i < table->count;) {
    const ws_probe_t *probe = &table->probes[i];
    memcpy((char *)to + probe->offset, &sample[probe->word], probe->size);
    i = probe->kind != WS_PROBE_ON_HANG && ws_sample_holds(probe, sample) ? i + 1 : probe->end;
  }
}

uint64_t ws_differing_parts(const void *sampled, const void *member, size_t size, size_t part) {
  if (memcmp(sampled, member, size) == 0) return 0;
  uint64_t parts = 0;
  for (size_t at = 0, i = 0; at < size; at += part, i++) {
    uint64_t ours = load((const char *)member + at, (uint32_t)part);
    parts |= (uint64_t)(load((const char *)sampled + at, (uint32_t)part) != ours) << i;
  }
  return parts;
}

ws_difference_t ws_sample_compare(const ws_probe_table_t *table, const uint32_t *sample,
                                  const void *state) {
  uint64_t value = 0; // of the probe before, which for a masked probe is its mask
  for (uint32_t i = 0; i < table->count;) {
    const ws_probe_t *probe = &table->probes[i];
    const char *member = (const char *)state + probe->offset;
    bool masked = probe->kind >= WS_PROBE_BITS && probe->kind <= WS_PROBE_LANES;
    uint64_t counted = masked ? value : UINT64_MAX;
    if (probe->kind == WS_PROBE_ON_HANG) {
      i = probe->end;
    } else if (part_bytes(probe)) {
      uint64_t parts = counted & ws_differing_parts(&sample[probe->word], member, probe->size,
                                                    part_bytes(probe));
      if (parts) return (ws_difference_t){(int32_t)i, (uint32_t)__builtin_ctzll(parts)};
      i++;
    } else {
      value = load(member, probe->size);
      if ((value ^ load_sampled(probe, sample)) & counted) return (ws_difference_t){(int32_t)i, 0};
      i = holds(probe, value) ? i + 1 : probe->end;
    }
  }
  return (ws_difference_t){WS_NO_PROBE, 0};
}
