/* harness BOARDS MOST MUTANT...
 * Prints a line for each mutant: the first MOST boards that it fails, by their index. BOARDS holds
 * each input followed by its answer. To fail is to answer wrongly, to crash, to index or read past
 * an end, or to run out of steps. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* On one board: about what Python does within its limit. */
#define STEPS (1L << 24)
/* On all boards together, after which a mutant is tried no further. */
#define PATIENCE (20 * STEPS)

extern int (*const mutants[])(void);
long steps;

static sigjmp_buf failure;
static int numbers[1 << 24], *input, *answer;
static int queue[1 << 24], *head, *tail, heap[1 << 23], heaped;
#define END(array) (array + sizeof array / sizeof *array)

_Noreturn void fail(void) { siglongjmp(failure, 1); }
static void crashed(int signal) { fail(); }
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

static int fails(int (*solve)(void)) {
  head = tail = queue + (1 << 22), heaped = 0, steps = STEPS;
  if (sigsetjmp(failure, 0)) return 1;
  return solve() != *answer;
}

int main(int count, char **words) {
  static char spare[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
  struct sigaction action = {.sa_handler = crashed, .sa_flags = SA_ONSTACK | SA_NODEFER};
  const int signals[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  for (const int *signal = signals; signal < END(signals); signal++) sigaction(*signal, &action, NULL);

  FILE *file = fopen(words[1], "r");
  int *end = numbers;
  while (end < END(numbers) && fscanf(file, "%d", end) == 1) end++;
  for (int word = 3; word < count; word++) {
    long left = atoi(words[2]), patience = PATIENCE;
    input = numbers;
    for (int index = 0; input < end && left > 0 && patience > 0; index++) {
      answer = input + 2 + 2 * (input[0] + input[1]);
      if (fails(mutants[atoi(words[word])])) left--, printf("%d ", index);
      input = answer + 1, patience -= STEPS - steps;
    }
    puts("");
  }
}
