/* BFS in which each branch checks and marks the square where its move ends. */
int solve(void) {
  int ladder[107], snake[107], seen[107], dist[107], n, m, i, a, b, at, next;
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
  seen[1] = 1;
  while (size() > 0) {
    at = pop();
    if (at == 100) break;
    for (next = at + 1; next <= at + 6; next++) {
      if (next > 100) break;
      if (ladder[next] > 0) {
        if (seen[ladder[next]] == 0) {
          seen[ladder[next]] = 1;
          dist[ladder[next]] = dist[at] + 1;
          push(ladder[next]);
        }
        continue;
      }
      if (snake[next] > 0) {
        if (seen[snake[next]] == 0) {
          seen[snake[next]] = 1;
          dist[snake[next]] = dist[at] + 1;
          push(snake[next]);
        }
        continue;
      }
      if (seen[next] == 0) {
        seen[next] = 1;
        dist[next] = dist[at] + 1;
        push(next);
      }
    }
  }
  return dist[100];
}
