/* A minimal interactor for the speed benchmark: interactor INPUT OUTPUT [EXPECTED]
 *
 * INPUT holds the number of exchanges. In each, the solution must answer a number with its double.
 * A zero ends the dialogue. The exit codes are testlib's. */
#include <stdio.h>

enum { ACCEPTED = 0, WRONG_ANSWER = 1, JUDGE_ERROR = 3 };

int main(int argc, char **argv) {
  int exchanges;
  FILE *input = argc >= 3 ? fopen(argv[1], "r") : NULL;
  if (!input || fscanf(input, "%d", &exchanges) != 1) return JUDGE_ERROR;

  for (int number = 1; number <= exchanges; number++) {
    int answer;
    printf("%d\n", number);
    fflush(stdout);
    if (scanf("%d", &answer) != 1 || answer != 2 * number) return WRONG_ANSWER;
  }
  puts("0");
  return ACCEPTED;
}
