// Something that watches the timed SMs without changing them: a trace, or a log for a replay.
//
// The SMs run in batches of a few cycles. In a batch each runs alone, on any host thread, and then
// they all wait. So an observer keeps what it sees apart by SM, and merges it after the batch.
#ifndef WS_TB_OBSERVER_H
#define WS_TB_OBSERVER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ws_twins ws_twins_t;
typedef struct ws_sms ws_sms_t;

typedef enum {
  WS_CYCLE_COUNTED, // of a launch
  WS_CYCLE_HIDDEN,  // between launches: compared, but neither counted nor in the waveform
  WS_CYCLE_WATCHED, // hidden, and adds to `seen`
} ws_cycle_e;

// Any function may be NULL.
typedef struct ws_observer {
  void *self;
  // Unless this is set, a C model jumps over cycles in which it only waits, with no valid input.
  // An SM that has no block may sleep through cycles in any case.
  bool every_cycle;
  bool rtl_probes; // an SM that is RTL alone is to sample its inner probes too

  // On the SM's thread. They may touch only what belongs to that SM.
  // Before its first cycle of a batch: all of its state is at a clock edge.
  void (*begin)(void *self, const ws_twins_t *sm);
  // In each cycle, even one that fails. The model is between eval and tick, and the RTL's samples
  // show the same moment.
  void (*cycle)(void *self, const ws_twins_t *sm);

  // On the caller's thread, while no SM runs.
  // Before each reset of the SMs, whose clocks then start again from 0.
  void (*reset)(void *self, ws_sms_t *sms);
  // After each batch, even one that failed. Returns false if it has failed the session.
  bool (*gather)(void *self, ws_sms_t *sms);
  void (*close)(void *self, ws_sms_t *sms);
} ws_observer_t;

enum { WS_MOST_OBSERVERS = 8 };

typedef struct {
  ws_observer_t list[WS_MOST_OBSERVERS];
  uint32_t count;
  bool every_cycle, rtl_probes; // of any of them
} ws_observers_t;

// A loop over the observers that have this function.
#define WS_EACH_OBSERVER(o, observers, function)                                                   \
  for (const ws_observer_t *o = (observers)->list; (o) < (observers)->list + (observers)->count;   \
       (o)++)                                                                                      \
    if ((o)->function)

#endif
