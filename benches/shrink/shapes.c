/* Small problems with common shapes of input, for measuring and testing the shrinker.
 *
 * The executable's name chooses what it is: SHAPE-generator, SHAPE-validator, SHAPE-reference or
 * SHAPE-wrong. Every reader is as strict about whitespace as a testlib validator. Each wrong
 * solution has a mistake that a tiny input can show. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX 200005
#define EACH(i, n) for (int i = 0; i < (n); i++)

static int is_wrong, a[MAX], b[MAX], c[MAX], parent[MAX];
static char text[MAX];
static unsigned long long random_state;

static int between(int low, int high) {
  random_state ^= random_state << 13, random_state ^= random_state >> 7, random_state ^= random_state << 17;
  return low + (int)(random_state % (unsigned)(high - low + 1));
}

static void ensure(int condition) { if (!condition) exit(3); }

static int read_word(const char *alphabet, int end) {
  int length = 0, next;
  while ((next = getchar()) != end) {
    ensure(next > 0 && strchr(alphabet, next) && length < MAX - 1);
    text[length++] = (char)next;
  }
  text[length] = 0;
  ensure(length > 0);
  return length;
}

static int read_int(int low, int high, int end) {
  int length = read_word("-0123456789", end), sign = text[0] == '-';
  ensure(length > sign && length < 12 && !strchr(text + 1, '-') && (text[sign] != '0' || length == 1));
  long long value = atoll(text);
  ensure(low <= value && value <= high);
  return (int)value;
}

static void read_list(int *list, int n, int low, int high) { EACH(i, n) list[i] = read_int(low, high, i == n - 1 ? '\n' : ' '); }
static void print_list(const int *list, int n) { EACH(i, n) printf(i == n - 1 ? "%d\n" : "%d ", list[i]); }
static void print_random(int n, int low, int high) { EACH(i, n) c[i] = between(low, high); print_list(c, n); }
static void print_word(int n, const char *alphabet) { EACH(i, n) putchar(alphabet[between(0, (int)strlen(alphabet) - 1)]); puts(""); }
static void shuffle(int n) { EACH(i, n) { int j = between(0, i); a[i] = a[j], a[j] = i + 1; } }
static int root(int v) { while (parent[v] != v) v = parent[v] = parent[parent[v]]; return v; }
static int join(int u, int v) { u = root(u), v = root(v); parent[u] = v; return u != v; }

/* Counts the rises between neighbours. The mistake counts a tie as a rise. */
static void count_rises(int n) { int rises = 0; EACH(i, n - 1) rises += a[i] < a[i + 1] + is_wrong; printf("%d\n", rises); }

static void list_make(int n) { printf("%d\n", n); EACH(i, n) a[i] = between(100000, 999999); int i = between(1, n - 1); a[i] = a[i - 1]; print_list(a, n); }
static void list_solve(void) { int n = read_int(1, MAX, '\n'); read_list(a, n, 1, 999999); count_rises(n); }

/* A sorted list of distinct values, and a window that is no longer than it. */
static void sorted_make(int n) { printf("%d %d\n", n, n / 2); EACH(i, n) a[i] = (i ? a[i - 1] : 5000) + between(1, 9); print_list(a, n); }
static void sorted_solve(void) {
  int n = read_int(1, MAX, ' '), k = read_int(1, n, '\n'), runs = 0;
  read_list(a, n, 1, 1000000000);
  EACH(i, n - 1) ensure(a[i] < a[i + 1]), runs += a[i] + 1 == a[i + 1] && !(is_wrong && k > 1);
  printf("%d\n", runs);
}

static void two_lists_make(int n) { printf("%d\n", n); print_random(n, -99, 99); print_random(n, -99, 99); }
static void two_lists_solve(void) {
  int n = read_int(1, MAX, '\n'), sum = 0;
  read_list(a, n, -99, 99), read_list(b, n, -99, 99);
  EACH(i, n) sum += is_wrong && a[i] < 0 && b[i] < a[i] ? 0 : a[i] * b[i];
  printf("%d\n", sum);
}

static void permutation_make(int n) { printf("%d\n", n); shuffle(n); print_list(a, n); }
static void permutation_solve(void) {
  int n = read_int(1, MAX, '\n'), swaps = 0;
  read_list(a, n, 1, n);
  EACH(i, n) ensure(!b[a[i]]++), parent[i + 1] = i + 1;
  EACH(i, n) swaps += is_wrong ? a[i] > i + 1 : join(i + 1, a[i]);
  printf("%d\n", swaps);
}

