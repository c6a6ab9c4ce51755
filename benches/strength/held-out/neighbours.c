/* Builds adjacency lists over squares numbered from 0, and then runs BFS on them. */
int solve(void) {
  int n, m, i, j, u, v;
  int board[100], edges[100][6], degree[100], dist[100];
  n = next_int();
  m = next_int();
  for (i = 0; i < 100; i++) {
    board[i] = i;
    dist[i] = -1;
  }
  for (i = 0; i < n + m; i++) {
    u = next_int() - 1;
    v = next_int() - 1;
    board[u] = v;
  }
  for (i = 0; i < 99; i++) {
    if (board[i] != i) continue;
    for (j = i + 1; j <= min(i + 6, 99); j++) {
      edges[i][degree[i]] = board[j];
      degree[i]++;
    }
  }
  dist[0] = 0;
  push(0);
  while (size() > 0 && dist[99] == -1) {
    u = pop();
    for (j = 0; j < degree[u]; j++) {
      v = edges[u][j];
      if (dist[v] != -1) continue;
      dist[v] = dist[u] + 1;
      push(v);
    }
  }
  return dist[99];
}
