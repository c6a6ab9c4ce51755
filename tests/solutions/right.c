/* A right solution, in both C and C++. The tests put bugs into it by replacing the short comments
   inside main(). See `Bug` in tests/it/support/fixtures.rs. */
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

static DWORD WINAPI exit_after(void *seconds) {
  Sleep(1000 * (DWORD)(size_t)seconds);
  ExitProcess(9);
}
#define alarm(seconds) CreateThread(0, 0, exit_after, (void *)seconds, 0, 0)
#else
#include <unistd.h>
#endif

int jump_end[101], rolls[101];

/* The queue is far larger than a right solution needs, so that no bug overflows it. */
unsigned char queue[1 << 30];

/* Makes so much memory resident and exits. Only a solution with a bug calls it. */
int use_megabytes(int megabytes) {
  volatile unsigned char *memory = queue;
  for (int offset = 0; offset < megabytes << 20; offset += 4096) memory[offset] = 1;
#ifdef _WIN32
  /* Wine may report no peak for a process that has ended, so wait to be seen and killed. */
  Sleep(INFINITE);
#endif
  exit(1);
}

int main(void) {
  /* The judge must define these two macros, as Baekjoon does. */
#if !defined(ONLINE_JUDGE) || !defined(BOJ)
  return 1;
#endif
  /* A solution with an endless loop ends by itself if the judge fails to kill it. */
  alarm(300);

  int ladders, snakes;
  if (scanf("%d %d", &ladders, &snakes) != 2) return 1;
  for (int jump = 0; jump < ladders + snakes /*jump count*/; jump++) {
    int start;
    if (scanf("%d", &start) != 1 || scanf("%d", &jump_end[start]) != 1) return 1;
  }

  int head = 0, tail = 0;
  queue[tail++] = 1;
  while (head < tail && !rolls[100]) {
    int square = queue[head++];
    for (int landed = square + 1; landed <= square + 6 && landed <= 100; landed++) {
      int next = jump_end[landed] ? jump_end[landed] : landed;
      if (!rolls[next] /*queue again*/) {
        rolls[next] = rolls[square] + 1;
        queue[tail++] = next;
      }
    }
  }

  /*before printing*/
  printf("%d\n", rolls[100]);
}
