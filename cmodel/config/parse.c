// Reads configurations: presets, files of `key = value` lines, and single assignments.
#include <errno.h>
#include <stdlib.h>

#include "cmodel/config/error.h"
#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"

enum { FILE_LIMIT = 1 << 20 };

typedef struct {
  ws_config_t *config;
  ws_config_error_t *error;
  uint32_t line;
  ws_config_t set_on; // the line that gave each setting, or 0
  bool started;       // a base or a setting has been read
} parser_t;

static uint32_t *field_of(ws_config_t *config, const ws_setting_t *setting) {
  return (uint32_t *)((char *)config + setting->offset);
}

static const ws_setting_t *find_setting(ws_text_t key, ws_config_error_t *error) {
  ws_spelling_t spelling = {.word = key};
  for (const ws_setting_t *setting = ws_settings; setting->key; setting++) {
    if (ws_text_is(key, setting->key)) return setting;
    ws_spelling_offer(&spelling, setting->key);
  }
  ws_config_say(error, "there is no setting '%.*s'; ", WS_TEXT_ARG(key));
  if (spelling.best)
    ws_config_say(error, "did you mean '%s'?", spelling.best);
  else
    ws_config_say(error, "`warpstep config` lists them");
  return NULL;
}

static bool read_value(const ws_setting_t *setting, ws_text_t text, uint64_t *value) {
  if (ws_text_number(text, value)) return true;
  for (*value = 0; setting->names && *value <= setting->most; ++*value)
    if (ws_text_is(text, ws_setting_value(setting, (uint32_t)*value).text)) return true;
  return false;
}

static bool assign(ws_config_t *config, const ws_setting_t *setting, ws_text_t text,
                   ws_config_error_t *error) {
  uint64_t value;
  if (!read_value(setting, text, &value) || value < setting->least || value > setting->most ||
      (setting->power_of_two && (value & (value - 1))))
    return ws_config_say(error, "%s is '%.*s', but must be %s", setting->key, WS_TEXT_ARG(text),
                         ws_setting_range(setting).text);
  *field_of(config, setting) = (uint32_t)value;
  return true;
}

static ws_text_t unquoted(ws_text_t text) {
  bool quoted = text.length >= 2 && (text.start[0] == '"' || text.start[0] == '\'') &&
                text.start[text.length - 1] == text.start[0];
  return quoted ? (ws_text_t){text.start + 1, text.length - 2} : text;
}

static bool split_assignment(ws_text_t text, ws_text_t *key, ws_text_t *value,
                             ws_config_error_t *error) {
  *value = text;
  *key = ws_text_trim(ws_text_split(value, '='));
  *value = unquoted(ws_text_trim(*value));
  return (key->length && value->length) ||
         ws_config_say(error, "expected KEY=VALUE, as in lanes=8, but found '%.*s'",
                       WS_TEXT_ARG(text));
}

bool ws_config_set_all(ws_config_t *config, const char *const *assignments, size_t count,
                       ws_config_error_t *error) {
  ws_config_t given = {0};
  snprintf(error->text, sizeof error->text, "--set: ");
  for (size_t i = 0; i < count; i++) {
    ws_text_t key, value;
    if (!split_assignment(ws_text(assignments[i]), &key, &value, error)) return false;
    const ws_setting_t *setting = find_setting(key, error);
    if (!setting || !assign(config, setting, value, error)) return false;
    *field_of(&given, setting) = true;
  }
  ws_config_follow_lanes(config, &given);
  return true;
}

bool ws_config_set(ws_config_t *config, const char *assignment, ws_config_error_t *error) {
  return ws_config_set_all(config, &assignment, 1, error);
}

bool ws_config_choose(ws_config_t *config, const char *name, const char *settings,
                      ws_config_error_t *error) {
  char *text = ws_copy_text(settings, strlen(settings)), *rest = text;
  const char **words = NULL;
  size_t count = 0;
  for (const char *word; (word = strtok_r(rest, " \t\r\n", &rest));) WS_APPEND(words, count, word);
  bool valid = ws_config_load(config, name, error) &&
               ws_config_set_all(config, words, count, error) && ws_config_check(config, error);
  free(words);
  free(text);
  return valid;
}

