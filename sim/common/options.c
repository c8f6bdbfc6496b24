#include "sim/common/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/common/files.h"
#include "sim/common/launch_list.h"
#include "tb/board/board.h"
#include "tb/waves/layout.h"

typedef enum { FLAG, NUMBER, TEXT, LIST, ENGINE, SMS, CYCLES } option_kind_e;

typedef struct {
  const char *name, *value;
  option_kind_e kind;
  size_t offset;
  uint64_t least, most;
  const char *meaning;
} option_t;

static const char default_out_dir[] = "warpstep-out";

#define AT(member) offsetof(ws_options_t, member)
static const option_t table[] = {
    {"--engine", "NAME", ENGINE, AT(engine), 0, 0,
     "func, model, rtl, lockstep or board (default model; with --wave or --rtl*, lockstep)"},
    {"--port", "DEVICE", TEXT, AT(port), 0, 0,
     "run on the board at this serial port; `virtual` simulates one"},
    {"--baud", "N", NUMBER, AT(baud), 1, UINT32_MAX, "that port's rate (default 3000000)"},
    {"--config", "NAME|FILE", TEXT, AT(config_name), 0, 0, "a preset or a file (default lab)"},
    {"--set", "KEY=VALUE", LIST, AT(assignments), 0, 0, "change one setting; may be repeated"},
    {"--sms", "N", NUMBER, AT(sms), 1, WS_DEVICE_MAX_SMS, "SMs to simulate (default 1)"},
    {"--rtl-sms", "LIST", SMS, AT(rtl_sms), 0, WS_DEVICE_MAX_SMS - 1,
     "run only these SMs, as in 0,4-7, on the RTL, and the others on the model"},
    {"--rtl", "DIR", TEXT, AT(rtl_dir), 0, 0,
     "build this edited copy of rtl/; --engine rtl checks its results against func"},
    {"--threads", "N", NUMBER, AT(threads), 1, UINT32_MAX,
     "host threads that share the SMs (default 1), and func's blocks (default: all cores)"},
    {"--sample", NULL, FLAG, AT(sample), 0, 0,
     "time the first blocks of each launch, run the rest on func, and estimate"},
    {"--sample-percent", "N", NUMBER, AT(sample_percent), 1, 100,
     "the same, timing at least this share of the blocks (default 4)"},
    {"--func", "LIST", TEXT, AT(untimed), 0, 0,
     "run these launches on func: numbers from 1 and kernels, as in 2-5,init"},
    {"--timed", "LIST", TEXT, AT(timed), 0, 0,
     "time only these launches, and run the rest on func"},
    {"--max-cycles", "N", NUMBER, AT(max_cycles), 1, UINT64_MAX,
     "stop with status 124 after N cycles of all kernels together"},
    {"--stats", "F.json", TEXT, AT(stats), 0, 0, "write cycles and counters for each launch"},
    {"--wave", "F.fst", TEXT, AT(wave), 0, 0, "write a waveform, with F.gtkw beside it"},
    {"--wave-cycles", "A..B", CYCLES, AT(wave_options), 0, 0, "record only these cycles"},
    {"--wave-kernel", "NAME", TEXT, AT(wave_options.kernel), 0, 0, "only while this kernel runs"},
    {"--wave-sms", "LIST", SMS, AT(wave_options.sms), 0, WS_DEVICE_MAX_SMS - 1, "only these SMs"},
    {"--wave-blocks", "LIST", TEXT, AT(wave_options.blocks), 0, 0,
     "only these blocks of the design, as in decode,partition[1].collector,memory"},
    {"--wave-probes", NULL, FLAG, AT(wave_options.probes_only), 0, 0,
     "only the probes, which needs no second build of the RTL"},
    {"--report", "F.html", TEXT, AT(report), 0, 0, "write a page on what limits each kernel"},
    {"--konata", "F.log", TEXT, AT(konata), 0, 0,
     "write each instruction's way through the pipeline, for Konata"},
    {"--perfetto", "F.json", TEXT, AT(perfetto), 0, 0,
     "write kernels, copies, blocks and warps over time, for Perfetto"},
    {"--trace-limit", "MIB", NUMBER, AT(trace_limit), 1, 1 << 30,
     "a waveform or a trace ends at this size (default 1024)"},
    {"--out", "DIR", TEXT, AT(out_dir), 0, 0, "where failures leave files (default warpstep-out)"},
    {"--no-replay", NULL, FLAG, AT(no_replay), 0, 0,
     "a failure leaves its report, but no waveform"},
    {"--check", NULL, FLAG, AT(check), 0, 0, "check memory accesses, races and barriers"},
    {"--cold", NULL, FLAG, AT(cold), 0, 0, "empty all caches before each launch"},
    {"--stalls", "PERCENT", NUMBER, AT(stalls), 0, WS_DEVICE_MAX_STALLS,
     "stall the memory ports at random in this share of cycles"},
    {"--seed", "N", NUMBER, AT(seed), 0, UINT64_MAX,
     "seeds the stalls and the RTL's initial values (default 1)"},
    {"--max-registers", "N", NUMBER, AT(max_registers), 1, 255,
     "registers of each thread, at least 16; overrides -maxrregcount"},
    {"--no-optimise", NULL, FLAG, AT(unoptimised), 0, 0, "turn off warpstep's own optimiser"},
    {"--resources", NULL, FLAG, AT(resources), 0, 0,
     "print each kernel's registers, spills and shared bytes"},
    {"--program-status", NULL, FLAG, AT(program_status), 0, 0,
     "exit with the program's status, even after a fault"},
    {"--quiet", NULL, FLAG, AT(quiet), 0, 0, "leave out the summary and the warnings"},
};

