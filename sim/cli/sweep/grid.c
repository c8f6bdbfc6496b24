// The axes of a sweep, and the points that they span.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/cli/sweep/sweep.h"

static bool is_own_option(const char *key) { return ws_is_among(key, "sms config"); }

static const ws_setting_t *find_setting(const char *key) {
  const ws_setting_t *setting = ws_settings;
  while (setting->key && strcasecmp(setting->key, key) != 0) setting++;
  return setting->key ? setting : NULL;
}

static void add_value(ws_axis_t *axis, const char *value) {
  if (axis->values.count == WS_SWEEP_MOST_POINTS)
    ws_die(WS_STATUS_USAGE, "%s has over %d values; sweep fewer", axis->key, WS_SWEEP_MOST_POINTS);
  if (!ws_words_has(&axis->values, value)) ws_words_add(&axis->values, value);
}

// A range over a setting that must be a power of two takes only those.
static void add_range(ws_axis_t *axis, const char *range) {
  const ws_setting_t *setting = find_setting(axis->key);
  const char *dots = strstr(range, "..");
  uint64_t first, last;
  if (!ws_text_number((ws_text_t){range, (size_t)(dots - range)}, &first) ||
      !ws_text_number(ws_text(dots + 2), &last) || first > last || last > UINT32_MAX)
    ws_die(WS_STATUS_USAGE, "%s=%s: a range is two whole numbers, the lesser first, as in 2..8",
           axis->key, range);
  bool doubles = setting && setting->power_of_two;
  for (uint64_t n = doubles ? 0 : first; n <= last; n = doubles && n ? 2 * n : n + 1) {
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, n);
    if (n >= first) add_value(axis, text);
  }
}

static void add_values(ws_axis_t *axis, const char *list) {
  bool of_files = strcmp(axis->key, "config") == 0;
  if (of_files && access(list, F_OK) == 0) {
    add_value(axis, list); // its name may have a comma
    return;
  }
  for (ws_text_t rest = ws_text(list); rest.length;) {
    ws_text_t item = ws_text_trim(ws_text_split(&rest, ','));
    char *value = ws_copy_text(item.start, item.length);
    if (!of_files && strstr(value, ".."))
      add_range(axis, value);
    else if (*value)
      add_value(axis, value);
    free(value);
  }
}

static void refuse_repeat(const ws_axis_t *axes, size_t count, const char *key) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(axes[i].key, key) == 0)
      ws_die(WS_STATUS_USAGE, "%s is given twice; put all of its values in one list, as in 1,2,4",
             key);
}

void ws_sweep_add_axis(ws_sweep_t *sweep, const char *key, const char *list) {
  const ws_setting_t *setting = find_setting(key);
  ws_axis_t axis = {.key = ws_format("%s", setting ? setting->key : key)};
  refuse_repeat(sweep->axes, sweep->axis_count, axis.key);
  refuse_repeat(sweep->fixed, sweep->fixed_count, axis.key);
  add_values(&axis, list);
  if (axis.values.count == 0)
    ws_die(WS_STATUS_USAGE, "%s has no values; give a list, as in --set banks=2,4,8", key);
  if (axis.values.count == 1)
    WS_APPEND(sweep->fixed, sweep->fixed_count, axis);
  else
    WS_APPEND(sweep->axes, sweep->axis_count, axis);
}

// ---- Points ----

const char *ws_sweep_value(const ws_sweep_t *sweep, size_t point, size_t axis) {
  for (size_t later = axis + 1; later < sweep->axis_count; later++)
    point /= sweep->axes[later].values.count;
  return sweep->axes[axis].values.items[point % sweep->axes[axis].values.count];
}

static void add_option(ws_words_t *words, const char *key, const char *value) {
  ws_words_addf(words, "--%s%s=%s", is_own_option(key) ? "" : "set=", key, value);
}

ws_words_t ws_sweep_options(const ws_sweep_t *sweep, size_t point) {
  ws_words_t words = {0};
  for (size_t i = 0; i < sweep->fixed_count; i++)
    add_option(&words, sweep->fixed[i].key, sweep->fixed[i].values.items[0]);
  for (size_t i = 0; i < sweep->axis_count; i++)
    add_option(&words, sweep->axes[i].key, ws_sweep_value(sweep, point, i));
  return words;
}

static void check_point(const ws_sweep_t *sweep, size_t index) {
  ws_words_t words = ws_sweep_options(sweep, index);
  ws_options_t options;
  ws_options_init(&options);
  for (size_t i = 0; i < words.count; i++) ws_options_take(&options, &words.items[i]);
  ws_config_t config;
  ws_config_error_t error;
  if (!ws_config_load(&config, options.config_name, &error))
    ws_die(WS_STATUS_USAGE, "%s", error.text);
  if (!ws_config_set_all(&config, (const char *const *)options.assignments.items,
                         options.assignments.count, &error) ||
      !ws_config_check(&config, &error))
    sweep->points[index] = (ws_point_t){
        .result = WS_POINT_INVALID, .status = WS_STATUS_USAGE, .note = ws_format("%s", error.text)};
  ws_words_free(&options.assignments);
  ws_words_free(&options.environment);
  ws_words_free(&words);
}

void ws_sweep_make_points(ws_sweep_t *sweep) {
  if (sweep->axis_count == 0)
    ws_die(WS_STATUS_USAGE, "nothing to sweep; give a setting several values, as in "
                            "--set banks=2,4,8 or --sms 1..4");
  sweep->point_count = 1;
  for (size_t i = 0; i < sweep->axis_count; i++) {
    sweep->point_count *= sweep->axes[i].values.count;
    if (sweep->point_count > WS_SWEEP_MOST_POINTS)
      ws_die(WS_STATUS_USAGE, "the grid has over %d points; sweep fewer values",
             WS_SWEEP_MOST_POINTS);
  }
  sweep->points = ws_alloc(sweep->point_count, sizeof *sweep->points);
  size_t valid = 0;
  for (size_t i = 0; i < sweep->point_count; i++) {
    check_point(sweep, i);
    valid += sweep->points[i].result != WS_POINT_INVALID;
  }
  if (!valid)
    ws_die(WS_STATUS_USAGE, "no point of the sweep is a valid configuration; at the first:\n  %s",
           sweep->points[0].note);
}
