// The library's version, errors and configurations.
#include "sim/library/library.h"

#include <stdarg.h>
#include <string.h>

#include "sim/common/status.h"

static _Thread_local char latest[sizeof(ws_failure_t){0}.report];

const char *warpstep_version(void) { return WS_VERSION; }

// The product's reports come ready for stderr.
const char *warpstep_error(void) {
  static const char start[] = "error: ";
  return strncmp(latest, start, strlen(start)) == 0 ? latest + strlen(start) : latest;
}

bool ws_library_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(latest, sizeof latest, format, arguments);
  va_end(arguments);
  size_t length = strlen(latest);
  if (length > 0 && latest[length - 1] == '\n') latest[length - 1] = '\0';
  return false;
}

bool ws_library_config(ws_config_t *config, const char *name, const char *settings) {
  ws_config_error_t error;
  return ws_config_choose(config, name ? name : "lab", settings ? settings : "", &error) ||
         ws_library_fail("%s", error.text);
}
