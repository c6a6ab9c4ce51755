/* DFS with a stack, which pushes a square again whenever a shorter route to it is found. */
int solve(void) {
  int jump[101], best[101], n, m, i, a, b, at, next;
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    a = next_int();
    b = next_int();
    jump[a] = b;
  }
  for (i = 2; i < 101; i++) {
    best[i] = 100;
  }
  push(1);
  while (size() > 0) {
    at = pop_back();
    for (i = 1; i <= 6; i++) {
      if (at + i > 100) break;
      next = at + i;
      if (jump[next] != 0) next = jump[next];
      if (best[at] + 1 < best[next]) {
        best[next] = best[at] + 1;
        push(next);
      }
    }
  }
  return best[100];
}
