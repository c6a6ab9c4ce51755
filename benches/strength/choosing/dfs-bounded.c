/* Recursive DFS that abandons a route which cannot beat the best one so far. It follows a jump when
 * it visits the square on which the jump starts. */
int solve(void) {
  int ladder[101], snake[101], best[101], n, m, i, a, b;
  void walk(int at) {
    int next;
    if (best[at] + 1 >= best[100]) return;
    if (ladder[at]) {
      best[ladder[at]] = min(best[ladder[at]], best[at]);
      walk(ladder[at]);
      return;
    }
    if (snake[at]) {
      best[snake[at]] = min(best[snake[at]], best[at]);
      walk(snake[at]);
      return;
    }
    for (next = min(at + 6, 100); next > at; next--) {
      if (best[at] + 1 < best[next]) {
        best[next] = best[at] + 1;
        walk(next);
      }
    }
  }
  n = next_int();
  m = next_int();
  for (i = 0; i < n; i++) {
    a = next_int();
    b = next_int();
    ladder[a] = b;
  }
  for (i = 0; i < m; i++) {
    a = next_int();
    b = next_int();
    snake[a] = b;
  }
  for (i = 2; i <= 100; i++) {
    best[i] = 1000;
  }
  walk(1);
  return best[100];
}
