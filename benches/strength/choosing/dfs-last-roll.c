/* DFS with a stack, in which a roll lands on squares up to 99 and the last roll is a special case.
 * A jump passes its distance from its start to its end when the start is popped. */
int solve(void) {
  int jump[101], best[101], n, m, i, a, b, at, next;
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    a = next_int();
    b = next_int();
    jump[a] = b;
  }
  for (i = 2; i <= 100; i++) {
    best[i] = 1000;
  }
  push(1);
  while (size() > 0) {
    at = pop_back();
    if (jump[at]) {
      if (jump[at] < at && best[jump[at]] <= best[at]) continue;
      if (jump[at] > at && best[jump[at]] <= best[at]) continue;
      best[jump[at]] = best[at];
      at = jump[at];
    }
    if (at >= 94) {
      best[100] = min(best[100], best[at] + 1);
      continue;
    }
    for (next = at + 1; next <= at + 6 && next <= 99; next++) {
      if (best[at] + 1 < best[next]) {
        best[next] = best[at] + 1;
        push(next);
      }
    }
  }
  return best[100];
}
