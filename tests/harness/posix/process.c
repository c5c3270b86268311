#include "apart.h"

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* It forks and does not exec, so that an emulator stays in charge. */
Ending run_apart(const char* name, double seconds) {
  const pid_t child = fork();
  if (child < 0) give_up("cannot start a process");
  if (child == 0) run_here(name);

  const struct timespec millisecond = {.tv_nsec = 1000000};
  bool timed_out = false;
  int status = 0;
  pid_t ended = 0;
  for (int naps = 0; (ended = waitpid(child, &status, seconds > 0 ? WNOHANG : 0)) == 0; ++naps) {
    timed_out = naps > 1000 * seconds;
    if (timed_out) kill(child, SIGKILL);
    nanosleep(&millisecond, NULL);
  }
  if (ended != child) give_up("cannot wait for a process");
  return (Ending){timed_out, WIFEXITED(status) ? WEXITSTATUS(status) : 256 + WTERMSIG(status)};
}
