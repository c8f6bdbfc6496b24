// Runs probes.def and ports.def, whose macros add to the tables.
#include "tb/probes/probes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/sm/ws_sm.h"
#include "cmodel/util/alloc.h"
#include "tb/probes/fields.h"

enum { MAX_INDICES = 8, MAX_PATH = 256 };

typedef struct {
  const char *path, *stem;
} scope_t;

typedef struct {
  ws_probes_t *probes;
  ws_probe_table_t *table;
  const void *root; // the struct that offsets are from
  int32_t condition;
  struct {
    const char *name;
    const uint32_t *value;
  } indices[MAX_INDICES]; // of the enclosing EACHes
  uint32_t index_count;
} builder_t;

// ---- Names ----

static const uint32_t *find_index(const builder_t *b, const char *name, size_t length) {
  for (uint32_t i = b->index_count; i-- > 0;)
    if (strlen(b->indices[i].name) == length && !memcmp(b->indices[i].name, name, length))
      return b->indices[i].value;
  return NULL;
}

// "bank[i] . row" becomes "bank[3].row".
static char *c_name(const builder_t *b, const char *text) {
  char name[MAX_PATH], *out = name;
  for (; *text; text++) {
    if (!isspace((unsigned char)*text)) *out++ = *text;
    size_t length = strcspn(text + 1, "]");
    const uint32_t *index = *text == '[' ? find_index(b, text + 1, length) : NULL;
    if (!index) continue;
    out += sprintf(out, "%u", *index);
    text += length;
  }
  return ws_copy_text(name, (size_t)(out - name));
}

// "partition[1].decode" becomes "g_partition[1].u_partition.u_decode". A part that
// begins with "g_" is a generate block, and keeps its name.
static char *rtl_block(const char *path) {
  char name[MAX_PATH], *out = name;
  while (*path) {
    int whole = (int)strcspn(path, "."), stem = (int)strcspn(path, ".[");
    if (stem < whole) out += sprintf(out, "g_%.*s.", whole, path);
    out += sprintf(out, "%s%.*s", strncmp(path, "g_", 2) == 0 ? "" : "u_", stem, path);
    path += whole;
    if (*path) *out++ = *path++;
  }
  return ws_copy_text(name, (size_t)(out - name));
}

// C wraps in structs the arrays that the RTL has bare.
static char *rtl_signal(const char *signal) {
  static const char *const wrappers[] = {".lane[", ".source["};
  char *name = ws_copy_text(signal, strlen(signal));
  for (size_t i = 0; i < WS_COUNT_OF(wrappers); i++) {
    char *found = strstr(name, wrappers[i]), *rest = found ? strchr(found, '[') : NULL;
    if (rest) memmove(found, rest, strlen(rest) + 1);
  }
  return name;
}

// ---- Adding ----

static int32_t add(builder_t *b, const scope_t *scope, ws_probe_kind_e kind, const char *signal,
                   const void *member, size_t size, uint32_t constant) {
  ws_probe_table_t *t = b->table;
  t->probes = ws_grow(t->probes, t->count, sizeof *t->probes);
  t->info = ws_grow(t->info, t->count, sizeof *t->info);
  t->probes[t->count] = (ws_probe_t){
      .kind = (uint8_t)kind,
      .size = (uint8_t)size,
      .constant = (uint16_t)constant,
      .offset = (uint32_t)((const char *)member - (const char *)b->root),
      .word = t->words,
      .end = t->count + 1,
  };
  const uint32_t *partition = find_index(b, "p", 1);
  ws_probe_info_t *info = &t->info[t->count];
  *info = (ws_probe_info_t){
      .block = c_name(b, scope->path),
      .signal = c_name(b, signal),
      .stem = scope->stem,
      .partition = partition ? (int32_t)*partition : -1,
      .parent = b->condition,
      .about_warp = WS_NO_PROBE,
      .about_pc = WS_NO_PROBE,
  };
  info->rtl_block = rtl_block(info->block);
  info->rtl_signal = rtl_signal(info->signal);
  t->words += (uint32_t)(size + 3) / 4;
  return (int32_t)t->count++;
}

static void begin_table(builder_t *b, ws_table_e table, const void *root) {
  b->table = &b->probes->table[table];
  b->root = root;
}

static void end_condition(builder_t *b) {
  b->table->probes[b->condition].end = b->table->count;
  b->condition = b->table->info[b->condition].parent;
}

static void begin_index(builder_t *b, const char *name, const uint32_t *value) {
  b->indices[b->index_count].name = name;
  b->indices[b->index_count++].value = value;
}

static void set_about(const builder_t *b, int32_t warp, int32_t pc) {
  if (b->condition == WS_NO_PROBE) return;
  b->table->info[b->condition].about_warp = warp;
  b->table->info[b->condition].about_pc = pc;
}

static int32_t set_flag(const builder_t *b, int32_t probe, bool is_flag) {
  b->table->info[probe].is_flag = is_flag;
  return probe;
}

static void set_reason(const builder_t *b, int32_t probe, const char *reason, uint32_t overshoot) {
  b->table->info[probe].overshoot = overshoot;
  b->table->info[probe].reason = reason;
}

