/* Dijkstra's algorithm, in which a jump is an edge of cost zero. */
int solve(void) {
  int jump[101], dist[101], n, m, i, a, b, at, cost;
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    a = next_int();
    b = next_int();
    jump[a] = b;
  }
  for (i = 0; i < 101; i++) {
    dist[i] = 9999;
  }
  dist[1] = 0;
  heap_push(1);
  while (heap_size() > 0) {
    a = heap_pop();
    at = a % 128;
    cost = a / 128;
    if (cost > dist[at]) continue;
    if (at == 100) break;
    if (jump[at] > 0) {
      if (dist[jump[at]] > cost) {
        dist[jump[at]] = cost;
        heap_push(cost * 128 + jump[at]);
      }
      continue;
    }
    for (i = at + 1; i <= min(at + 6, 100); i++) {
      if (dist[i] > cost + 1) {
        dist[i] = cost + 1;
        heap_push(dist[i] * 128 + i);
      }
    }
  }
  return dist[100];
}
