/* One left-to-right pass that goes back whenever a snake gives a shorter route to its tail. */
int solve(void) {
  int ladder[101], snake[101], dp[101], n, m, i, a, b, at, back, next;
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
    dp[i] = 99;
  }
  at = 1;
  while (at < 100) {
    back = at + 1;
    for (i = 1; i <= 6 && at + i <= 100; i++) {
      next = at + i;
      if (ladder[next] != 0) {
        dp[ladder[next]] = min(dp[ladder[next]], dp[at] + 1);
      } else if (snake[next] == 0) {
        dp[next] = min(dp[next], dp[at] + 1);
      } else if (dp[snake[next]] > dp[at] + 1) {
        dp[snake[next]] = dp[at] + 1;
        back = min(back, snake[next]);
      }
    }
    at = back;
  }
  return dp[100];
}
