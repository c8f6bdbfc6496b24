// A simulated GPU: the one interface over the five engines. It starts launches in the order that
// they were submitted, and runs several at once where it can; the caller holds back one that must
// follow another. Time passes only inside ws_device_advance. One thread at a time may call.
#ifndef WS_TB_DEVICE_H
#define WS_TB_DEVICE_H

#include "cmodel/config/occupancy.h"
#include "cmodel/isa/abi.h"
#include "cmodel/isa/program.h"
#include "tb/memory.h"
#include "tb/set.h"

typedef enum {
  WS_ENGINE_FUNC,
  WS_ENGINE_MODEL,
  WS_ENGINE_RTL,
  WS_ENGINE_LOCKSTEP,
  WS_ENGINE_BOARD,
  WS_ENGINES
} ws_engine_e;

const char *ws_engine_name(ws_engine_e engine);

enum { WS_DEVICE_MAX_SMS = 192, WS_DEVICE_MAX_STALLS = 95, WS_TRACE_LIMIT_MIB = 1024 };

// What a waveform shows. All zero is everything.
typedef struct {
  struct {
    uint64_t first, end; // the cycle after the last, or 0 for no end
  } cycles;
  const char *kernel; // only while one of this name runs
  ws_set_t sms;       // if empty, those that have RTL, or else all
  const char *blocks; // of the design, as a list with commas
  bool probes_only;   // leaves out the RTL's other signals, which need a build of their own
} ws_wave_options_t;

typedef struct ws_journal ws_journal_t;

// The device copies the options and the configuration. The strings and memory must outlive it.
typedef struct {
  const ws_config_t *config;
  ws_store_t *memory;
  ws_engine_e engine;
  struct ws_board *board; // for that engine; `config` and `memory` are then the board's
  uint32_t sms;
  uint32_t threads; // of the host, at most; 0 if the user has not said, which for the SMs means 1
  ws_set_t rtl_sms; // if not empty, only these SMs run on the engine, and the others on `model`
  uint64_t max_cycles; // of all launches together; 0 for no limit
  uint64_t seed;       // of the stalls, and of the RTL's initial values, which are always random
  uint32_t stalls;     // the chance in percent that a memory port stalls in a cycle, each way
  bool cold;           // empty every cache before each launch
  bool check;          // memory and race checks
  const char *wave;    // an FST file to write, with a .gtkw beside it, or NULL; not on func
  const char *out_dir; // where a failure leaves its report and waveform, or NULL
  const char *repeat;  // the command that repeats this run, for reports, or NULL
  // The size in MiB at which a waveform or a trace ends; 0 for WS_TRACE_LIMIT_MIB.
  uint64_t trace_limit;
  ws_wave_options_t wave_options;
  bool no_replay;                     // keep no history, so that a failure leaves no waveform
  const char *rtl_dir;                // an edited copy of rtl/, as an absolute path, or NULL
  bool against_func;                  // check each launch's results
  const struct ws_observer *observer; // one more for the timed SMs, or NULL
  struct ws_trace *trace;             // watches the timed SMs (tb/trace/trace.h), or NULL

  ws_journal_t *journal; // for the debugger, or NULL; every SM must have a C model

  // Or NULL. Once it is not 0, what goes before a launch is cut short: the SMs' reset, `check` and
  // the rehearsal on func. The caller must then finish.
  const _Atomic int *stopping;

  // For a timed engine (docs/long-runs.md).
  bool some_untimed;       // launches may be `untimed`
  uint32_t sample_percent; // if not 0, at least this share of a launch's blocks is timed
} ws_device_options_t;

static inline bool ws_is_stopping(const ws_device_options_t *options) {
  return options->stopping && *options->stopping;
}

enum {
#define COUNTER(name, ...) WS_DEVICE_COUNTER_##name,
#include "cmodel/sm/counters.def"
#define COUNTER(name, ...) WS_DEVICE_COUNTER_##name,
#include "tb/gpc/counters.def"
  WS_DEVICE_COUNTERS
};

// A kernel launch. The caller owns it, and keeps it in place until it is done or the device fails.
typedef struct ws_launch {
  const char *name;            // for reports
  const ws_program_t *program; // for reports, or NULL
  uint64_t code_base;          // the physical address of the program's code
  uint64_t pc, const_base[2];  // physical, in bytes
  uint32_t grid_dim[3], block_dim[3];
  uint32_t cluster_dim[3]; // in blocks; they divide grid_dim, and zeros count as ones
  bool cooperative;        // all blocks must be resident at once
  uint32_t registers;      // of each thread. One block must fit an SM.
  uint32_t shared_bytes;   // of each block, static and dynamic
  uint32_t local_bytes;    // of each thread; the device allocates the memory
  ws_carveout_t carveout;
  bool new_code;   // code was written since the last launch: the instruction caches are stale
  uint64_t number; // from 1, for reports
  bool untimed;    // it runs on func, whatever the engine

  // Written by the device.
  bool done;
  bool overlapped; // with another launch, so its counters are a share of those of both
  bool cut_short;  // by a failure, a signal or the debugger
  uint64_t start_cycle, cycles;
  uint64_t counters[WS_DEVICE_COUNTERS]; // summed over the SMs; func counts instructions only
  uint64_t blocks_started, blocks_ended;
  uint64_t timed_blocks;       // its first blocks, which the timed SMs run
  uint64_t timed_instructions; // of those, if the launch is estimated
  bool draining;               // the sample no longer fills the chip
  bool estimated;              // its cycles and counters are, but for the counts of instructions
  struct ws_launch *next;
} ws_launch_t;

