/* A right solution. */
#include <stdio.h>

int jump_end[101], rolls[101], queue[101], head, tail;

void visit(int square, int count) {
  if (rolls[square]) return;
  rolls[square] = count;
  queue[tail++] = square;
}

int main(void) {
  int ladders, snakes, start, end;
  scanf("%d %d", &ladders, &snakes);
  for (int jump = 0; jump < ladders + snakes && scanf("%d %d", &start, &end) == 2; jump++)
    jump_end[start] = end;

  for (visit(1, 1); head < tail; head++)
    for (int square = queue[head], die = 1; die <= 6 && square + die <= 100; die++)
      visit(jump_end[square + die] ? jump_end[square + die] : square + die, rolls[square] + 1);
  printf("%d\n", rolls[100] - 1);
}
