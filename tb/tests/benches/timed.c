// timed FILE COMMAND...: runs the command, and ends with its status. FILE gets the seconds that it
// took on the wall and on the CPU, and the MiB of its largest process.
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_RUN = 127, STATUS_SIGNAL = 128 };

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static int give_up(const char *what) {
  perror(what);
  return STATUS_NOT_RUN;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: timed FILE COMMAND...\n", stderr);
    return STATUS_NOT_RUN;
  }
  struct timeval start, end;
  gettimeofday(&start, NULL);
  pid_t child = fork();
  if (child == 0) execvp(argv[2], &argv[2]);
  int status;
  struct rusage usage;
  if (child <= 0 || wait4(child, &status, 0, &usage) != child) return give_up(argv[2]);
  gettimeofday(&end, NULL);

  FILE *file = fopen(argv[1], "w");
  if (!file) return give_up(argv[1]);
  fprintf(file, "%f %f %f\n", seconds(end) - seconds(start),
          seconds(usage.ru_utime) + seconds(usage.ru_stime), (double)usage.ru_maxrss / 1024);
  if (fclose(file) != 0) return give_up(argv[1]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL + WTERMSIG(status);
}
