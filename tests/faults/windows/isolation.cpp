#include "faults/isolation.h"

#include <windows.h>

#include <atomic>
#include <csignal>
#include <utility>

namespace test {
namespace {

Cases* watched = nullptr;

// The seconds of CPU time that the case has left.
std::atomic<double> allowance = 0;

double cpu_seconds() {
  FILETIME unused;
  FILETIME kernel;
  FILETIME user;
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  const auto ticks = [](FILETIME time) {
    return time.dwHighDateTime * 0x1p32 + time.dwLowDateTime;
  };
  return (ticks(kernel) + ticks(user)) * 1e-7;
}

[[noreturn]] void end_test(const char* cause) {
  watched->expect(false, cause);
  cr_assert_fail();
}

DWORD WINAPI look_for_hangs(HANDLE finished) {
  for (double last = cpu_seconds(); WaitForSingleObject(finished, 100) == WAIT_TIMEOUT;) {
    const double now = cpu_seconds();
    allowance -= now - std::exchange(last, now);
    if (allowance < 0) end_test("it hung");
  }
  return 0;
}

}  // namespace

void Cases::watch(const Body& body) {
  watched = this;
  restart_clock(seconds_);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { end_test("it crashed"); });
  std::signal(SIGABRT, [](int) { end_test("it aborted"); });
  HANDLE finished = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  HANDLE watchdog = CreateThread(nullptr, 0, look_for_hangs, finished, 0, nullptr);
  cr_assert_not_null(watchdog);
  body(*this);
  SetEvent(finished);
  WaitForSingleObject(watchdog, INFINITE);
  CloseHandle(watchdog);
  CloseHandle(finished);
}

void Cases::restart_clock(int seconds) { allowance = seconds; }

}  // namespace test
