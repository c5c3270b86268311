#pragma once

// Runs many cases so that a crash or a hang is reported with its case. Where there is fork, the
// cases after it still run.

#include <criterion/criterion.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>

namespace test {

class Cases {
 public:
  using Body = std::function<void(Cases&)>;

  // `body` must enter the same cases each time. One that takes more than `seconds` of CPU time,
  // which a busy machine does not stretch, has hung.
  static void run(int seconds, const Body& body) {
    Cases cases(seconds);
    cases.watch(body);
    cr_assert(cases.entered_ > 0 && cases.problems_ == 0, "%d problems in %jd cases",
              cases.problems_, cases.entered_);
    cr_log_info("%jd cases", cases.entered_);
  }

  // Whether the case has yet to run.
  bool enter(const std::string& label) {
    if (entered_++ < done_) return false;
    relabel(label);
    restart_clock(seconds_);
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
  explicit Cases(int seconds) : seconds_(seconds) {}

  // The subfolders implement these.
  void watch(const Body& body);
  static void restart_clock(int seconds);

  int seconds_;
  int problems_ = 0;
  int64_t entered_ = 0;
  int64_t done_ = 0;
  std::array<char, 512> label_{};
};

}  // namespace test
