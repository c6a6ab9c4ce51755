/* What a solver may use in place of a standard library, and the limits that it runs under.
 *
 * A solver is one function, `int solve(void)`, in GNU C. Its variables are local, start at zero, and
 * are declared on lines that start with `int`. It has one statement to a line, and no `do`. */

/* The next number of the input. */
int next_int(void);

/* One double-ended queue, empty at the start. */
void push(int value), push_front(int value);
int pop(void), pop_back(void), size(void);

/* One heap, empty at the start, which gives its least value first. */
void heap_push(int value);
int heap_pop(void), heap_size(void);

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

/* Each turn of a loop costs a step, and a solver that has none left fails. */
extern long steps;
_Noreturn void fail(void);
#define for(...) for (__VA_ARGS__) if (--steps < 0) fail(); else
#define while(...) for (; __VA_ARGS__;)
