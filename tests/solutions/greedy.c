/* A program that uses as much memory, CPU time or stack as a test asks for, and then prints 4.

   greedy MEGABYTES [MILLISECONDS]   uses that much memory, and then that much CPU time
   greedy                            recurses through about 100 MB of stack */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int recurse(int depth) {
  volatile char padding[200];
  padding[0] = 0;
  return depth ? recurse(depth - 1) + padding[0] : 4;
}

int main(int argc, char **argv) {
  int megabytes = argc > 1 ? atoi(argv[1]) : 0;
  long milliseconds = argc > 2 ? atol(argv[2]) : 0;

  for (int count = 0; count < megabytes; count++) {
    volatile char *block = malloc(1 << 20);
    for (int offset = 0; offset < 1 << 20; offset += 1024) block[offset] = 1;
  }
  while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) {}
  printf("%d\n", recurse(argc > 1 ? 0 : 500000));
}
