/* Computes the rolls left from each square, in passes from 99 down to 1 until nothing changes. */
int solve(void) {
  int n, m, i, from, square, face, least, changed;
  int dest[101], left[101];
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    from = next_int();
    dest[from] = next_int();
  }
  for (square = 1; square < 100; square++) {
    left[square] = 999;
  }
  changed = 1;
  while (changed) {
    changed = 0;
    for (square = 99; square > 0; square--) {
      least = left[square];
      if (dest[square] > 0) {
        least = left[dest[square]];
      } else {
        for (face = 1; face <= 6; face++) {
          if (square + face <= 100) least = min(least, left[square + face] + 1);
        }
      }
      if (least < left[square]) {
        left[square] = least;
        changed = 1;
      }
    }
  }
  return left[1];
}
