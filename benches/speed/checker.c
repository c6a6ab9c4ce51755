/* A minimal checker for the speed benchmark: checker INPUT OUTPUT EXPECTED
 *
 * It accepts an output whose first number equals the expected number. Without file arguments it
 * only reads from standard input, so that `floor spawn` can measure the cost of starting it. */
#include <stdio.h>

/* Returns the first number in a file, or -1 if it cannot be read. */
static int read_number(const char *path) {
  int number = -1;
  FILE *file = fopen(path, "r");
  return file && fscanf(file, "%d", &number) == 1 ? number : -1;
}

int main(int argc, char **argv) {
  if (argc < 4) return getchar() == EOF;
  return read_number(argv[2]) != read_number(argv[3]);
}
