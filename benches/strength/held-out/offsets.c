/* BFS with one table of signed jump offsets, which stops as soon as square 100 is one roll away. */
int solve(void) {
  int jumps, from, to, here, there, face;
  int shift[101], turn[101];
  jumps = next_int();
  jumps += next_int();
  while (jumps > 0) {
    from = next_int();
    to = next_int();
    shift[from] = to - from;
    jumps--;
  }
  turn[1] = 1;
  push(1);
  while (size()) {
    here = pop();
    if (here + 6 >= 100) return turn[here];
    for (face = 6; face >= 1; face--) {
      there = here + face;
      there += shift[there];
      if (turn[there] == 0) {
        turn[there] = turn[here] + 1;
        push(there);
      }
    }
  }
  return 0;
}