/* The largest degree. The mistake assumes that it is at most 2. */
static void tree_make(int n) { printf("%d\n", n); shuffle(n); EACH(i, n - 1) printf("%d %d\n", a[i + 1], a[between(0, i)]); }
static void tree_solve(void) {
  int n = read_int(2, MAX - 1, '\n'), most = 0;
  EACH(i, n + 1) parent[i] = i;
  EACH(i, n - 1) { int u = read_int(1, n, ' '), v = read_int(1, n, '\n'); ensure(join(u, v)), a[u]++, a[v]++; }
  EACH(i, n + 1) if (a[i] > most) most = a[i];
  printf("%d\n", is_wrong && most > 2 ? 2 : most);
}

static void parents_make(int n) { printf("%d\n", n); EACH(i, n - 1) a[i] = between(1, i + 1); print_list(a, n - 1); }
static void parents_solve(void) {
  int n = read_int(2, MAX - 1, '\n'), depths = 0;
  read_list(a + 2, n - 1, 1, n);
  for (int v = 2; v <= n; v++) ensure(a[v] < v), b[v] = b[a[v]] + 1, depths += is_wrong && b[v] > 2 ? 2 : b[v];
  printf("%d\n", depths);
}

/* A connected weighted graph without loops. The mistake adds the edges that close a cycle. */
static void graph_make(int n) {
  printf("%d %d\n", n, 2 * n - 1), shuffle(n);
  EACH(i, 2 * n - 1) { int u = i < n - 1 ? i + 1 : between(1, n - 1); printf("%d %d %d\n", a[u], a[between(0, u - 1)], between(1, 9999)); }
}
static void graph_solve(void) {
  int n = read_int(2, MAX - 1, ' '), m = read_int(1, MAX, '\n'), parts = n, total = 0;
  EACH(i, n + 1) parent[i] = i;
  EACH(i, m) {
    int u = read_int(1, n, ' '), v = read_int(1, n, ' '), weight = read_int(1, 9999, '\n'), is_new = join(u, v);
    ensure(u != v), parts -= is_new, total += is_new || is_wrong ? weight : 0;
  }
  ensure(parts == 1), printf("%d\n", total);
}

/* Updates and range sums. The mistake loses the updates. */
static void queries_make(int n) {
  printf("%d\n", n), print_random(n, 1, 9999), printf("%d\n", n / 2);
  EACH(i, n / 2) { int at = between(1, n), type = between(1, 2); printf("%d %d %d\n", type, at, type == 1 ? between(1, 9999) : between(at, n)); }
}
static void queries_solve(void) {
  int n = read_int(1, MAX - 1, '\n');
  read_list(a + 1, n, 1, 9999);
  for (int left = read_int(1, MAX, '\n'); left--;) {
    int type = read_int(1, 2, ' '), at = read_int(1, n, ' '), last = type == 1 ? read_int(1, 9999, '\n') : read_int(at, n, '\n'), sum = 0;
    if (type == 1 && !is_wrong) a[at] = last;
    if (type == 2) { while (at <= last) sum += a[at++]; printf("%d\n", sum); }
  }
}

/* Several tests, each a list of edges. The mistake keeps the degrees of the test before. */
static void print_edges(void) { int n = between(5, 20), m = between(3, 9); printf("%d %d\n", n, m); EACH(i, m) print_random(2, 1, n); }
static void solve_edges(int n, int m) {
  if (!is_wrong) memset(b, 0, 100 * sizeof *b);
  EACH(i, m) read_list(a, 2, 1, n), b[a[0]]++, b[a[1]]++;
  printf("%d\n", b[n]);
}
static void tests_make(int n) { printf("%d\n", n); EACH(i, n) print_edges(); }
static void tests_solve(void) { for (int left = read_int(1, MAX, '\n'); left--;) { int n = read_int(1, 99, ' '); solve_edges(n, read_int(1, 99, '\n')); } }
static void terminator_make(int n) { EACH(i, n) print_edges(); puts("0 0"); }
static void terminator_solve(void) { for (int n; (n = read_int(0, 99, ' '));) solve_edges(n, read_int(1, 99, '\n')); read_int(0, 0, '\n'); }

/* Counts the cells that equal the one above. The mistake skips the first column. */
static void grid_make(int n) { printf("%d %d\n", n, n + 3); EACH(i, n) print_word(n + 3, "01"); }
static void grid_solve(void) {
  int rows = read_int(1, 2000, ' '), columns = read_int(1, 2000, '\n'), same = 0;
  EACH(row, rows) { ensure(read_word("01", '\n') == columns); EACH(i, columns) same += a[i] == text[i] && i >= is_wrong, a[i] = text[i]; }
  printf("%d\n", same);
}

