/* Runs mutants on a list of cases, and implements the functions that kit.h declares.
 *
 * Usage: harness CASES_FILE MAX_FAILURES MUTANT_INDEX...
 *
 * CASES_FILE holds each input followed by its expected answer. For each mutant, the harness prints
 * one line with the indices of the first MAX_FAILURES cases that the mutant fails. A mutant fails a
 * case if it gives a wrong answer, crashes, indexes outside an array, reads past the end of the
 * input, or runs out of steps. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* The step limit for one case. It is about what Python can do within the problem's time limit. */
#define STEPS (1L << 24)
/* The step limit for all cases together. A mutant that exceeds it is not run on any more cases. */
#define PATIENCE (20 * STEPS)

/* harness.rs generates this array, which has one `solve` function for each mutant. */
extern int (*const mutants[])(void);
long steps;

/* `fail` jumps here to abandon the current case. */
static sigjmp_buf failure;
/* `numbers` holds the whole file. `input` points to the next unread number of the current case,
 * and `answer` to that case's expected answer, which is also the end of its input. */
static int numbers[1 << 24], *input, *answer;
/* `heaped` is the number of values in the heap, whose root is at index 1. */
static int queue[1 << 24], *head, *tail, heap[1 << 23], heaped;
#define END(array) (array + sizeof array / sizeof *array)

_Noreturn void fail(void) { siglongjmp(failure, 1); }
static void crashed(int signal) { fail(); }
/* Fails the current case unless the condition is true. */
static void need(int holds) { if (!holds) fail(); }

int next_int(void) { return need(input < answer), *input++; }
void push(int value) { need(tail < END(queue)), *tail++ = value; }
void push_front(int value) { need(head > queue), *--head = value; }
int size(void) { return tail - head; }
int pop(void) { return need(size()), *head++; }
int pop_back(void) { return need(size()), *--tail; }
int heap_size(void) { return heaped; }

void heap_push(int value) {
  need(heap + heaped + 1 < END(heap));
  int at = ++heaped;
  for (; at > 1 && heap[at / 2] > value; at /= 2) heap[at] = heap[at / 2];
  heap[at] = value;
}

int heap_pop(void) {
  need(heaped);
  int least = heap[1], last = heap[heaped--], at = 1;
  for (int child; (child = 2 * at) <= heaped; at = child) {
    child += child < heaped && heap[child + 1] < heap[child];
    if (heap[child] >= last) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return least;
}

/* Runs one mutant on the current case, and returns true if it fails. */
static int fails(int (*solve)(void)) {
  /* The queue starts part of the way into its array, to leave room for `push_front`. */
  head = tail = queue + (1 << 22), heaped = 0, steps = STEPS;
  if (sigsetjmp(failure, 0)) return 1;
  return solve() != *answer;
}

int main(int count, char **words) {
  /* Treat a crash as a failed case. The handler has its own stack, to survive a stack overflow. */
  static char spare[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
  struct sigaction action = {.sa_handler = crashed, .sa_flags = SA_ONSTACK | SA_NODEFER};
  const int signals[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  for (const int *signal = signals; signal < END(signals); signal++) sigaction(*signal, &action, NULL);

  FILE *file = fopen(words[1], "r");
  int *end = numbers;
  while (end < END(numbers) && fscanf(file, "%d", end) == 1) end++;
  /* For each mutant, `left` is the number of failures still to report, and `patience` is the number
   * of steps that it may still take. */
  for (int word = 3; word < count; word++) {
    long left = atoi(words[2]), patience = PATIENCE;
    input = numbers;
    for (int index = 0; input < end && left > 0 && patience > 0; index++) {
      /* An input is N and M, followed by N + M pairs of squares. */
      answer = input + 2 + 2 * (input[0] + input[1]);
      if (fails(mutants[atoi(words[word])])) left--, printf("%d ", index);
      input = answer + 1, patience -= STEPS - steps;
    }
    puts("");
  }
}
