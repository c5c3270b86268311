#pragma once

#include <criterion/criterion.h>

#include <cstdlib>
#include <initializer_list>
#include <string>
#include <tensor.hpp>
#include <vector>

// The status that a statement throws, or Status::ok.
#define STATUS_OF(...) status_of([&] { static_cast<void>(__VA_ARGS__); })

#define EXPECT_REFUSED(status, ...) cr_expect(STATUS_OF(__VA_ARGS__) == tsr::Status::status)

// Holds a tensor to its dtype and to how it prints, with each run of blanks as one space.
#define EXPECT_SHOWS(x, text)                                              \
  do {                                                                     \
    const std::string got = shown(x);                                      \
    cr_expect(got == (text), "%s is %s, not %s", #x, got.c_str(), (text)); \
  } while (false)

template <class Call>
tsr::Status status_of(const Call& call) {
  try {
    call();
    return tsr::Status::ok;
  } catch (const tsr::Error& error) {
    return error.status();
  }
}

inline std::string shown(const tsr::Tensor& x) {
  std::string text = std::string(tsr::dtype_name(x.dtype())) + " ";
  for (const char letter : tsr::to_string(x, {}, static_cast<tsr_context*>(nullptr))) {
    const bool is_blank = letter == ' ' || letter == '\n';
    if (!is_blank || (text.back() != ' ' && text.back() != '[')) text += is_blank ? ' ' : letter;
  }
  return text;
}

// A host's memory, for one thread, that can fail and that fails the test on a leak.
class Counting : public tsr::Allocator {
 public:
  ~Counting() override { cr_expect(live == 0, "%d blocks leaked", live); }

  void* allocate(size_t bytes) override {
    if (allocations++ == failing) throw std::bad_alloc();
    ++live;
    return std::malloc(bytes);
  }

  void deallocate(void* block, size_t) noexcept override {
    --live;
    std::free(block);
  }

  tsr::Context context() {
    return tsr::Context({.backend = tsr::Backend::built_in, .allocator = this});
  }

  int allocations = 0;
  int live = 0;
  int failing = -1;
};
