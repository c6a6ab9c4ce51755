/* BFS with separate ladder and snake tables, which marks both the landing square and the jump's end. */
int solve(void) {
  int n, m, i, x, cur, dice, land;
  int up[110], down[110], seen[110], count[110];
  n = next_int();
  m = next_int();
  for (i = 1; i <= n; i++) {
    x = next_int();
    up[x] = next_int();
  }
  for (i = 1; i <= m; i++) {
    x = next_int();
    down[x] = next_int();
  }
  push(1);
  seen[1] = 1;
  while (size() != 0) {
    cur = pop();
    if (cur == 100) break;
    for (dice = 1; dice < 7; dice++) {
      land = cur + dice;
      if (land >= 1 && land <= 100 && !seen[land]) {
        seen[land] = 1;
        if (up[land] > 0 || down[land] > 0) {
          x = down[land];
          if (up[land] > 0) x = up[land];
          if (!seen[x]) {
            seen[x] = 1;
            count[x] = count[cur] + 1;
            push(x);
          }
        } else {
          count[land] = count[cur] + 1;
          push(land);
        }
      }
    }
  }
  return count[100];
}