size_t ws_option_value(char *const *words, const char *name, const char **value) {
  if (!ws_starts_with(words[0], name)) return 0;
  const char *rest = words[0] + strlen(name);
  if (*rest != '=' && *rest != '\0') return 0;
  *value = *rest == '=' ? rest + 1 : words[1];
  if (!*value || **value == '\0') ws_die(WS_STATUS_USAGE, "%s needs a value", name);
  return *rest == '=' ? 1 : 2;
}

static ws_engine_e parse_engine(const char *name) {
  for (ws_engine_e engine = 0; engine < WS_ENGINES; engine++)
    if (strcasecmp(name, ws_engine_name(engine)) == 0) return engine;
  ws_die(WS_STATUS_USAGE, "--engine %s: the engines are func, model, rtl, lockstep and board",
         name);
}

static uint64_t parse_number(const option_t *option, const char *text) {
  uint64_t number;
  if (!ws_text_number(ws_text(text), &number) || number < option->least || number > option->most)
    ws_die(WS_STATUS_USAGE, "%s %s: give a whole number from %" PRIu64 " to %" PRIu64, option->name,
           text, option->least, option->most);
  return number;
}

static ws_set_t parse_sms(const option_t *option, const char *text) {
  ws_set_t sms = {0};
  for (const char *item = text; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL) {
    ws_text_t to = {item, strcspn(item, ",")};
    bool is_range = memchr(item, '-', to.length);
    ws_text_t from = is_range ? ws_text_split(&to, '-') : to;
    uint64_t first, last;
    if (!ws_text_number(from, &first) || !ws_text_number(to, &last) || first > last ||
        last > option->most)
      ws_die(WS_STATUS_USAGE, "%s %s: give numbers from 0 to %" PRIu64 " and ranges, as in 0,4-7",
             option->name, text, option->most);
    while (first <= last) ws_set_add(&sms, (uint32_t)first++);
  }
  return sms;
}

