/* BFS over (square, rolls) pairs, with separate branches for ladders, snakes and plain squares. */
int solve(void) {
  int ladder[101], snake[101], seen[101], n, m, i, a, b, at, count, next;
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
  seen[1] = 1;
  while (size() != 0) {
    at = pop();
    count = pop();
    if (at == 100) return count;
    for (i = 1; i < 7; i++) {
      next = at + i;
      if (next <= 100 && !seen[next]) {
        seen[next] = 1;
        if (ladder[next] != 0) {
          push(ladder[next]);
          push(count + 1);
        } else if (snake[next] != 0) {
          push(snake[next]);
          push(count + 1);
        } else {
          push(next);
          push(count + 1);
        }
      }
    }
  }
  return -1;
}
