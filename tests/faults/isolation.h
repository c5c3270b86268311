#pragma once

// Runs many cases in a child process, so that a crash or a hang is reported with its case, and the
// cases after it still run.

#include <criterion/criterion.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <functional>
#include <new>
#include <string>
#include <utility>

namespace test {

class Cases {
 public:
  // `body` must enter the same cases each time. One that takes more than `seconds` of CPU time,
  // which a busy machine does not stretch, has hung.
  static void run(int seconds, const std::function<void(Cases&)>& body) {
    void* shared =
        mmap(nullptr, sizeof(Cases), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Cases& cases = *new (shared) Cases(seconds);
    for (int deaths = 0; deaths < kMostDeaths; ++deaths) {
      cases.done_ = std::exchange(cases.entered_, 0);
      const pid_t child = fork();
      if (child == 0) cases.run_here(body);
      int status = 0;
      cr_assert_eq(waitpid(child, &status, 0), child);
      if (status == 0) break;
      cases.expect(false,
                   WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? "it hung" : "it crashed");
    }
    cr_assert(cases.entered_ > 0 && cases.problems_ == 0, "%d problems in %ld cases",
              cases.problems_, cases.entered_);
    cr_log_info("%ld cases", cases.entered_);
  }

  // Whether the case has yet to run.
  bool enter(const std::string& label) {
    if (entered_++ < done_) return false;
    relabel(label);
    const itimerval limit{.it_value = {.tv_sec = seconds_}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    return true;
  }

  void relabel(const std::string& label) {
    label_[label.copy(label_.data(), label_.size() - 1)] = '\0';
  }

  bool expect(bool holds, const char* otherwise, const std::string& detail = "") {
    if (holds) return true;
    ++problems_;
    std::fprintf(stderr, "%s: %s %s\n", label_.data(), otherwise, detail.c_str());
    return false;
  }

 private:
  // Enough to see a pattern, without waiting for a thousand hangs.
  static constexpr int kMostDeaths = 30;

  explicit Cases(int seconds) : seconds_(seconds) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): an exception is a crash, and is reported as one
  [[noreturn]] void run_here(const std::function<void(Cases&)>& body) noexcept {
    body(*this);
    _exit(0);
  }

  int seconds_;
  int problems_ = 0;
  int64_t entered_ = 0;
  int64_t done_ = 0;
  std::array<char, 512> label_{};
};

}  // namespace test
