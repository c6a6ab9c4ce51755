/* The baselines for the speed benchmark. `read` and `spawn` do only the work that no judge can
 * avoid, on two threads, so their times are a lower bound (a floor) for snakejudge's.
 *
 *   floor read DIR            Open, read and close each file.
 *   floor spawn DIR PROGRAM   The same, but run PROGRAM on each input and read its output.
 *   floor evict DIR           Drop each file from the page cache.
 *   floor peak COMMAND...     Print the command's peak resident memory in KiB.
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

/* This is enough for the largest suite, which has a million cases of two files each. */
#define MAX_FILES (1 << 21)

/* The files that one thread handles, and what it does with them. */
struct task {
  int directory_fd;
  char **names;
  size_t count;
  /* The command to run on each input file, or NULL. */
  char **program;
  /* If true, files are dropped from the page cache instead of being read. */
  int evict;
};

/* Exits with an error message unless `condition` is true. */
static void check(int condition, const char *context) {
  if (!condition) {
    perror(context);
    exit(1);
  }
}

/* Runs a command until it exits, and discards its output. */
static void run(char **command, int input_fd) {
  int output_pipe[2];
  check(!pipe2(output_pipe, O_CLOEXEC), "pipe");

  pid_t child;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_pipe[1], STDOUT_FILENO);
  check(!posix_spawn(&child, command[0], &actions, NULL, command, environ), command[0]);
  posix_spawn_file_actions_destroy(&actions);
  close(output_pipe[1]);

  char buffer[4096];
  while (read(output_pipe[0], buffer, sizeof buffer) > 0) continue;
  close(output_pipe[0]);

  int status;
  check(waitpid(child, &status, 0) == child && WIFEXITED(status), command[0]);
}

/* The entry point of each thread. `argument` points to a `struct task`. */
static void *process_files(void *argument) {
  const struct task *task = argument;
  char buffer[4096];
  for (size_t i = 0; i < task->count; i++) {
    const char *name = task->names[i];
    int fd = openat(task->directory_fd, name, O_RDONLY | O_CLOEXEC);
    check(fd >= 0, name);
    if (task->program && strstr(name, ".in")) {
      run(task->program, fd);
    } else if (task->evict) {
      posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    } else {
      check(read(fd, buffer, sizeof buffer) > 0, name);
    }
    close(fd);
  }
  return NULL;
}

int main(int argc, char **argv) {
  check(argc >= 3, "usage");
  const char *mode = argv[1];

  if (strcmp(mode, "peak") == 0) {
    struct rusage usage;
    run(argv + 2, STDIN_FILENO);
    getrusage(RUSAGE_CHILDREN, &usage);
    return printf("%ld\n", usage.ru_maxrss) < 0;
  }

  static char *names[MAX_FILES];
  size_t count = 0;
  DIR *directory = opendir(argv[2]);
  check(directory != NULL, argv[2]);
  struct dirent *entry;
  while (count < MAX_FILES && (entry = readdir(directory))) {
    if (entry->d_name[0] != '.') names[count++] = strdup(entry->d_name);
  }

  struct task first_half = {
      .directory_fd = dirfd(directory),
      .names = names,
      .count = count / 2,
      .program = argc > 3 ? argv + 3 : NULL,
      .evict = strcmp(mode, "evict") == 0,
  };
  struct task second_half = first_half;
  second_half.names = names + first_half.count;
  second_half.count = count - first_half.count;

  pthread_t second_thread;
  check(!pthread_create(&second_thread, NULL, process_files, &second_half), "thread");
  process_files(&first_half);
  return pthread_join(second_thread, NULL);
}
