/* A solution that makes the known mistake whose id is its argument. It shares no code with the
   models in src/snakes/mistakes, so it also checks that they describe real programs. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#endif

#define UNREACHED 1000
#define QUEUE_SIZE 100000

const char *mistake;
int jump_end[101], rolls[101], visited[101];
int queue[QUEUE_SIZE], queued_rolls[QUEUE_SIZE], head, tail;

int is(const char *id) { return strcmp(mistake, id) == 0; }

int follow(int square) { return jump_end[square] ? jump_end[square] : square; }

/* Uses 48 MB at once. Under `-m 40`, a search whose queue is full therefore fails after a fixed
   number of steps, whatever the speed of the machine. */
void run_out_of_memory(void) {
  volatile char *memory = malloc(48 << 20);
  for (int offset = 0; offset < 48 << 20; offset += 4096) memory[offset] = 1;
#ifdef _WIN32
  /* Wine may report no peak for a process that has ended, so wait to be seen and killed. */
  Sleep(300000);
#endif
  exit(1);
}

void push(int square, int count) {
  if (tail == QUEUE_SIZE) run_out_of_memory();
  queue[tail] = square;
  queued_rolls[tail++] = count;
  if (count < rolls[square]) rolls[square] = count;
}

int push_if_new(int square, int count) {
  if (rolls[square] != UNREACHED) return 0;
  push(square, count);
  return 1;
}

int loses_ladder(int index, int ladders, int snakes, int start, int end) {
  return (is("first-line-skipped") && index == 0) ||
         (is("last-ladder-skipped") && index == ladders - 1) ||
         (is("ladder-loop-uses-m") && index >= snakes) ||
         (is("room-for-14-ladders") && index >= 14) ||
         (is("short-ladders-ignored") && end - start <= 6);
}

int loses_snake(int index, int ladders, int snakes) {
  return is("snakes-ignored") || (is("last-line-skipped") && index == snakes - 1) ||
         (is("snake-loop-uses-n") && index >= ladders) ||
         (is("room-for-15-jumps") && ladders + index >= 15) ||
         (is("room-for-14-snakes") && index >= 14);
}

void read_board(void) {
  int ladders, snakes, start, end, highest_start = 0;
  if (scanf("%d %d", &ladders, &snakes) != 2) exit(1);
  for (int line = 0; scanf("%d %d", &start, &end) == 2; line++) {
    if (line == ladders) highest_start = 0;
    if (is("assumes-sorted-input") && start < highest_start) continue;
    highest_start = start;
    if (line < ladders && loses_ladder(line, ladders, snakes, start, end)) continue;
    if (line >= ladders && loses_snake(line - ladders, ladders, snakes)) continue;
    if (is("row-ends-misplaced") && start % 10 == 0) continue;
    if (is("jump-on-2-missed") && start == 2) continue;
    jump_end[start] = end;
    if (is("two-way-jumps")) jump_end[end] = start;
  }
}

int queues_again(int landed, int end, int count) {
  if (is("no-visited-check")) return 1;
  if (is("jump-ends-unchecked")) return end != landed;
  if (is("snake-ends-unchecked")) return end < landed;
  if (is("marked-too-late")) return rolls[end] == count;
  return is("plain-marked-too-late") && end == landed && rolls[end] == count;
}

int may_stay(int landed, int end) {
  return is("jumps-optional") || (is("snakes-optional") && end < landed) ||
         (is("ladders-optional") && end > landed);
}

/* Tries each roll from a square, in a search that follows a jump as part of the roll. */
void roll_and_jump(int square, int count) {
  int highest_face = is("die-1-to-5") ? 5 : is("die-1-to-7") ? 7 : 6;
  for (int face = is("die-2-to-6") ? 2 : 1; face <= highest_face && square + face <= 100; face++) {
    int landed = square + face, end = follow(landed);
    if (is("goal-is-99") && end == 99) end = 100;
    if (is("snakes-avoided") && end < landed) continue;
    if (is("six-or-jump") && end == landed && face < 6 && landed < 100) continue;
    if (is("distance-overwritten") && visited[landed]++) continue;

    if (!push_if_new(end, count)) {
      if (queues_again(landed, end, count)) push(end, count);
      if (is("stays-if-end-visited")) push_if_new(landed, count);
      if (is("distance-overwritten") && end != landed) rolls[end] = count;
    }
    if (may_stay(landed, end)) push_if_new(landed, count);
    if (is("first-ladder-only") && end > landed) break;
  }
}

