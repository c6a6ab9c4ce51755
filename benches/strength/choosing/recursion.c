/* Recursive DFS that stops at a square which it has already reached in as few rolls or fewer. */
int solve(void) {
  int ladder[101], snake[101], best[101], n, m, i, a, b;
  void walk(int at, int rolls) {
    int face;
    if (at > 100 || rolls >= best[at]) return;
    best[at] = rolls;
    if (ladder[at] > 0) {
      walk(ladder[at], rolls);
    } else if (snake[at] > 0) {
      walk(snake[at], rolls);
    } else {
      for (face = 6; face > 0; face--) {
        walk(at + face, rolls + 1);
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
  for (i = 0; i <= 100; i++) {
    best[i] = 1000;
  }
  walk(1, 0);
  return best[100];
}
