/* BFS on a 10 by 10 grid, with squares numbered from 0. */
int solve(void) {
  int board[10][10], seen[10][10], n, m, i, a, b, row, column, rolls, r, c, end;
  n = next_int();
  m = next_int();
  for (i = n + m; i > 0; i--) {
    a = next_int() - 1;
    b = next_int() - 1;
    board[a / 10][a % 10] = b;
  }
  push(0);
  seen[0][0] = 1;
  while (size() > 0) {
    a = pop();
    rolls = a / 100;
    row = a % 100 / 10;
    column = a % 10;
    if (row == 9 && column == 9) return rolls;
    for (i = 1; i <= 6; i++) {
      r = row;
      c = column + i;
      if (c >= 10) {
        c -= 10;
        r++;
      }
      if (r >= 10) break;
      end = board[r][c];
      if (end != 0) {
        r = end / 10;
        c = end % 10;
      }
      if (!seen[r][c]) {
        seen[r][c] = 1;
        push((rolls + 1) * 100 + r * 10 + c);
      }
    }
  }
  return -1;
}
