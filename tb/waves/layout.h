// The GTKWave layout that goes with a waveform: what matters on top, and then each partition and
// the memory system, in pipeline order.
#ifndef WS_TB_LAYOUT_H
#define WS_TB_LAYOUT_H

#include "tb/waves/wave.h"

// F.fst gives F.gtkw. The result is to be freed.
char *ws_layout_path(const char *wave);
void ws_layout_write(FILE *out, const ws_wave_t *wave, ws_focus_t focus);

#endif
