// `warpstep compare`: two statistics files side by side, kernel by kernel.
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/cli/commands.h"
#include "sim/cli/stats_file.h"
#include "sim/common/options.h"
#include "tb/kernel_name.h"

enum { LEAST_COLUMN = 14 };

typedef struct {
  ws_words_t paths, pairs;
  bool all;
  ws_stats_file_t a, b;
  int name_width, width;
} comparison_t;

static void print_help(void) {
  fputs(
      "usage: warpstep compare [OPTIONS] A.json B.json\n\n"
      "Sets two files of `warpstep run --stats` side by side: the settings that differ, the whole\n"
      "run, and each kernel with its launches added up.\n\n"
      "  --kernel NAME         only this kernel; may be repeated\n"
      "  --kernel NAME=OTHER   A's kernel NAME against B's kernel OTHER\n"
      "  --all                 also list the counters that are equal\n",
      stdout);
}

// ---- Rows ----

static void print_row(const comparison_t *c, const char *name, const char *a, const char *b,
                      const char *change) {
  printf("  %-*s %*s %*s%*s\n", c->name_width, name, c->width, a, c->width, b, *change ? 10 : 0,
         change);
}

static ws_figure_text_t cell(const double *value, bool estimated) {
  ws_figure_text_t out = {"-"};
  if (value)
    snprintf(out.text, sizeof out.text, "%s%.30s", estimated ? "~" : "",
             ws_figure_text(*value).text);
  return out;
}

static void print_figure(const comparison_t *c, const ws_cost_t *a, const ws_cost_t *b,
                         const char *name, bool exact) {
  const double *x = ws_figure(&a->figures, name), *y = ws_figure(&b->figures, name);
  char change[32] = "";
  if (x && y && *x != 0 && *x != *y)
    snprintf(change, sizeof change, "%+.1f%%", 100 * (*y / *x - 1));
  print_row(c, name, cell(x, a->estimated && !exact).text, cell(y, b->estimated && !exact).text,
            change);
}

static void print_counters(const comparison_t *c, const ws_cost_t *a, const ws_cost_t *b) {
  size_t equal = 0;
  for (size_t i = WS_COST_COUNTERS; i < a->figures.count; i++) {
    const ws_figure_t *counter = &a->figures.items[i];
    const double *other = ws_figure(&b->figures, counter->name);
    if (!c->all && other && *other == counter->value)
      equal++;
    else
      print_figure(c, a, b, counter->name, false);
  }
  for (size_t i = WS_COST_COUNTERS; i < b->figures.count; i++)
    if (!ws_figure(&a->figures, b->figures.items[i].name))
      print_figure(c, a, b, b->figures.items[i].name, false);
  if (equal) printf("  equal counters, which --all lists: %zu\n", equal);
}

static void print_cost(const comparison_t *c, const ws_cost_t *a, const ws_cost_t *b) {
  bool same_name = strcmp(a->name, b->name) == 0;
  printf("\n%s%s%s\n", a->name, same_name ? "" : " against ", same_name ? "" : b->name);
  for (int i = 0; i < WS_COST_COUNTERS; i++)
    print_figure(c, a, b, ws_cost_names[i], i == WS_COST_LAUNCHES || i == WS_COST_INSTRUCTIONS);
  if (a != &c->a.total) print_counters(c, a, b);
}

// By name, if the setting has names for its values.
static ws_setting_text_t setting_cell(const char *key, double value) {
  for (const ws_setting_t *setting = ws_settings; setting->key; setting++)
    if (strcmp(setting->key, key) == 0 && value >= 0 && value <= setting->most)
      return ws_setting_value(setting, (uint32_t)value);
  ws_setting_text_t out;
  snprintf(out.text, sizeof out.text, "%s", ws_figure_text(value).text);
  return out;
}

static void print_setup(const comparison_t *c) {
  const ws_stats_file_t *a = &c->a, *b = &c->b;
  print_row(c, "", c->paths.items[0], c->paths.items[1], "change");
  print_row(c, "engine", a->engine, b->engine, "");
  print_row(c, "config", a->config, b->config, "");
  print_row(c, "sms", cell(&a->sms, false).text, cell(&b->sms, false).text, "");
  if (a->status || b->status)
    print_row(c, "status", cell(&a->status, false).text, cell(&b->status, false).text, "");
  for (size_t i = 0; i < a->settings.count; i++) {
    const ws_figure_t *setting = &a->settings.items[i];
    const double *other = ws_figure(&b->settings, setting->name);
    if (other && *other != setting->value)
      print_row(c, setting->name, setting_cell(setting->name, setting->value).text,
                setting_cell(setting->name, *other).text, "");
  }
}

static void widen(int *width, const char *text) {
  if ((int)strlen(text) > *width) *width = (int)strlen(text);
}

static void measure(comparison_t *c, const ws_stats_file_t *stats, const char *path) {
  widen(&c->width, path);
  widen(&c->width, stats->config);
  for (size_t i = 0; i < stats->settings.count; i++)
    widen(&c->name_width, stats->settings.items[i].name);
  for (size_t i = 0; i < stats->total.figures.count; i++)
    widen(&c->name_width, stats->total.figures.items[i].name);
}

// ---- Pairing the kernels ----

