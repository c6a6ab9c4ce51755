/* 0-1 BFS with a double-ended queue, in which a jump is pushed to the front. */
int solve(void) {
  int ladder[101], snake[101], dist[101], n, m, i, a, b, at, end;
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
    dist[i] = 500;
  }
  push(1);
  while (size() > 0) {
    at = pop();
    end = max(ladder[at], snake[at]);
    if (end > 0) {
      if (dist[at] < dist[end]) {
        dist[end] = dist[at];
        push_front(end);
      }
    } else {
      for (i = 1; i <= 6; i++) {
        if (at + i < 101 && dist[at] + 1 < dist[at + i]) {
          dist[at + i] = dist[at] + 1;
          push(at + i);
        }
      }
    }
  }
  return dist[100];
}
