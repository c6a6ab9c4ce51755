/* The baselines for the speed benchmark. `read` and `spawn` do only the work that no judge can
 * avoid, on two threads, so their times are a lower bound (a floor) for snakejudge's.
 *
 *   floor read DIR            Open, read and close each file.
 *   floor spawn DIR PROGRAM   The same, but run PROGRAM on each input and read its output.
 *   floor evict DIR           Drop each file from the page cache.
 *   floor peak COMMAND...     Print the command's peak resident memory in KiB.
 *   floor join PROGRAM COMMAND...
 *                             Run both, with the output of each piped to the other.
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

/* Starts a command with the given standard input and output. */
static pid_t start(char **command, int input_fd, int output_fd) {
  pid_t child;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
  check(!posix_spawn(&child, command[0], &actions, NULL, command, environ), command[0]);
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

/* Waits until a child exits, and returns its exit status. */
static int finish(pid_t child, const char *name) {
  int status;
  check(waitpid(child, &status, 0) == child && WIFEXITED(status), name);
  return WEXITSTATUS(status);
}

/* Runs a command until it exits, and discards its output. */
static void run(char **command, int input_fd) {
  int output_pipe[2];
  check(!pipe2(output_pipe, O_CLOEXEC), "pipe");
  pid_t child = start(command, input_fd, output_pipe[1]);
  close(output_pipe[1]);

  char buffer[4096];
  while (read(output_pipe[0], buffer, sizeof buffer) > 0) continue;
  close(output_pipe[0]);
  finish(child, command[0]);
}

/* Runs two commands that talk to each other. Returns zero if both succeed. */
static int join(char **first, char **second) {
  int to_first[2], to_second[2];
  check(!pipe2(to_first, O_CLOEXEC) && !pipe2(to_second, O_CLOEXEC), "pipe");
  pid_t first_child = start(first, to_first[0], to_second[1]);
  pid_t second_child = start(second, to_second[0], to_first[1]);
  for (int end = 0; end < 2; end++) {
    close(to_first[end]);
    close(to_second[end]);
  }
  return finish(first_child, first[0]) | finish(second_child, second[0]);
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
  if (strcmp(mode, "join") == 0) {
    check(argc >= 4, "usage");
    return join((char *[]){argv[2], NULL}, argv + 3);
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
