/* BFS that handles one level at a time, tries die faces from 6 down to 1, and returns early. */
int solve(void) {
  int jump[101], seen[101], n, m, i, a, b, at, next, left, rolls;
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    a = next_int();
    b = next_int();
    jump[a] = b;
  }
  push(1);
  while (size() > 0) {
    rolls++;
    left = size();
    while (left > 0) {
      left--;
      at = pop();
      for (i = 6; i >= 1; i--) {
        next = at + i;
        if (next == 100) return rolls;
        if (next > 100 || seen[next]) continue;
        seen[next] = 1;
        if (jump[next]) next = jump[next];
        push(next);
      }
    }
  }
  return 0;
}