// Either end may be left out.
static void parse_cycles(const option_t *option, const char *text, ws_wave_options_t *wave) {
  const char *dots = strstr(text, "..");
  uint64_t first = 0, last = UINT64_MAX;
  if (!dots || (dots > text && !ws_text_number((ws_text_t){text, (size_t)(dots - text)}, &first)) ||
      (dots[2] && !ws_text_number(ws_text(dots + 2), &last)) || first > last || first >> 56)
    ws_die(WS_STATUS_USAGE, "%s %s: give the first and the last cycle, as in 1000..1500, or 1000..",
           option->name, text);
  wave->cycles.first = first;
  wave->cycles.end = last + 1;
}

size_t ws_option_number(char *const *words, const char *name, uint64_t least, uint64_t most,
                        uint64_t *number) {
  const char *value;
  size_t used = ws_option_value(words, name, &value);
  if (used) *number = parse_number(&(option_t){.name = name, .least = least, .most = most}, value);
  return used;
}

static size_t take(ws_options_t *options, const option_t *option, char *const *words) {
  void *member = (char *)options + option->offset;
  if (option->kind == FLAG) {
    if (strcmp(words[0], option->name) != 0) return 0;
    *(bool *)member = true;
    return 1;
  }
  const char *value;
  size_t used = ws_option_value(words, option->name, &value);
  if (used == 0) return 0;
  if (used == 2 && ws_starts_with(value, "--"))
    ws_die(WS_STATUS_USAGE, "%s needs a value before %s", option->name, value);
  if (option->kind == NUMBER) *(uint64_t *)member = parse_number(option, value);
  if (option->kind == TEXT) *(const char **)member = value;
  if (option->kind == LIST) ws_words_add(member, value);
  if (option->kind == SMS) *(ws_set_t *)member = parse_sms(option, value);
  if (option->kind == CYCLES) parse_cycles(option, value, member);
  if (option->kind == ENGINE) *(ws_engine_e *)member = parse_engine(value);
  return used;
}

static bool suits_a_board(const char *option) {
  return ws_is_among(option, "--engine --port --baud --sms --max-cycles --stats --out --cold "
                             "--max-registers --no-optimise --resources --program-status --quiet");
}

size_t ws_options_take(ws_options_t *options, char *const *words) {
  for (const option_t *option = table; option < table + WS_COUNT_OF(table); option++) {
    size_t used = take(options, option, words);
    if (used && !suits_a_board(option->name)) options->simulator_option = option->name;
    if (used) return used;
  }
  return 0;
}

size_t ws_options_take_config(ws_options_t *options, char *const *words) {
  bool ours = ws_starts_with(*words, "--config") || ws_starts_with(*words, "--set");
  return ours ? ws_options_take(options, words) : 0;
}

void ws_options_init(ws_options_t *options) {
  *options = (ws_options_t){.engine = WS_ENGINES,
                            .config_name = "lab",
                            .sms = 1,
                            .seed = 1,
                            .trace_limit = WS_TRACE_LIMIT_MIB,
                            .out_dir = default_out_dir};
  const char *text = getenv(WS_OPTIONS_VARIABLE);
  if (!ws_words_split(&options->environment, text ? text : "", WS_BLANKS))
    ws_die(WS_STATUS_USAGE, WS_OPTIONS_VARIABLE " has a quote that is not closed");
  for (size_t i = 0, used; i < options->environment.count; i += used) {
    used = ws_options_take(options, &options->environment.items[i]);
    if (used > 0) continue;
    ws_complain(WS_OPTIONS_VARIABLE " holds something other than the simulation's options");
    ws_options_refuse(options->environment.items[i]);
  }
}

static bool is_preset(const char *name) {
  const ws_preset_t *preset = ws_presets;
  while (preset->name && strcasecmp(name, preset->name) != 0) preset++;
  return preset->name != NULL;
}

static void check_output(const ws_options_t *options, const char *option, const char *path) {
  if (!is_preset(options->config_name)) ws_protect_input(options->config_name, path);
  if (path && !ws_can_write(path))
    ws_die(WS_STATUS_USAGE, "%s %s: cannot write it: %s", option, path, strerror(errno));
}

