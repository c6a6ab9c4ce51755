/* Level-by-level BFS in an array, which marks only landing squares and scans a list for each jump. */
int solve(void) {
  int n, m, i, front, rear, stop, rounds, pos, step, target;
  int pairs[30][2], line[128], landed[101];
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    pairs[i][0] = next_int();
    pairs[i][1] = next_int();
  }
  line[rear] = 1;
  rear++;
  while (front < rear) {
    rounds++;
    stop = rear;
    while (front < stop) {
      pos = line[front];
      front++;
      for (step = 1; step <= 6 && pos + step <= 100; step++) {
        target = pos + step;
        if (target == 100) return rounds;
        if (landed[target] == 1) continue;
        landed[target] = 1;
        for (i = 0; i < n + m; i++) {
          if (pairs[i][0] == target) {
            target = pairs[i][1];
            break;
          }
        }
        line[rear] = target;
        rear++;
      }
    }
  }
  return -1;
}
