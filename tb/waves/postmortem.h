// The waveform that a failure brings with it. Every SM keeps a history; the one that failed is
// replayed from it, once to find the cycle that matters and once to draw those around it.
#ifndef WS_TB_POSTMORTEM_H
#define WS_TB_POSTMORTEM_H

#include "tb/engines/sms.h"

typedef struct ws_postmortem ws_postmortem_t;

// Adds the observer that keeps the histories.
void ws_postmortem_open(ws_sms_t *sms);
// Writes the session's failure as STEM.fst and STEM.gtkw, and adds to its report where to look.
// With no stem it only sets the marker of --wave. Returns whether it wrote the two files.
bool ws_postmortem_write(ws_session_t *session, const char *stem);

#endif
