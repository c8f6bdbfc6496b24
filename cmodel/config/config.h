// A configuration: the value of every setting. The C model reads it at run time.
#ifndef WS_CONFIG_H
#define WS_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
#define SETTING(key, ...) uint32_t key;
#include "cmodel/config/settings.def"
} ws_config_t;

// The most that each setting may be, as WS_MAX(lanes). These size the C model's arrays.
enum {
#define SETTING(key, parameter, least, most, ...) ws_most_##key = (most),
#include "cmodel/config/settings.def"
};
#define WS_MAX(key) ws_most_##key

// Whether replies of the memory system reach their partition through a queue, or at once.
static inline bool ws_has_reply_links(const ws_config_t *c) {
  return c->shared_delay || c->l1_delay || c->reply_interval > 1;
}

// ---- The table ----

typedef struct {
  const char *key, *parameter, *meaning;
  uint32_t least, most, lab;
  bool power_of_two;
  const char *names; // of the values from 0 up, separated by spaces; NULL for plain numbers
  size_t offset;     // within ws_config_t
} ws_setting_t;

extern const ws_setting_t ws_settings[]; // ends with a NULL key

typedef struct {
  char text[128];
} ws_setting_text_t;

uint32_t ws_config_get(const ws_config_t *config, const ws_setting_t *setting);
ws_setting_text_t ws_setting_value(const ws_setting_t *setting, uint32_t value);
// What a value must be, in words.
ws_setting_text_t ws_setting_range(const ws_setting_t *setting);

// ---- Reading (docs/settings.md). On false, `error` holds the cause, place and next step. ----

enum { WS_CONFIG_FORMAT = 1 };

typedef struct {
  char text[1024];
} ws_config_error_t;

// The configuration `lab`, which is the default.
ws_config_t ws_config_default(void);
// A preset's name, or else a file's path.
bool ws_config_load(ws_config_t *config, const char *name, ws_config_error_t *error);
// The text of a file; `origin` names it in messages.
bool ws_config_parse(ws_config_t *config, const char *text, size_t length, const char *origin,
                     ws_config_error_t *error);
// One KEY=VALUE of --set.
bool ws_config_set(ws_config_t *config, const char *assignment, ws_config_error_t *error);
// Those of a whole command line.
bool ws_config_set_all(ws_config_t *config, const char *const *assignments, size_t count,
                       ws_config_error_t *error);
// If `lanes` was given, fits to it each unit's width and depth that was not. In `given`, such a
// setting is zero.
void ws_config_follow_lanes(ws_config_t *config, const ws_config_t *given);
// The limits that tie settings to each other. Call it once, after the last change.
bool ws_config_check(const ws_config_t *config, ws_config_error_t *error);

// All of the above: a preset or file, then KEY=VALUE any number of times with blanks between.
bool ws_config_choose(ws_config_t *config, const char *name, const char *settings,
                      ws_config_error_t *error);

// The files of sim/configs, which are built into the library.
typedef struct {
  const char *name, *text;
} ws_preset_t;
extern const ws_preset_t ws_presets[]; // ends with a NULL name

// ---- Writing ----

// As a file that ws_config_load reads back, with each setting's meaning beside it.
void ws_config_print(FILE *out, const ws_config_t *config);
// As the RTL's ws_config_pkg.sv.
void ws_config_write_package(FILE *out, const ws_config_t *config);

#endif
