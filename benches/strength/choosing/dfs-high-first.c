/* Recursive DFS that tries the high faces first. It reads each distance from its table, and has a
 * separate comparison for the landing square, a ladder's top and a snake's tail. */
int solve(void) {
  int ladder[101], snake[101], best[101], n, m, i, a, b;
  void walk(int at) {
    int face, next;
    for (face = 6; face >= 1; face--) {
      next = at + face;
      if (next > 100 || best[at] + 1 >= best[next]) continue;
      best[next] = best[at] + 1;
      if (ladder[next]) {
        next = ladder[next];
        if (best[at] + 1 >= best[next]) continue;
      } else if (snake[next]) {
        next = snake[next];
        if (best[at] + 1 >= best[next]) continue;
      }
      best[next] = best[at] + 1;
      walk(next);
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
