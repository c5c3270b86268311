#include "faults/isolation.h"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <new>
#include <utility>

namespace test {
namespace {

// Enough to see a pattern, without waiting for a thousand hangs.
constexpr int kMostDeaths = 30;

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a crash, and is reported as one
[[noreturn]] void run_and_exit(const Cases::Body& body, Cases& cases) noexcept {
  body(cases);
  _exit(0);
}

}  // namespace

void Cases::watch(const Body& body) {
  void* shared =
      mmap(nullptr, sizeof(Cases), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  Cases& cases = *new (shared) Cases(*this);
  for (int deaths = 0; deaths < kMostDeaths; ++deaths) {
    cases.done_ = std::exchange(cases.entered_, 0);
    const pid_t child = fork();
    if (child == 0) run_and_exit(body, cases);
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    if (status == 0) break;
    cases.expect(false,
                 WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? "it hung" : "it crashed");
  }
  *this = cases;
}

void Cases::restart_clock(int seconds) {
  const itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

}  // namespace test