/* Tries each move from a square, in a search in which a jump is a move of its own. */
void roll_or_jump(int square, int count) {
  int first = square + 1, last = square + 6;
  if (jump_end[square]) first = last = jump_end[square];
  if (!jump_end[square] || is("jump-costs-a-roll")) count++;
  for (int next = first; next <= last && next <= 100; next++) {
    if (!is("free-jumps-at-back")) push_if_new(next, count);
    else if (count < rolls[next] && rolls[100] == UNREACHED) push(next, count);
  }
}

void move_highest_square_to_front(void) {
  for (int index = head + 1; index < tail; index++) {
    int square = queue[index];
    if (square > queue[head]) queue[index] = queue[head], queue[head] = square;
  }
}

int breadth_first(void) {
  push(is("starts-on-0") ? 0 : 1, 0);
  while (head < tail) {
    if (is("highest-square-first")) move_highest_square_to_front();
    int square = queue[head], count = rolls[square];
    if (is("no-visited-check") || strstr(mistake, "unchecked")) count = queued_rolls[head];
    head++;
    if (square == 100) return count;

    if (is("jump-costs-a-roll") || is("jump-on-leaving") || is("free-jumps-at-back")) {
      roll_or_jump(square, count);
    } else if (is("break-on-visited")) {
      for (int landed = square + 6; landed > square; landed--)
        if (landed <= 100 && !push_if_new(follow(landed), count + 1)) break;
    } else {
      roll_and_jump(square, count + 1);
    }
  }
  return -1;
}

void depth_first(int square, int count) {
  if (square == 100 ? count >= rolls[100] : rolls[square] != UNREACHED) return;
  rolls[square] = count;
  for (int landed = square + 6; landed > square; landed--)
    if (landed <= 100) depth_first(follow(landed), count + 1);
}

int memoised_rolls_to_goal(int square) {
  if (square == 100) return 0;
  if (visited[square]++) return rolls[square];
  int best = UNREACHED;
  for (int landed = square + 1; landed <= square + 6 && landed <= 100; landed++) {
    int count = 1 + memoised_rolls_to_goal(follow(landed));
    if (count < best) best = count;
  }
  return rolls[square] = best;
}

int greedy(void) {
  for (int count = 1, square = 1; count < 100; count++) {
    int best = 0;
    for (int landed = square + 1; landed <= square + 6 && landed <= 100; landed++)
      if (follow(landed) > best) best = follow(landed);
    if ((square = best) == 100) return count;
  }
  return -1;
}

int dynamic_programming(int passes) {
  rolls[1] = 0;
  while (passes--)
    for (int square = 1; square < 100; square++)
      for (int landed = square + 1; landed <= square + 6 && landed <= 100; landed++)
        if (rolls[square] + 1 < rolls[follow(landed)]) rolls[follow(landed)] = rolls[square] + 1;
  return rolls[100];
}

/* Finds every distance, then goes on from the squares that were not reached as if from `value`. */
int continue_from_unreached(int value) {
  dynamic_programming(100);
  for (int square = 2; square < 100; square++)
    if (rolls[square] == UNREACHED && !jump_end[square]) rolls[square] = value;
  return dynamic_programming(100);
}

int solve(void) {
  if (is("depth-first")) return depth_first(1, 0), rolls[100];
  if (is("memoised-recursion")) return memoised_rolls_to_goal(1);
  if (is("greedy")) return greedy();
  if (strncmp(mistake, "dp-", 3) == 0) return dynamic_programming(atoi(mistake + 3));
  if (is("infinity-overflows")) return continue_from_unreached(INT_MIN);
  if (is("unreached-is-zero")) return continue_from_unreached(0);

  int count = breadth_first();
  if (is("at-most-17-rolls") && count > 17) return 17;
  return count + is("one-too-many") - is("one-too-few");
}

int main(int argument_count, char **arguments) {
  if (argument_count != 2) return 1;
  mistake = arguments[1];
  for (int square = 0; square <= 100; square++) rolls[square] = UNREACHED;
  read_board();
  printf("%d\n", solve());
}
