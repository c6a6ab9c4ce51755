/* Recursive DFS that tries the low faces first. It keeps every distance in one table, and relaxes
 * the square on which a roll lands before the end of its jump. */
int solve(void) {
  int ladder[101], snake[101], best[101], n, m, i, a, b;
  void walk(int at) {
    int next;
    for (next = at + 1; next <= at + 6 && next <= 100; next++) {
      if (best[next] <= best[at] + 1) continue;
      best[next] = best[at] + 1;
      if (ladder[next]) {
        if (best[ladder[next]] <= best[next]) continue;
        best[ladder[next]] = best[next];
        walk(ladder[next]);
      } else if (snake[next]) {
        if (best[snake[next]] <= best[next]) continue;
        best[snake[next]] = best[next];
        walk(snake[next]);
      } else {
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
    best[i] = 30;
  }
  walk(1);
  return best[100];
}