static void settle_board(ws_options_t *options) {
  if (options->port && options->engine == WS_ENGINES) options->engine = WS_ENGINE_BOARD;
  if (options->engine != WS_ENGINE_BOARD) {
    if (options->port || options->baud)
      ws_die(WS_STATUS_USAGE, "%s goes with --engine board", options->port ? "--port" : "--baud");
    return;
  }
  if (!options->port)
    ws_die(WS_STATUS_USAGE, "--engine board needs --port: /dev/ttyUSB0, say, or `virtual`");
  if (options->sms > 1) ws_die(WS_STATUS_USAGE, "--sms: a board has one SM; leave it out");
  if (options->simulator_option)
    ws_die(WS_STATUS_USAGE, "%s cannot work on a board%s; leave it out, or use --engine model",
           options->simulator_option,
           ws_is_among(options->simulator_option, "--config --set")
               ? ", whose bitstream fixes its configuration"
               : "");
}

ws_board_t *ws_options_board(const ws_options_t *options) {
  static ws_failure_t failure;
  uint32_t baud = options->baud ? (uint32_t)options->baud : WS_LINK_BAUD;
  ws_board_t *board = ws_board_open(options->port, baud, &failure);
  if (!board) ws_die((ws_status_e)failure.status, "%s", failure.report);
  return board;
}

static void check_wave_options(const ws_options_t *options) {
  const ws_wave_options_t *chosen = &options->wave_options;
  bool any = chosen->cycles.first || chosen->cycles.end || chosen->kernel || chosen->blocks ||
             chosen->probes_only || !ws_set_is_empty(&chosen->sms);
  if (any && !options->wave)
    ws_die(WS_STATUS_USAGE, "the --wave-... options choose what --wave records; add --wave F.fst");
  if (options->wave && strcasecmp(ws_extension(options->wave), "vcd") == 0)
    ws_die(WS_STATUS_USAGE, "--wave %s: the waveform is FST; name it F.fst, and see fst2vcd",
           options->wave);
  if (options->wave && options->engine == WS_ENGINE_FUNC)
    ws_die(WS_STATUS_USAGE,
           "--wave records a pipeline, so it needs --engine model, rtl or lockstep");
  uint32_t beyond = ws_set_next(&chosen->sms, (uint32_t)options->sms);
  if (beyond < WS_SET_SIZE)
    ws_die(WS_STATUS_USAGE, "--wave-sms names SM %u, but they are numbered 0 to %" PRIu64, beyond,
           options->sms - 1);
}

// The folder may be the copy of rtl/ itself, or one that holds it.
static const char *find_design(const char *dir) {
  static const char *const places[] = {"files.f", "rtl/files.f"};
  for (size_t i = 0; i < WS_COUNT_OF(places); i++) {
    char *list = ws_format("%s/%s", dir, places[i]);
    bool found = access(list, R_OK) == 0;
    *strrchr(list, '/') = '\0';
    char *design = found ? realpath(list, NULL) : NULL;
    free(list);
    if (design) return design;
  }
  ws_die(WS_STATUS_USAGE, "--rtl %s: it has no files.f; give a copy of warpstep's rtl folder", dir);
}

// It is made only by a failure. The default may lie where a run that passes need not write.
static void check_out_dir(const char *dir) {
  char *nearest = ws_absolute_path(dir);
  struct stat status;
  while (stat(nearest, &status) != 0 && strrchr(nearest, '/') > nearest)
    *strrchr(nearest, '/') = '\0';
  bool exists = stat(nearest, &status) == 0;
  if (exists && !S_ISDIR(status.st_mode))
    ws_die(WS_STATUS_USAGE, "--out %s: it is not a directory", dir);
  if (dir != default_out_dir && access(exists ? nearest : "/", W_OK | X_OK) != 0)
    ws_die(WS_STATUS_USAGE, "--out %s: cannot write there: %s", dir, strerror(errno));
  free(nearest);
}

