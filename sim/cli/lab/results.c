// A check's results, for Gradescope and as JUnit XML.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cli/lab/lab.h"
#include "tb/escape.h"
#include "tb/output.h"
#include "tb/paths.h"

enum { RESULTS_FORMAT = 1 };

static uint64_t score_of(const ws_lab_check_t *check) {
  return check->outcome == WS_CHECK_PASSED ? check->points : 0;
}

uint64_t ws_lab_score(const ws_lab_t *lab) {
  uint64_t score = 0;
  for (size_t i = 0; i < lab->check_count; i++) score += score_of(&lab->checks[i]);
  return score;
}

uint64_t ws_lab_points(const ws_lab_t *lab) {
  uint64_t points = 0;
  for (size_t i = 0; i < lab->check_count; i++) points += lab->checks[i].points;
  return points;
}

static const char *output_of(const ws_lab_check_t *check) {
  return check->output ? check->output : "The check was stopped before it came to this.";
}

// Writes `before` as it is, and then the text.
static void put(FILE *out, const char *before, const char *text, ws_escape_e as) {
  fputs(before, out);
  ws_put_escaped(out, ws_text(text), as);
}

static void write_json(FILE *out, const ws_lab_t *lab, const char *seed) {
  fprintf(out, "{\n  \"score\": %" PRIu64 ",\n  \"test_output_format\": \"text\",\n",
          ws_lab_score(lab));
  fprintf(out, "  \"extra_data\": {\"format\": %d, ", RESULTS_FORMAT);
  put(out, "\"lab\": \"", lab->name, WS_AS_JSON);
  put(out, "\", \"seed\": \"", seed, WS_AS_JSON);
  fputs("\"},\n  \"tests\": [", out);
  for (size_t i = 0; i < lab->check_count; i++) {
    const ws_lab_check_t *check = &lab->checks[i];
    put(out, i ? ",\n    {\"name\": \"" : "\n    {\"name\": \"", check->title, WS_AS_JSON);
    fprintf(out, "\", \"score\": %" PRIu64 ", \"max_score\": %" PRIu64 ", \"status\": \"%s\",\n",
            score_of(check), check->points,
            check->outcome == WS_CHECK_PASSED ? "passed" : "failed");
    put(out, "     \"visibility\": \"visible\", \"output\": \"", output_of(check), WS_AS_JSON);
    fputs("\"}", out);
  }
  fputs("\n  ]\n}\n", out);
}

static void write_junit(FILE *out, const ws_lab_t *lab, const char *seed) {
  size_t failures = 0;
  for (size_t i = 0; i < lab->check_count; i++)
    failures += lab->checks[i].outcome != WS_CHECK_PASSED;
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
  put(out, "<testsuite name=\"", lab->name, WS_AS_MARKUP);
  fprintf(out, "\" tests=\"%zu\" failures=\"%zu\">\n", lab->check_count, failures);
  put(out, "  <properties><property name=\"seed\" value=\"", seed, WS_AS_MARKUP);
  fputs("\"/></properties>\n", out);
  for (size_t i = 0; i < lab->check_count; i++) {
    const ws_lab_check_t *check = &lab->checks[i];
    const char *tag = check->outcome == WS_CHECK_PASSED ? "system-out" : "failure";
    put(out, "  <testcase classname=\"", lab->name, WS_AS_MARKUP);
    put(out, "\" name=\"", check->title, WS_AS_MARKUP);
    fprintf(out, "\" time=\"%.1f\"><%s>", check->seconds, tag);
    put(out, "", output_of(check), WS_AS_MARKUP);
    fprintf(out, "</%s></testcase>\n", tag);
  }
  fputs("</testsuite>\n</testsuites>\n", out);
}

void ws_lab_write_results(const ws_lab_t *lab, const char *seed, const char *folder) {
  static const struct {
    const char *name;
    void (*write)(FILE *out, const ws_lab_t *lab, const char *seed);
  } files[] = {{"results.json", write_json}, {"junit.xml", write_junit}};
  for (size_t i = 0; i < WS_COUNT_OF(files); i++) {
    char *path = ws_join_path(folder, files[i].name);
    ws_output_t output;
    bool opened = ws_make_dirs(folder) && ws_output_open(&output, path);
    if (opened) files[i].write(output.stream, lab, seed);
    if (!opened || !ws_output_commit(&output))
      ws_die(WS_STATUS_USAGE, "cannot write %s: %s\n  --out names another folder", path,
             strerror(errno));
    free(path);
  }
}
