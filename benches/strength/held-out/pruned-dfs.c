/* Recursive DFS that tries high die faces first, and prunes a route that is no shorter than an earlier one. */
int solve(void) {
  int n, m, i, from, answer;
  int link[101], fewest[101];
  int walk(int at, int rolls) {
    int face;
    if (at > 100 || rolls >= answer) return 0;
    if (link[at] != 0) at = link[at];
    if (at == 100) {
      answer = rolls;
      return 0;
    }
    if (fewest[at] <= rolls) return 0;
    fewest[at] = rolls;
    for (face = 6; face > 0; face--) {
      walk(at + face, rolls + 1);
    }
    return 0;
  }
  n = next_int();
  m = next_int();
  for (i = 0; i < n + m; i++) {
    from = next_int();
    link[from] = next_int();
  }
  answer = 100;
  for (i = 1; i <= 100; i++) {
    fewest[i] = 100;
  }
  walk(1, 0);
  return answer;
}