// ---- The macros of probes.def. Inner ones hide the `here` and `scope` of outer ones. ----

#pragma GCC diagnostic ignored "-Wshadow"

#define AROUND(before, after)                                                                      \
  for (bool once = ((void)(before), true); once; (void)(after), once = false)

#define INSTANCE(pointer, path, stem)                                                              \
  for (const scope_t *scope = &(scope_t){path, stem}; scope; scope = NULL)                         \
    for (__typeof__(pointer) here = (pointer); here; here = NULL)
#define BLOCK(path, stem) INSTANCE(&root->path, #path, stem)
#define SM INSTANCE(root, "", "sm/ws_sm")
#define PORTS(table, ports)                                                                        \
  AROUND(begin_table(builder, table, ports), 0) INSTANCE(ports, "", "sm/ws_sm")
#define INPUTS PORTS(WS_TABLE_INPUTS, in)
#define OUTPUTS PORTS(WS_TABLE_OUTPUTS, out)
#define EACH(i, count)                                                                             \
  for (uint32_t i = 0; i < (count); i++)                                                           \
  AROUND(begin_index(builder, #i, &i), builder->index_count--)

#define ADD_SIZED(kind, signal, size, constant)                                                    \
  set_flag(builder, add(builder, scope, WS_PROBE_##kind, #signal, &here->signal, size, constant),  \
           _Generic(here->signal, bool                                                             \
                    : true, default                                                                \
                    : false))
#define ADD(kind, signal, constant) ADD_SIZED(kind, signal, sizeof here->signal, constant)

#define PROBE(signal) ADD(VALUE, signal, 0)
#define BITS(signal, mask) (PROBE(mask), ADD(BITS, signal, 0))
#define BYTES(signal, mask) (PROBE(mask), ADD(BYTES, signal, 0))
#define LANES(signal, mask) (PROBE(mask), ADD_SIZED(LANES, signal, sizeof(uint32_t) * c->lanes, 0))

#define CONDITION(probe) AROUND(builder->condition = (probe), end_condition(builder))
#define WHEN(signal) CONDITION(ADD(WHEN, signal, 0))
#define WHEN_IS(signal, n) CONDITION(ADD(WHEN_IS, signal, n))
#define UNLESS(signal) WHEN_IS(signal, 0)
#define WHEN_BIT(signal, i) CONDITION(ADD(WHEN_BIT, signal, i))
#define ON_HANG CONDITION(add(builder, &(scope_t){"", ""}, WS_PROBE_ON_HANG, "", root, 0, 0))

#define ABOUT(warp, pc) (PROBE(warp), PROBE(pc), ABOUT_LAST(2))
#define ABOUT_LAST(n)                                                                              \
  set_about(builder, (int32_t)builder->table->count - (n), (int32_t)builder->table->count - 1)
#define ABOUT_PC(pc) set_about(builder, WS_NO_PROBE, PROBE(pc))
#define WAITS(warp, pc, reason) set_reason(builder, ADD(WAITS, pc, warp), reason, 0)
#define WAITS_BEFORE(warp, pc, reason) set_reason(builder, ADD(WAITS, pc, warp), reason, 1)

// Only the addresses of the root's members are used.
static void list_inside(builder_t *builder, const ws_sm_t *root, const ws_config_t *c) {
#include "tb/probes/probes.def"
}

static void list_ports(builder_t *builder, const ws_sm_in_t *in, const ws_sm_out_t *out) {
#include "tb/probes/ports.def"
}

void ws_probes_init(ws_probes_t *probes, const ws_config_t *config) {
  static const ws_sm_in_t in;
  static const ws_sm_out_t out;
  ws_sm_t *sm = ws_alloc(1, sizeof *sm);
  *probes = (ws_probes_t){0};
  builder_t builder = {.probes = probes, .condition = WS_NO_PROBE};
  list_ports(&builder, &in, &out);
  begin_table(&builder, WS_TABLE_INSIDE, sm);
  list_inside(&builder, sm, config);
  free(sm);
}

void ws_probes_free(ws_probes_t *probes) {
  for (ws_probe_table_t *t = probes->table; t < probes->table + WS_TABLES; t++) {
    for (uint32_t i = 0; i < t->count; i++) {
      free(t->info[i].block);
      free(t->info[i].signal);
      free(t->info[i].rtl_block);
      free(t->info[i].rtl_signal);
    }
    free(t->probes);
    free(t->info);
  }
}

bool ws_signal_has_field(const char *signal, const char *field) {
  size_t length = strlen(signal);
  return length > strlen(field) && strcmp(signal + length - strlen(field), field) == 0;
}

int32_t ws_probe_ticket(const ws_probe_table_t *table, uint32_t valid) {
  const ws_probe_info_t *info = table->info;
  if (info[valid].partition < 0 || !ws_signal_has_field(info[valid].signal, ".valid"))
    return WS_NO_PROBE;
  for (uint32_t i = valid + 1; i + 1 < table->probes[valid].end; i++)
    if (ws_signal_has_field(info[i].signal, ".ticket.warp") &&
        ws_signal_has_field(info[i + 1].signal, ".ticket.entry"))
      return (int32_t)i;
  return WS_NO_PROBE;
}
