/* Accepts an output that is the expected number. With no files, it reads standard input. */
#include <stdio.h>

static int number_in(const char *name) {
  int number = -1;
  FILE *file = fopen(name, "r");
  return file && fscanf(file, "%d", &number) == 1 ? number : -1;
}

int main(int count, char **names) {
  if (count < 4) return getchar() == EOF;
  return number_in(names[2]) != number_in(names[3]);
}
