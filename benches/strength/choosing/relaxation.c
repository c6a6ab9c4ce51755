/* Repeats left-to-right passes until nothing changes, updating each square from the six before it. */
int solve(void) {
  int jump[101], dp[101], n, m, i, j, a, b, end, changed;
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    a = next_int();
    b = next_int();
    jump[a] = b;
  }
  for (i = 2; i <= 100; i++) {
    dp[i] = 200;
  }
  changed = 1;
  while (changed) {
    changed = 0;
    for (i = 2; i <= 100; i++) {
      end = i;
      if (jump[i] != 0) end = jump[i];
      for (j = max(1, i - 6); j < i; j++) {
        if (dp[j] + 1 < dp[end]) {
          dp[end] = dp[j] + 1;
          changed = 1;
        }
      }
    }
  }
  return dp[100];
}
