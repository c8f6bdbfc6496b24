#include "tb/board/frame.h"

enum { ESCAPED_BIT = 0x20 };

static uint32_t crc_of(const uint32_t *words, size_t count) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < count; i++) {
    crc ^= words[i];
    for (int bit = 0; bit < 32; bit++) crc = crc >> 1 ^ (crc & 1 ? UINT32_C(0xedb88320) : 0);
  }
  return ~crc;
}

static uint8_t *put_word(uint8_t *at, uint32_t word) {
  for (int shift = 0; shift < 32; shift += 8) {
    uint8_t byte = (uint8_t)(word >> shift);
    bool special = byte == WS_FRAME_FLAG || byte == WS_FRAME_ESCAPE;
    if (special) *at++ = WS_FRAME_ESCAPE;
    *at++ = special ? byte ^ ESCAPED_BIT : byte;
  }
  return at;
}

size_t ws_frame_encode(const uint32_t *words, size_t count, uint8_t bytes[WS_FRAME_MOST_BYTES]) {
  uint8_t *at = bytes;
  *at++ = WS_FRAME_FLAG;
  for (size_t i = 0; i < count; i++) at = put_word(at, words[i]);
  at = put_word(at, crc_of(words, count));
  *at++ = WS_FRAME_FLAG;
  return (size_t)(at - bytes);
}

static ws_frame_e end_frame(ws_frame_reader_t *reader) {
  size_t bytes = reader->bytes;
  bool sound = bytes >= 8 && bytes % 4 == 0 && bytes <= sizeof reader->words && !reader->escaped;
  reader->in_frame = true;
  reader->escaped = false;
  reader->bytes = 0;
  if (!sound) return bytes ? WS_FRAME_DAMAGED : WS_FRAME_PENDING;
  reader->count = bytes / 4 - 1;
  bool whole = reader->words[reader->count] == crc_of(reader->words, reader->count);
  return whole ? WS_FRAME_WHOLE : WS_FRAME_DAMAGED;
}

ws_frame_e ws_frame_take(ws_frame_reader_t *reader, uint8_t byte) {
  if (byte == WS_FRAME_FLAG) return end_frame(reader);
  if (!reader->in_frame) return WS_FRAME_PENDING;
  uint32_t plain = reader->escaped ? byte ^ ESCAPED_BIT : byte;
  reader->escaped = byte == WS_FRAME_ESCAPE;
  if (reader->escaped) return WS_FRAME_PENDING;
  if (reader->bytes < sizeof reader->words) {
    uint32_t *word = &reader->words[reader->bytes / 4];
    *word = *word >> 8 | plain << 24;
  }
  reader->bytes++;
  return WS_FRAME_PENDING;
}
