/* BFS with one table for all jumps, in which each square initially leads to itself. */
int solve(void) {
  int to[101], dist[101], n, m, i, a, b, at, next;
  n = next_int();
  m = next_int();
  for (i = 1; i <= 100; i++) {
    to[i] = i;
    dist[i] = -1;
  }
  for (i = 0; i < n + m; i++) {
    a = next_int();
    b = next_int();
    to[a] = b;
  }
  dist[1] = 0;
  push(1);
  while (size() > 0) {
    at = pop();
    for (i = 1; i <= 6; i++) {
      next = at + i;
      if (next > 100) continue;
      next = to[next];
      if (dist[next] == -1) {
        dist[next] = dist[at] + 1;
        push(next);
      }
    }
  }
  return dist[100];
}
