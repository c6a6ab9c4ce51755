/* The functions that a solver may use instead of a standard library, and its step limit.
 * harness.c implements them.
 *
 * A solver is one function, `int solve(void)`, written in GNU C. So that mutate.rs can mutate it,
 * it must follow these rules:
 *   - Its variables are local, and are declared on lines that start with `int`. They start at zero.
 *   - It has one statement per line.
 *   - It has no `do` loops. */

/* Returns the next number of the input. */
int next_int(void);

/* These operate on a single double-ended queue, which starts empty. `push` adds to the back, and
 * `pop` removes from the front. */
void push(int value), push_front(int value);
int pop(void), pop_back(void), size(void);

/* These operate on a single min-heap, which starts empty. */
void heap_push(int value);
int heap_pop(void), heap_size(void);

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

/* These macros make each iteration of a loop cost one step. A solver that runs out of steps fails,
 * which is how infinite loops are stopped. */
extern long steps;
_Noreturn void fail(void);
#define for(...) for (__VA_ARGS__) if (--steps < 0) fail(); else
#define while(...) for (; __VA_ARGS__;)
