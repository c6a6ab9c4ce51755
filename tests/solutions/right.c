/* Right as C and as C++. The tests make it wrong by replacing the marked parts. */
#include <stdio.h>
#ifdef _WIN32
#include <windows.h>
static DWORD WINAPI ring(void *seconds) { Sleep(1000 * (DWORD)(size_t)seconds); ExitProcess(9); }
#define alarm(seconds) CreateThread(0, 0, ring, (void *)seconds, 0, 0)
#else
#include <unistd.h>
#endif

int end[101], rolls[101];
unsigned char queue[1 << 30];

int main(void) {
#if !defined(ONLINE_JUDGE) || !defined(BOJ)
  return 1;
#endif
  int n, m, start, head = 0, tail = 0;
  alarm(20);
  if (scanf("%d %d", &n, &m) != 2) return 1;
  for (int k = 0; k < n + m /*lines*/; k++)
    if (scanf("%d", &start) != 1 || scanf("%d", &end[start]) != 1) return 1;
  queue[tail++] = 1;
  while (head < tail && !rolls[100])
    for (int at = queue[head++], landed = at + 1; landed <= at + 6 && landed <= 100; landed++) {
      int next = end[landed] ? end[landed] : landed;
      if (!rolls[next] /*again*/) rolls[next] = rolls[at] + 1, queue[tail++] = next;
    }
  /*before printing*/
  printf("%d\n", rolls[100]);
}
