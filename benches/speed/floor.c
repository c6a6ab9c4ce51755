/* The work that no judge can avoid, on two threads, and a way to measure memory.
 *
 *   floor read DIR            open, read and close each file
 *   floor spawn DIR PROGRAM   the same, but feed each input to PROGRAM and read its output
 *   floor evict DIR           drop each file from the page cache
 *   floor peak COMMAND...     print the command's peak resident memory in KiB
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct share {
  char **names, **program;
  size_t count;
  int folder, evicts;
};

static void need(int holds, const char *what) {
  if (!holds) perror(what), exit(1);
}

/* Runs a command to its end, and throws its output away. */
static void run(char **command, int input) {
  char sink[4096];
  int output[2], status;
  pid_t child;
  posix_spawn_file_actions_t plan;
  need(!pipe2(output, O_CLOEXEC), "pipe");
  posix_spawn_file_actions_init(&plan);
  posix_spawn_file_actions_adddup2(&plan, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&plan, output[1], STDOUT_FILENO);
  need(!posix_spawn(&child, command[0], &plan, NULL, command, environ), command[0]);
  posix_spawn_file_actions_destroy(&plan);
  close(output[1]);
  while (read(output[0], sink, sizeof sink) > 0) continue;
  close(output[0]);
  need(waitpid(child, &status, 0) == child && WIFEXITED(status), command[0]);
}

static void *visit(void *argument) {
  const struct share *share = argument;
  char sink[4096];
  for (char **name = share->names; name < share->names + share->count; name++) {
    int file = openat(share->folder, *name, O_RDONLY | O_CLOEXEC);
    need(file >= 0, *name);
    if (share->program && strstr(*name, ".in")) run(share->program, file);
    else if (share->evicts) posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    else need(read(file, sink, sizeof sink) > 0, *name);
    close(file);
  }
  return NULL;
}

int main(int count, char **words) {
  need(count >= 3, "usage");
  if (!strcmp(words[1], "peak")) {
    struct rusage used;
    run(words + 2, STDIN_FILENO);
    getrusage(RUSAGE_CHILDREN, &used);
    return printf("%ld\n", used.ru_maxrss) < 0;
  }

  static char *names[1 << 21];
  size_t found = 0;
  DIR *folder = opendir(words[2]);
  need(folder != NULL, words[2]);
  for (struct dirent *entry; found < sizeof names / sizeof *names && (entry = readdir(folder));)
    if (entry->d_name[0] != '.') names[found++] = strdup(entry->d_name);

  char **program = count > 3 ? words + 3 : NULL;
  int evicts = !strcmp(words[1], "evict");
  struct share front = {names, program, found / 2, dirfd(folder), evicts};
  struct share back = {names + found / 2, program, found - found / 2, dirfd(folder), evicts};
  pthread_t second;
  need(!pthread_create(&second, NULL, visit, &back), "thread");
  visit(&front);
  return pthread_join(second, NULL);
}
