// Reads a number, and scales four integers by it. With 2 SMs it fails, with 3 it crashes, with 4
// its kernel faults, with 5 it never ends, and with 6 it prints something else.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <warpstep.h>

int main(void) {
  int sms = 0, values[4] = {1, 2, 3, 4};
  char line[32] = "0";
  int factor = atoi(fgets(line, sizeof line, stdin) ? line : "0");
  void *buffer = NULL;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  if (sms == 2) return 7;
  if (sms == 3) abort();
  if (sms != 4) cudaMalloc(&buffer, sizeof values);
  if (sms != 4) cudaMemcpy(buffer, values, sizeof values, cudaMemcpyHostToDevice);
  if (sms == 5) pause();
  cudaLaunchKernel(warpstepKernel("scale"), (dim3){1, 1, 1}, (dim3){4, 1, 1},
                   (void *[]){&buffer, &factor}, 0, NULL);
  cudaMemcpy(values, buffer, sizeof values, cudaMemcpyDeviceToHost);
  printf("%d%s\n", values[3], sms == 6 ? "!" : "");
  return 0;
}