static void check_outputs(const ws_options_t *options) {
  char *layout = options->wave ? ws_layout_path(options->wave) : NULL;
  const struct {
    const char *option, *path;
  } outputs[] = {{"--stats", options->stats},   {"--wave", options->wave},
                 {"--wave's layout", layout},   {"--report", options->report},
                 {"--konata", options->konata}, {"--perfetto", options->perfetto}};
  for (size_t i = 0; i < WS_COUNT_OF(outputs); i++) {
    for (size_t later = i + 1; later < WS_COUNT_OF(outputs); later++)
      if (ws_is_same_file(outputs[i].path, outputs[later].path))
        ws_die(WS_STATUS_USAGE, "%s and %s both write %s; rename one", outputs[i].option,
               outputs[later].option, outputs[i].path);
    check_output(options, outputs[i].option, outputs[i].path);
  }
  free(layout);
}

static void settle_shortcuts(ws_options_t *options) {
  enum { USUAL_SAMPLE_PERCENT = 4 };
  if (options->sample && !options->sample_percent) options->sample_percent = USUAL_SAMPLE_PERCENT;
  if (options->timed && options->untimed)
    ws_die(WS_STATUS_USAGE, "--timed and --func are each other's opposite; give one of them");
  if (options->timed) ws_launch_list_check("--timed", options->timed);
  if (options->untimed) ws_launch_list_check("--func", options->untimed);
  if (options->engine == WS_ENGINE_FUNC &&
      (options->sample_percent || options->timed || options->untimed))
    ws_die(WS_STATUS_USAGE, "%s says what to time, and --engine func times nothing; leave one out",
           options->timed     ? "--timed"
           : options->untimed ? "--func"
                              : "--sample");
}

void ws_options_settle(ws_options_t *options) {
  settle_shortcuts(options);
  settle_board(options);
  bool needs_rtl = options->rtl_dir || !ws_set_is_empty(&options->rtl_sms);
  if (options->engine == WS_ENGINES)
    options->engine = needs_rtl || options->wave ? WS_ENGINE_LOCKSTEP : WS_ENGINE_MODEL;
  if (needs_rtl && options->engine != WS_ENGINE_RTL && options->engine != WS_ENGINE_LOCKSTEP)
    ws_die(WS_STATUS_USAGE, "%s the RTL, so it needs --engine lockstep or rtl",
           options->rtl_dir ? "--rtl replaces" : "--rtl-sms chooses where to run");
  if (options->rtl_dir) options->rtl_dir = find_design(options->rtl_dir);
  check_wave_options(options);
  if (options->konata && options->engine == WS_ENGINE_FUNC)
    ws_die(WS_STATUS_USAGE, "--konata shows the pipeline, and func has none; use --engine model");
  check_outputs(options);
  check_out_dir(options->out_dir);
}

ws_config_t ws_options_config(const ws_options_t *options) {
  ws_config_t config;
  ws_config_error_t error;
  bool good = ws_config_load(&config, options->config_name, &error) &&
              ws_config_set_all(&config, (const char *const *)options->assignments.items,
                                options->assignments.count, &error);
  if (!good || !ws_config_check(&config, &error)) ws_die(WS_STATUS_USAGE, "%s", error.text);
  return config;
}

void ws_options_print_help(FILE *out) {
  for (const option_t *option = table; option < table + WS_COUNT_OF(table); option++)
    fprintf(out, "  %s %-*s %s\n", option->name, 20 - (int)strlen(option->name),
            option->value ? option->value : "", option->meaning);
}

void ws_options_refuse(const char *word) {
  char *name = ws_copy_text(word, strcspn(word, "="));
  ws_spelling_t spelling = {.word = ws_text(name)};
  for (size_t i = 0; i < WS_COUNT_OF(table); i++) ws_spelling_offer(&spelling, table[i].name);
  const char *closest = spelling.best;
  if (closest) ws_die(WS_STATUS_USAGE, "unknown option %s; did you mean %s?", word, closest);
  ws_die(WS_STATUS_USAGE, "unknown option %s; `warpstep run --help` lists the options", word);
}
