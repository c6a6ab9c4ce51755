/* BFS over (square, rolls) pairs, which checks for a visited square only when a pair is popped. */
int solve(void) {
  int n, m, i, a, b, square, rolls, next;
  int ladder[101], snake[101], visited[101];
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
  push(1);
  push(0);
  while (size() > 0) {
    square = pop();
    rolls = pop();
    if (square == 100) return rolls;
    if (visited[square]) continue;
    visited[square] = 1;
    for (i = 1; i <= 6; i++) {
      next = square + i;
      if (next > 100) continue;
      if (ladder[next] != 0) {
        push(ladder[next]);
      } else if (snake[next] != 0) {
        push(snake[next]);
      } else {
        push(next);
      }
      push(rolls + 1);
    }
  }
  return -1;
}