static inline uint64_t ws_launch_blocks(const ws_launch_t *launch) {
  return (uint64_t)launch->grid_dim[0] * launch->grid_dim[1] * launch->grid_dim[2];
}

// On a timed engine, the counters of a launch that runs alone are brought up to date each time it
// has run this many cycles more.
enum { WS_READING_INTERVAL = 1 << 14 };

typedef enum {
  WS_FAILURE_NONE,
  WS_FAILURE_MISMATCH,    // the twins disagree
  WS_FAILURE_ASSERTION,   // in the RTL
  WS_FAILURE_FAULT,       // the kernel faulted
  WS_FAILURE_DEADLOCK,    // no warp can ever go on
  WS_FAILURE_CYCLE_LIMIT, // max_cycles was reached
  WS_FAILURE_RESOURCES,   // no room for the launch's local memory
  WS_FAILURE_SETUP,       // a bad option, a missing tool, a failed build or a lost board
  WS_FAILURE_UNSUPPORTED, // the kernel needs something that the board lacks
  WS_FAILURE_RESULTS,     // the engine wrote something other than func did
} ws_failure_e;

enum { WS_ANY_SM = WS_DEVICE_MAX_SMS };

typedef struct {
  ws_failure_e kind;
  int status; // for the process to exit with: 122 to 125
  uint64_t cycle;
  char report[8192]; // ready for stderr: it begins "error: " and ends with a newline
  bool timed;        // it happened in the SMs, and not on func or before a launch
  uint32_t sm;       // in this one, or WS_ANY_SM
  uint32_t slot;     // of a mismatch or a hang: the warp, or else the first of its partition

  // Of a fault. The address is also that of a wrong result.
  ws_fault_e fault;
  uint32_t block[3], thread[3];
  uint64_t pc;      // physical, in bytes
  uint64_t address; // generic if global; for a trap, its code
} ws_failure_t;

// Cycles count only while a launch runs, so unless launches overlap they are the sum of theirs.
typedef struct {
  uint64_t cycles, cycles_compared;
  uint64_t findings;                // of --check, repeats included; any makes the status 123
  double cpu_seconds, wall_seconds; // of all threads in ws_device_advance, less explaining failures
  uint64_t launches_checked, launches_unchecked; // against func
  char why_unchecked[400];                       // the first of those
} ws_device_totals_t;

typedef struct ws_device ws_device_t;

// Builds the RTL if the engine needs it and it is not cached. Returns NULL, and fills in the
// failure, if the device cannot be made. If an SM fails in its reset, ws_device_advance says so.
ws_device_t *ws_device_create(const ws_device_options_t *options, ws_failure_t *failure);
// Before finishing early: brings the counters of the running launches up to date. They cannot go
// on.
void ws_device_interrupt(ws_device_t *device);
// Both complete the waveform and the traces, and free the device. The first returns false, and
// fills in the failure, if one of those cannot be written.
bool ws_device_finish(ws_device_t *device, ws_failure_t *failure);
void ws_device_destroy(ws_device_t *device);

void ws_device_submit(ws_device_t *device, ws_launch_t *launch);
// How many launches run at once. It is one on a board, wherever func has a part, and with `cold` or
// `check`.
uint32_t ws_device_concurrency(const ws_device_t *device);
// Says that a copy has written this range, which leaves it in L2.
void ws_device_note_write(ws_device_t *device, uint64_t address, uint64_t size);
// Call it before a copy reads a range of the store, or overwrites it: a board may still hold newer
// bytes. Returns NULL, or a failure, which is final.
const ws_failure_t *ws_device_expose(ws_device_t *device, uint64_t address, uint64_t size,
                                     bool overwrites);

// Runs for `cycles` cycles, or fewer if a launch ends, or there is none. The result does not depend
// on how a run is cut into calls. Returns NULL, or a failure that lasts until the next call.
//
// A failure ends every launch (done is set, with its cycles so far).
// The device can be used again after a FAULT or RESOURCES; any other failure is final.
const ws_failure_t *ws_device_advance(ws_device_t *device, uint64_t cycles);

ws_device_totals_t ws_device_totals(const ws_device_t *device);

#endif
