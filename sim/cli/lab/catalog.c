// Finds the labs, and reads what each says about itself.
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/text.h"
#include "sim/cli/host.h"
#include "sim/cli/lab/lab.h"

static int is_lab(const struct dirent *entry) {
  return strspn(entry->d_name, "0123456789") == 2 && entry->d_name[2] == '-';
}

ws_words_t ws_lab_names(void) {
  char *folder = ws_source_file("sim/labs");
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_lab, alphasort);
  ws_words_t names = {0};
  for (int i = 0; i < count; i++) {
    ws_words_add(&names, entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  free(folder);
  return names;
}

ws_words_t ws_lab_frame(const char *lab, const char *action) {
  char *frame = ws_source_file("sim/labs/frame.sh");
  ws_words_t command = {0};
  ws_words_add(&command, "bash");
  ws_words_add(&command, frame);
  ws_words_add(&command, lab);
  ws_words_add(&command, action);
  free(frame);
  return command;
}

static char *copy_of(ws_text_t text) { return ws_copy_text(text.start, text.length); }

// Each line is a key and its fields, with tabs between.
static void take_line(ws_lab_t *lab, ws_text_t line) {
  ws_text_t key = ws_text_split(&line, '\t');
  if (ws_text_is(key, "kind")) lab->kind = copy_of(line);
  if (ws_text_is(key, "question")) lab->question = copy_of(line);
  if (ws_text_is(key, "minutes")) ws_text_number(line, &lab->minutes);
  if (ws_text_is(key, "seconds")) ws_text_number(line, &lab->seconds);
  if (ws_text_is(key, "file")) ws_words_addf(&lab->files, "%.*s", (int)line.length, line.start);
  if (!ws_text_is(key, "check")) return;
  ws_lab_check_t check = {.name = copy_of(ws_text_split(&line, '\t'))};
  ws_text_number(ws_text_split(&line, '\t'), &check.points);
  check.title = copy_of(line);
  WS_APPEND(lab->checks, lab->check_count, check);
}

static ws_lab_t describe(const char *name) {
  ws_lab_t lab = {.name = ws_format("%s", name)};
  ws_words_t command = ws_lab_frame(name, "describe");
  char *text;
  bool ran = ws_run_tool(&command, &text);
  for (ws_text_t rest = ws_text(text); rest.length;) take_line(&lab, ws_text_line(&rest));
  if (!ran || !lab.kind || !lab.question || !lab.check_count)
    ws_die(WS_STATUS_USAGE, "sim/labs/%s/lab.sh does not describe a lab:\n%s", name, text);
  free(text);
  ws_words_free(&command);
  return lab;
}

static bool names_lab(const char *word, const char *name) {
  ws_text_t text = ws_text(word);
  uint64_t number;
  if (ws_text_number(text, &number)) return number == strtoul(name, NULL, 10);
  return ws_text_is(text, name) || ws_text_is(text, name + strlen("01-"));
}

ws_lab_t ws_lab_find(const char *word) {
  ws_words_t names = ws_lab_names();
  size_t i = 0;
  while (i < names.count && !names_lab(word, names.items[i])) i++;
  if (i == names.count)
    ws_die(WS_STATUS_USAGE, "there is no lab %s; `warpstep lab list` lists them", word);
  ws_lab_t lab = describe(names.items[i]);
  ws_words_free(&names);
  return lab;
}

void ws_lab_free(ws_lab_t *lab) {
  for (size_t i = 0; i < lab->check_count; i++) {
    free(lab->checks[i].name);
    free(lab->checks[i].title);
    free(lab->checks[i].output);
  }
  free(lab->checks);
  ws_words_free(&lab->files);
  free(lab->name);
  free(lab->kind);
  free(lab->question);
}
