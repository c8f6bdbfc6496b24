// libwarpstep: warpstep's golden model, for your own programs and testbenches.
//
//   cc mine.c $(pkg-config --cflags --libs libwarpstep)
//
// It offers a whole SM that runs a kernel cycle by cycle, and the twins of single blocks. Every
// type is one that SystemVerilog's DPI can pass, but for the buffers and a launch's arguments.
//
// A call that fails returns NULL, false or a negative number, and warpstep_error() says why. Only
// a lack of host memory ends the process. Handles share nothing; one thread at a time may use each.
#ifndef LIBWARPSTEP_H
#define LIBWARPSTEP_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// As "0.1.0". Later releases only add to this header.
const char *warpstep_version(void);
// The cause of this thread's latest failure.
const char *warpstep_error(void);

// ---- An SM, with the L2 and the DRAM behind it ----

typedef struct warpstep_sm warpstep_sm_t;

// `config` is a preset such as "toy", or a file. `settings` is KEY=VALUE any number of times, with
// spaces between. NULL stands for "lab", and for no settings.
warpstep_sm_t *warpstep_sm_open(const char *config, const char *settings);
void warpstep_sm_close(warpstep_sm_t *sm);

// Loads the SM's one program: PTX if the name ends in .ptx, or else assembly or machine code.
// `warpstep cc -ptx` makes PTX of CUDA. Kernels that call printf, assert or malloc are refused.
bool warpstep_sm_load(warpstep_sm_t *sm, const char *path);

// Returns zeroed memory at an address that a kernel can use, or 0. It lasts as long as the SM.
uint64_t warpstep_sm_allocate(warpstep_sm_t *sm, uint64_t bytes);
// The range must lie within one allocation. While a kernel runs, reading sees what has reached L2.
bool warpstep_sm_write(warpstep_sm_t *sm, uint64_t address, const void *data, uint64_t bytes);
bool warpstep_sm_read(warpstep_sm_t *sm, uint64_t address, void *data, uint64_t bytes);

// Starts a kernel, but lets no time pass. As for cudaLaunchKernel, `arguments` points to each of
// its parameters. The launch before it must be done. Clusters are refused.
bool warpstep_sm_launch(warpstep_sm_t *sm, const char *kernel, const uint32_t grid[3],
                        const uint32_t block[3], uint32_t shared_bytes, void *const *arguments);

typedef enum { WARPSTEP_FAILED = -1, WARPSTEP_DONE, WARPSTEP_RUNNING } warpstep_state_e;

// Runs that many cycles, or fewer if the launch ends. It fails at a fault or a deadlock.
// After a fault the SM can launch again; after a deadlock, close it and open another.
warpstep_state_e warpstep_sm_step(warpstep_sm_t *sm, uint64_t cycles);
// The cycles of all launches so far. The probes show the last of them, which is this less one.
uint64_t warpstep_sm_cycles(const warpstep_sm_t *sm);
// One of `warpstep counters`, for the latest launch, once that is done.
bool warpstep_sm_counter(const warpstep_sm_t *sm, const char *name, uint64_t *value);

// ---- Its probes: the signals that lockstep compares, numbered from 0 ----

// A name is as in waves and reports: "partition[0].scheduler.issue_o.warp".
int warpstep_probe_count(const warpstep_sm_t *sm);
const char *warpstep_probe_name(const warpstep_sm_t *sm, int probe);
int warpstep_probe_find(const warpstep_sm_t *sm, const char *name);
// Whether it meant something in the last cycle. The payload of a link that is not valid does not.
bool warpstep_probe_valid(const warpstep_sm_t *sm, int probe);
// Its value just before the last clock edge, or 0 if it is not valid. `part` picks the lane of an
// operand, the byte of an array of bytes, or the word of a signal of over 64 bits; else give 0.
uint64_t warpstep_probe_value(const warpstep_sm_t *sm, int probe, uint32_t part);

// ---- The twin of one block ----
//
// Set its inputs, read its outputs, and tick it at each clock edge. It opens as after a reset, with
// all inputs 0. Ports have the RTL's names, down to a struct's fields: "started_i.warp".
//
//   round_robin   rtl/cells/ws_round_robin.sv, with up to 32 requests
//   policy        rtl/partition/ws_policy.sv
//   bank_arbiter  rtl/partition/ws_bank_arbiter.sv
//   lane          one lane of any arithmetic unit, without its pipeline: opcode_i and mods_i, the
//                 sources a_i, b_i, c_i, ps_i and pq_i, and the results d_o and pd_o

typedef struct warpstep_twin warpstep_twin_t;

// The configuration is as for warpstep_sm_open.
warpstep_twin_t *warpstep_twin_open(const char *block, const char *config, const char *settings);
void warpstep_twin_close(warpstep_twin_t *twin);
// The names of its ports, from index 0; NULL after the last.
const char *warpstep_twin_port(const warpstep_twin_t *twin, int index);
// It fails for a value that the port cannot hold.
bool warpstep_twin_set(warpstep_twin_t *twin, const char *port, uint64_t value);
bool warpstep_twin_get(warpstep_twin_t *twin, const char *port, uint64_t *value);
void warpstep_twin_tick(warpstep_twin_t *twin);

// The opcode and the modifiers of a line of assembly, such as "FFMA.RZ r0, r1, -r2, r3".
bool warpstep_encode(const char *instruction, uint32_t *opcode, uint32_t *mods);

#ifdef __cplusplus
}
#endif

#endif