static char *kernel_names(const ws_stats_file_t *stats) {
  ws_words_t names = {0};
  for (size_t i = 0; i < stats->kernel_count; i++) ws_words_add(&names, stats->kernels[i].name);
  char *text = names.count ? ws_words_quote(names.items) : ws_format("none");
  ws_words_free(&names);
  return text;
}

// NULL unless the name, as --wave-kernel takes it, fits just one.
static const ws_cost_t *only_kernel_named(const ws_stats_file_t *stats, const char *name) {
  const ws_cost_t *found = NULL;
  for (size_t i = 0; i < stats->kernel_count; i++) {
    if (!ws_names_kernel(ws_text(name), stats->kernels[i].name)) continue;
    if (found) return NULL;
    found = &stats->kernels[i];
  }
  return found;
}

static const ws_cost_t *need_kernel(const ws_stats_file_t *stats, const char *path,
                                    const char *name) {
  const ws_cost_t *kernel = ws_stats_file_kernel(stats, name);
  if (!kernel) kernel = only_kernel_named(stats, name);
  if (!kernel)
    ws_die(WS_STATUS_USAGE, "%s has no one kernel %s; it has %s", path, name, kernel_names(stats));
  return kernel;
}

typedef struct {
  const ws_cost_t *a, *b;
} pair_t;

static pair_t chosen_pair(const comparison_t *c, char *choice) {
  char *equals = strchr(choice, '=');
  if (equals) *equals = '\0';
  return (pair_t){need_kernel(&c->a, c->paths.items[0], choice),
                  need_kernel(&c->b, c->paths.items[1], equals ? equals + 1 : choice)};
}

static size_t find_pairs(const comparison_t *c, pair_t **pairs) {
  size_t count = 0;
  for (size_t i = 0; i < c->pairs.count; i++)
    WS_APPEND(*pairs, count, chosen_pair(c, c->pairs.items[i]));
  for (size_t i = 0; !c->pairs.count && i < c->a.kernel_count; i++) {
    const ws_cost_t *other = ws_stats_file_kernel(&c->b, c->a.kernels[i].name);
    if (other) WS_APPEND(*pairs, count, (pair_t){&c->a.kernels[i], other});
  }
  if (!count && c->a.kernel_count + c->b.kernel_count)
    ws_die(WS_STATUS_USAGE,
           "the two runs have no kernel in common\n  %s has %s\n  %s has %s\n"
           "  --kernel NAME=OTHER compares kernels of different names",
           c->paths.items[0], kernel_names(&c->a), c->paths.items[1], kernel_names(&c->b));
  return count;
}

// ---- What the figures cannot say ----

static void print_caveats(const comparison_t *c, const ws_stats_file_t *stats,
                          const ws_stats_file_t *other, const char *path) {
  for (size_t i = 0; !c->pairs.count && i < stats->kernel_count; i++)
    if (!ws_stats_file_kernel(other, stats->kernels[i].name))
      printf("note: kernel %s is only in %s\n", stats->kernels[i].name, path);
  if (strcmp(stats->engine, "func") == 0)
    printf("note: %s ran on func, whose cycles only count instructions\n", path);
  if (stats->status) printf("note: %s ended with status %g\n", path, stats->status);
  if (stats->total.cut_short) printf("note: in %s, a launch did not finish\n", path);
  if (stats->total.estimated) printf("note: the figures of %s with a ~ are estimates\n", path);
}

static size_t take(comparison_t *c, char **words) {
  const char *value;
  size_t used = ws_option_value(words, "--kernel", &value);
  if (used)
    ws_words_add(&c->pairs, value);
  else if (strcmp(*words, "--all") == 0)
    c->all = true;
  else if (**words != '-')
    ws_words_add(&c->paths, *words);
  else
    ws_die(WS_STATUS_USAGE, "unexpected %s; `warpstep compare --help` says more", *words);
  return used ? used : 1;
}

int ws_command_compare(char **words) {
  static comparison_t c = {.width = LEAST_COLUMN};
  for (; *words; words += take(&c, words)) {
    if (!ws_asks_for_help(*words)) continue;
    print_help();
    return 0;
  }
  if (c.paths.count != 2)
    ws_die(WS_STATUS_USAGE, "give two statistics files: warpstep compare before.json after.json");
  char *problem = ws_stats_file_read(&c.a, c.paths.items[0]);
  if (!problem) problem = ws_stats_file_read(&c.b, c.paths.items[1]);
  if (problem) ws_die(WS_STATUS_USAGE, "%s", problem);
  pair_t *pairs = NULL;
  size_t count = find_pairs(&c, &pairs);
  measure(&c, &c.a, c.paths.items[0]);
  measure(&c, &c.b, c.paths.items[1]);

  print_setup(&c);
  if (!c.pairs.count && c.a.kernel_count + c.b.kernel_count != 2)
    print_cost(&c, &c.a.total, &c.b.total);
  for (size_t i = 0; i < count; i++) print_cost(&c, pairs[i].a, pairs[i].b);
  print_caveats(&c, &c.a, &c.b, c.paths.items[0]);
  print_caveats(&c, &c.b, &c.a, c.paths.items[1]);
  free(pairs);
  return 0;
}
