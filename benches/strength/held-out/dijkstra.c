/* Dijkstra's algorithm on a heap of packed keys, in which a jump is a forced edge of cost zero. */
int solve(void) {
  int n, m, i, start, key, cost, node, next;
  int warp[101], best[101];
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    start = next_int();
    warp[start] = next_int();
  }
  for (i = 2; i <= 100; i++) {
    best[i] = 1000;
  }
  heap_push(1);
  while (heap_size() > 0) {
    key = heap_pop();
    cost = key / 128;
    node = key % 128;
    if (cost > best[node]) continue;
    if (warp[node]) {
      next = warp[node];
      if (cost < best[next]) {
        best[next] = cost;
        heap_push(cost * 128 + next);
      }
      continue;
    }
    for (i = 1; i <= 6; i++) {
      next = node + i;
      if (next > 100) break;
      if (cost + 1 < best[next]) {
        best[next] = cost + 1;
        heap_push(best[next] * 128 + next);
      }
    }
  }
  return best[100];
}