static const ws_preset_t *find_preset(ws_text_t name) {
  for (const ws_preset_t *preset = ws_presets; preset->name; preset++)
    if (ws_text_is(name, preset->name)) return preset;
  return NULL;
}

static bool suggest_presets(ws_text_t name, ws_config_error_t *error) {
  ws_spelling_t spelling = {.word = name};
  for (const ws_preset_t *preset = ws_presets; preset->name; preset++)
    ws_spelling_offer(&spelling, preset->name);
  if (spelling.best) return ws_config_say(error, "; did you mean '%s'?", spelling.best);
  for (const ws_preset_t *preset = ws_presets; preset->name; preset++)
    ws_config_say(error, "%s%s", preset == ws_presets ? "; the presets are " : ", ", preset->name);
  return false;
}

static bool load_preset(ws_config_t *config, const ws_preset_t *preset, ws_config_error_t *error) {
  return ws_config_parse(config, preset->text, strlen(preset->text), preset->name, error);
}

static bool read_base(parser_t *p, ws_text_t name) {
  if (p->started)
    return ws_config_say(p->error, "'base' must come once, and before the settings: move it up");
  p->started = true;
  const ws_preset_t *preset = find_preset(name);
  if (preset) return load_preset(p->config, preset, p->error);
  ws_config_say(p->error, "there is no preset '%.*s'", WS_TEXT_ARG(name));
  return suggest_presets(name, p->error);
}

static bool read_line(parser_t *p, ws_text_t line) {
  ws_text_t key, value;
  uint64_t format;
  if (memchr(line.start, '\0', line.length))
    return ws_config_say(p->error, "this is not text; save the file as UTF-8");
  line = ws_text_trim(ws_text_split(&line, '#'));
  if (!line.length) return true;
  if (!split_assignment(line, &key, &value, p->error)) return false;
  if (ws_text_is(key, "base")) return read_base(p, value);
  if (ws_text_is(key, "format"))
    return (ws_text_number(value, &format) && format == WS_CONFIG_FORMAT) ||
           ws_config_say(p->error, "the format is '%.*s', but this warpstep reads format %d",
                         WS_TEXT_ARG(value), WS_CONFIG_FORMAT);

  const ws_setting_t *setting = find_setting(key, p->error);
  if (!setting) return false;
  uint32_t *set_on = field_of(&p->set_on, setting);
  if (*set_on)
    return ws_config_say(p->error, "%s is also set on line %u; keep one of them", setting->key,
                         *set_on);
  *set_on = p->line;
  p->started = true;
  return assign(p->config, setting, value, p->error);
}

bool ws_config_parse(ws_config_t *config, const char *text, size_t length, const char *origin,
                     ws_config_error_t *error) {
  ws_config_error_t cause = {""};
  parser_t parser = {.config = config, .error = &cause};
  *config = ws_config_default();
  for (ws_text_t rest = ws_text_without_bom((ws_text_t){text, length}); rest.length;) {
    parser.line++;
    if (read_line(&parser, ws_text_line(&rest))) continue;
    error->text[0] = '\0';
    return ws_config_say(error, "%.500s:%u: %.400s", origin, parser.line, cause.text);
  }
  ws_config_follow_lanes(config, &parser.set_on);
  return true;
}

bool ws_config_load(ws_config_t *config, const char *name, ws_config_error_t *error) {
  const ws_preset_t *preset = find_preset(ws_text(name));
  if (preset) return load_preset(config, preset, error);
  size_t length;
  char *text = ws_read_file(name, FILE_LIMIT, &length);
  if (!text) {
    snprintf(error->text, sizeof error->text,
             "the configuration '%.500s' is neither a preset nor a readable file (%s)", name,
             strerror(errno));
    return suggest_presets(ws_text(name), error);
  }
  bool parsed = ws_config_parse(config, text, length, name, error);
  free(text);
  return parsed;
}
