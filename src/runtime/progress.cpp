#include "runtime/progress.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"
#include "base/range_watch.h"
#include "platform/platform.h"

namespace tensor {
namespace {

// Often enough to feel immediate, and seldom enough for a host to repaint at every report.
constexpr int64_t kNanosecondsBetweenReports = 10'000'000;

}  // namespace

Progress::Progress(tsr_progress report, void* state)
    : report_(report),
      state_(state),
      caller_(platform::this_thread()),
      next_report_(nanoseconds_now() + kNanosecondsBetweenReports) {}

bool Progress::on_calling_thread() const { return platform::this_thread() == caller_; }

void Progress::note(double fraction) {
  if (on_calling_thread() && span_.width > 0) noted_ = span_.begin + span_.width * fraction;
}

void Progress::poll() {
  if (!cancelled_ && on_calling_thread() && nanoseconds_now() >= next_report_) {
    reported_ = std::clamp(noted_, reported_, 1.0);
    const platform::CancellationHeld held;
    const RangeWatch kept;  // the host may clear flags that the call is watching
    cancelled_ = report_(state_, reported_) != 0;
    next_report_ = nanoseconds_now() + kNanosecondsBetweenReports;
  }
  if (cancelled_) fail(TSR_CANCELLED, "the context's progress function cancelled the call");
}

Progress::Span Progress::enter(double from, double to) {
  if (!on_calling_thread()) return {};
  if (from > 0) note(from);
  return std::exchange(span_, {span_.begin + span_.width * from, span_.width * (to - from)});
}

void Progress::leave(Span outer) {
  if (on_calling_thread()) span_ = outer;
}

int64_t Progress::nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace tensor
