// Hosts with floating-point modes, locales and stacks of their own.

#include <algorithm>
#include <clocale>
#include <cstdio>

#include "host.h"

using namespace test;

TestSuite(settings, HOST_SUITE);

namespace {

struct FloatMode {
  uint32_t sse;
  uint16_t x87;

  static FloatMode present() {
    constexpr uint32_t kStatusFlags = 0x3F;
    FloatMode mode{__builtin_ia32_stmxcsr() & ~kStatusFlags, 0};
    asm volatile("fnstcw %0" : "=m"(mode.x87));
    return mode;
  }
  void set() const {
    __builtin_ia32_ldmxcsr(sse);
    asm volatile("fnclex; fldcw %0" : : "m"(x87));
  }
  bool operator==(const FloatMode&) const = default;
};

// Workers start while the host's mode is set.
void expect_to_be_set_aside(FloatMode mode) {
  const Results usual = run_all(api(), nullptr, THREADED);
  const FloatMode before = FloatMode::present();
  mode.set();
  const FloatMode wanted = FloatMode::present();
  const Results results = run_all(api(), context_with(api(), {.threads = 3}), THREADED);
  asm volatile("fwait");  // an exception that was left pending would be raised here
  const FloatMode after = FloatMode::present();
  before.set();
  cr_expect(after == wanted, "%x and %x", after.sse, after.x87);
  expect_same(results, usual);
}

constexpr size_t kPainted = size_t{256} << 10;
constexpr unsigned char kPaint = 0xA5;
const volatile unsigned char* volatile painted = nullptr;

[[gnu::noinline]] void paint_the_stack() {
  std::array<volatile unsigned char, kPainted> stack;
  for (volatile unsigned char& byte : stack) byte = kPaint;
  painted = stack.data();
}

}  // namespace

Test(settings, unmasked_traps_never_fire) { expect_to_be_set_aside({0x0000, 0x0340}); }
Test(settings, flush_to_zero_changes_no_result) { expect_to_be_set_aside({0x9FC0, 0x027F}); }
Test(settings, rounding_upward_changes_no_result) { expect_to_be_set_aside({0x5F80, 0x0A7F}); }
Test(settings, the_x87s_precision_changes_no_result) { expect_to_be_set_aside({0x1F80, 0x007F}); }

Test(settings, a_locale_with_a_decimal_comma_changes_no_result) {
  const Results usual = run_all(api(), nullptr, SMALL);
  cr_assert_not_null(std::setlocale(LC_ALL, "Turkish"));
  SetThreadUILanguage(MAKELANGID(LANG_TURKISH, SUBLANG_DEFAULT));
  cr_assert_str_eq(std::localeconv()->decimal_point, ",");
  expect_same(run_all(api(), nullptr, SMALL), usual);
  cr_expect_str_eq(std::localeconv()->decimal_point, ",");
}

// Wine makes every stack at least 1 MB, so this measures how much paint the calls wear off.
Test(settings, calls_use_under_64_kilobytes_of_stack) {
  const tsr_api& tsr = api();
  for (const int64_t side : {SMALL, LARGE}) {
    Operands operands;
    operands_create(&operands, &tsr, nullptr, side);
    for (const Family& family : FAMILIES) {
      paint_the_stack();
      const Outcome outcome = run_family(&family, &operands, nullptr, nullptr);
      size_t used = kPainted;
      while (painted[kPainted - used] == kPaint) --used;
      cr_expect_eq(outcome.status, TSR_OK, "%s", outcome.message);
      cr_expect_leq(used, size_t{64} << 10, "%s: %zu bytes", family.name, used);
    }
    operands_release(&operands);
  }
}
