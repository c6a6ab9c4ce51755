/* BFS that keeps the jumps in two lists and searches them on each move. */
int solve(void) {
  int foot[15], top[15], head[15], tail[15], cost[101], n, m, i, k, at, next;
  n = next_int();
  m = next_int();
  for (i = 0; i < n; i++) {
    foot[i] = next_int();
    top[i] = next_int();
  }
  for (i = 0; i < m; i++) {
    head[i] = next_int();
    tail[i] = next_int();
  }
  cost[1] = 1;
  push(1);
  while (size() > 0 && cost[100] == 0) {
    at = pop();
    for (i = 1; i <= 6 && at + i <= 100; i++) {
      next = at + i;
      for (k = 0; k < n; k++) {
        if (foot[k] == next) {
          next = top[k];
          break;
        }
      }
      for (k = 0; k < m; k++) {
        if (head[k] == next) {
          next = tail[k];
          break;
        }
      }
      if (cost[next] > 0) continue;
      cost[next] = cost[at] + 1;
      push(next);
    }
  }
  return cost[100] - 1;
}