/* A symmetric matrix with a zero diagonal. The mistake misses shortcuts through a third vertex. */
static void matrix_make(int n) { printf("%d\n", n); EACH(i, n) EACH(j, i) a[i * n + j] = a[j * n + i] = between(1, 999); EACH(i, n) print_list(a + i * n, n); }
static void matrix_solve(void) {
  int n = read_int(1, 100, '\n'), shortcuts = 0;
  EACH(i, n) read_list(a + i * n, n, 0, 999);
  EACH(i, n) EACH(j, n) { ensure(a[i * n + j] == a[j * n + i] && !a[i * n + j] == (i == j)); EACH(k, n) shortcuts += a[i * n + k] + a[k * n + j] < a[i * n + j]; }
  printf("%d\n", is_wrong ? 0 : shortcuts);
}

static void word_make(int n) { print_word(n, "abcd"); }
static void word_solve(void) { read_word("abcd", '\n'); printf("%d\n", !is_wrong && strstr(text, "abca")); }

/* The depth of a balanced word that follows its length. The mistake stops at 2. */
static void brackets_make(int n) { int open = 0; printf("%d\n", n); EACH(i, n) { int opens = !open || (open < n - i && between(0, 1)); open += opens ? 1 : -1, putchar(")("[opens]); } puts(""); }
static void brackets_solve(void) {
  int n = read_int(2, MAX, '\n'), open = 0, deepest = 0;
  ensure(read_word("()", '\n') == n);
  EACH(i, n) { open += text[i] == '(' ? 1 : -1, ensure(open >= 0); if (open > deepest) deepest = open; }
  ensure(!open), printf("%d\n", is_wrong && deepest > 2 ? 2 : deepest);
}

/* Numbers with exactly two decimals, which are to be rounded down. The mistake truncates. */
static void decimals_make(int n) { printf("%d\n", n); EACH(i, n) printf("%.2f\n", between(-99999, 99999) / 100.0); }
static void decimals_solve(void) {
  for (int left = read_int(1, MAX, '\n'); left--;) {
    char again[400];
    ensure(read_word("-.0123456789", '\n') < 9);
    double value = atof(text);
    sprintf(again, "%.2f", value), ensure(!strcmp(text, again));
    printf("%d\n", (int)value - (!is_wrong && value < (int)value));
  }
}

/* A list on which the wrong solution loops, for up to a minute, if two neighbours are equal. */
static void endless_solve(void) {
  int n = read_int(1, MAX, '\n');
  read_list(a, n, 1, 999999);
  EACH(i, n - 1) while (is_wrong && a[i] == a[i + 1] && clock() < 60 * CLOCKS_PER_SEC) {}
  puts("0");
}

#define SHAPE(name, size) {#name, name##_make, name##_solve, size}
static const struct { const char *name; void (*make)(int), (*solve)(void); int size; } SHAPES[] = {
  SHAPE(list, 400), SHAPE(sorted, 400), SHAPE(two_lists, 300), SHAPE(permutation, 500), SHAPE(tree, 300),
  SHAPE(parents, 500), SHAPE(graph, 100), SHAPE(queries, 200), SHAPE(tests, 60), SHAPE(terminator, 60),
  SHAPE(grid, 40), SHAPE(matrix, 25), SHAPE(word, 2000), SHAPE(brackets, 2000), SHAPE(decimals, 300),
  {"endless", list_make, endless_solve, 400}, {"large_list", list_make, list_solve, 150000},
  {"large_tree", tree_make, tree_solve, 90000}, {"large_graph", graph_make, graph_solve, 32000},
  {"large_tests", tests_make, tests_solve, 32000}, {"large_grid", grid_make, grid_solve, 1000},
};

int main(int count, char **arguments) {
  const char *name = arguments[0];
  for (const char *at = name; *at; at++) if (*at == '/' || *at == '\\') name = at + 1;
  is_wrong = strstr(name, "-wrong") != NULL;
  EACH(i, (int)(sizeof SHAPES / sizeof *SHAPES)) {
    size_t length = strlen(SHAPES[i].name);
    if (strncmp(name, SHAPES[i].name, length) || name[length] != '-') continue;
    if (count > 1) random_state = (strtoull(arguments[1], NULL, 10) + 1) * 0x9E3779B97F4A7C15ULL, SHAPES[i].make(SHAPES[i].size);
    else SHAPES[i].solve(), ensure(getchar() == EOF);
    return 0;
  }
  return 4;
}
