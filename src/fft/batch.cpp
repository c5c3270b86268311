#include "fft/batch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <type_traits>

#include "base/range_watch.h"
#include "fft/long_plan.h"
#include "fft/strip_transform.h"
#include "iter/batch.h"
#include "runtime/scratch.h"
#include "runtime/table.h"

namespace tensor::fft {
namespace {

// Below this many points, a signal is too short to fill strips of its own.
constexpr int64_t kShortestLong = 64;

// Rows gain much from being transformed across the batch while a strip stays in the nearer caches.
// Longer ones gain a little, if they fill enough strips to keep the lanes and some threads busy.
constexpr int64_t kLongestCachedStrip = 1024;
constexpr int64_t kLongestStrip = 16384;
constexpr int64_t kEnoughStrips = 4;

// A complex row that one butterfly turns into whole strips is faster alone, once it has this many
// vectors to hide the cost of its calls. A real one has more calls, and needs twice as many.
constexpr int64_t kFewestVectorsAlone = 32;

// Reading the CPU's flags waits for all its arithmetic, so short signals share a watch.
constexpr int64_t kPointsPerWatch = 2048;

// For each byte of a signal and each doubling of its length.
constexpr double kNanosecondsPerByteAndLevel = 0.012;

template <class Plan>
class Cached {
  static_assert(std::is_trivially_destructible_v<Plan>);

 public:
  Cached(Context& context, const Job& job) : table_(context.heap(), key_of(context.isa(), job)) {
    if (table_.empty()) build(context, job);
  }

  const Plan& operator*() const { return *reinterpret_cast<const Plan*>(table_.data()); }

 private:
  [[gnu::noinline]] void build(Context& context, const Job& job) {
    const Unreported planning(context);
    TableWriter measure(context, job.precision, nullptr);
    measure.reserve(sizeof(Plan));
    const Plan outline(measure, job.problem);
    table_.fill(measure.bytes(), [&](std::byte* block) {
      TableWriter writer(context, job.precision, block);
      writer.reserve(sizeof(Plan));
      new (block) Plan(writer, job.problem);
    });
  }

  static uint64_t key_of(Isa isa, const Job& job) {
    return job.problem.length << 8 | static_cast<int>(job.problem.mapping) << 4 |
           static_cast<int>(isa) << 2 | int{job.precision == DType::float64} << 1 |
           int{std::is_same_v<Plan, LongPlan>};
  }

  Table table_;
};

// A job's signals: a line of evenly spaced ones at each position of some outer loops.
struct Lines {
  Lines(const Job& job, const View& x, const View& result, int64_t lanes);

  Batch outer;
  Loop line;
  View source;  // these two start where the loops do
  View target;
  Signals from;
  Signals to;
};

Lines::Lines(const Job& job, const View& x, const View& result, int64_t lanes)
    : outer({}), source(x), target(result) {
  LoopPlan& loops = outer.loops() = LoopPlan(result.shape, ~AxisSet().set(job.axis));
  loops.simplify(result, x);
  source.data += loops.origin(x);
  target.data += loops.origin(result);
  // The innermost loop that fills a strip, or else the longest.
  const auto filled = [&](const Loop& loop) { return std::min(loop.length, lanes); };
  line = loops.take(std::ranges::max_element(loops, {}, filled) - loops.begin());
  const auto signals_of = [&](const View& view) {
    const int64_t samples = view.shape[job.axis];
    const int64_t stride = samples > 1 ? view.strides[job.axis] : 1;
    return Signals{view.dtype, samples, stride * view.element_size(), line.step(view)};
  };
  from = signals_of(x);
  to = signals_of(result);
}

double nanoseconds_for(const Job& job, int64_t signals) {
  const int64_t points = job.problem.points();
  return kNanosecondsPerByteAndLevel * signals * points * 2 * size_of(job.precision) *
         (std::bit_width(static_cast<uint64_t>(points)) + 2);
}

bool is_faster_alone(const Problem& problem, int64_t lanes) {
  const int64_t points = problem.points();
  return points >= kFewestVectorsAlone * lanes * (problem.is_paired() ? 2 : 1) &&
         points % std::max<int64_t>(lanes, 4) == 0 && !radices_of(points).empty();
}

bool suits_strips(const Job& job, const Lines& lines, int64_t lanes) {
  const int64_t points = job.problem.points();
  if (lines.line.length == 1) return false;
  if (points < kShortestLong) return true;
  // A column taken alone would use a sliver of each cache line that it fetched.
  if (lines.from.are_columns() || lines.to.are_columns()) return 2 * lines.line.length >= lanes;
  if (is_faster_alone(job.problem, lanes)) return false;
  if (points <= kLongestCachedStrip)
    return 3 * lines.line.length >= 2 * round_up(lines.line.length, lanes);
  return points <= kLongestStrip && lines.line.length >= kEnoughStrips * lanes;
}

void transform_in_strips(Context& context, const Job& job, Lines& lines) {
  const Cached<StripPlan> plan(context, job);
  const StripTransform transform(context.isa(), *plan, lines.from, lines.to, lines.line.length,
                                 StripTransform::Role::whole);
  const double nanoseconds = nanoseconds_for(job, lines.outer.items() * lines.line.length);
  lines.outer.cut(transform.panels());
  BatchDriver(context, lines.outer, {nanoseconds, static_cast<size_t>(transform.scratch_bytes())})
      .run([&](const BatchItem& panel, const Team& team) {
        transform.run(panel.start(lines.source), panel.start(lines.target), panel.part(), job.sense,
                      team.scratch);
      });
}

// Transforms one signal at a time, through contiguous copies where it needs them.
class SignalTransform {
 public:
  SignalTransform(Isa isa, const Job& job, const LongPlan& plan, const Lines& lines)
      : transform_(plan),
        lines_(lines),
        sense_(job.sense),
        input_dtype_(job.input_dtype()),
        output_dtype_(job.output_dtype()),
        read_(isa, lines.from.dtype, input_dtype_),
        write_(isa, output_dtype_, lines.to.dtype) {
    const int64_t inputs = job.problem.inputs();
    if (!write_.only_copies() || !lines.to.are_rows()) {
      output_bytes_ = round_up(lines.to.samples * size_of(output_dtype_), kCacheLine);
    }
    if (!read_.only_copies() || !lines.from.are_rows() || lines.from.samples < inputs ||
        (lines.source.data == lines.target.data && output_bytes_ == 0)) {
      input_bytes_ = round_up(inputs * size_of(input_dtype_), kCacheLine);
    }
  }

  int64_t scratch_bytes() const { return round_up(transform_.scratch_bytes(), kCacheLine); }
  int64_t buffer_bytes() const {
    return input_bytes_ + output_bytes_ + round_up(transform_.spare_bytes(), kCacheLine);
  }

  // Unless it is `careful`, the caller must do it again so if it left the range.
  void run(const Team& team, std::byte* from, std::byte* to, std::byte* buffers,
           bool careful) const {
    std::byte* input = input_bytes_ != 0 ? buffers : from;
    std::byte* output = output_bytes_ != 0 ? buffers + input_bytes_ : to;
    if (input_bytes_ != 0) {
      const int64_t size = size_of(input_dtype_);
      const int64_t samples = lines_.from.samples;
      move_signal(team, read_, {from, 0, lines_.from.sample_step}, {input, 0, size}, samples);
      std::memset(input + samples * size, 0, input_bytes_ - samples * size);
    }
    std::byte* spare = buffers + input_bytes_ + output_bytes_;
    if (careful) {
      transform_.run(team, input, output, sense_, spare);
    } else {
      transform_.run_unwatched(team, input, output, sense_, spare);
    }
    if (output_bytes_ != 0) {
      move_signal(team, write_, {output, 0, size_of(output_dtype_)}, {to, 0, lines_.to.sample_step},
                  lines_.to.samples);
    }
  }

 private:
  LongTransform transform_;
  const Lines& lines_;
  Sense sense_;
  DType input_dtype_;
  DType output_dtype_;
  Mover read_;
  Mover write_;
  int64_t input_bytes_ = 0;
  int64_t output_bytes_ = 0;
};

// How many workers one signal is worth.
int workers_within(const Context& context, const Job& job, const LongPlan& plan) {
  if (!plan.can_be_shared()) return 1;
  return context.split(job.problem.length, nanoseconds_for(job, 1) / 2).workers;
}

void transform_one_by_one(Context& context, const Job& job, Lines& lines) {
  const Cached<LongPlan> plan(context, job);
  const SignalTransform transform(context.isa(), job, *plan, lines);
  lines.outer.loops().insert(0, lines.line);
  const int64_t signals = lines.outer.items();
  // Workers take whole signals if that keeps them about as busy as sharing each would.
  const int across = context.split(signals, nanoseconds_for(job, signals)).workers;
  const int within = workers_within(context, job, *plan);
  const bool shares = 4 * signals < 3 * within * ceil_divide(signals, across);
  const int teams = shares ? 1 : across;
  const int workers = shares ? within : 1;
  const int64_t share = transform.scratch_bytes();
  const Scratch scratch(context.heap(), workers * share + transform.buffer_bytes(), teams);
  const int64_t watched = lines.source.data == lines.target.data
                              ? 1
                              : ceil_divide(kPointsPerWatch, job.problem.points());
  context.parallel_for({signals, teams}, [&](Range items, int index) {
    const Team team{context, workers, scratch.of(index), static_cast<size_t>(share)};
    const auto run = [&](int64_t first, int64_t end, bool careful) {
      for (BatchItem signal(lines.outer, first); signal.number() < end; signal.advance()) {
        transform.run(team, signal.start(lines.source), signal.start(lines.target),
                      team.scratch + workers * share, careful);
      }
    };
    if (watched == 1) return run(items.begin, items.end, true);
    for (int64_t first = items.begin; first < items.end; first += watched) {
      const int64_t end = std::min(first + watched, items.end);
      const RangeWatch watch;
      run(first, end, false);
      if (watch.tripped()) run(first, end, true);
    }
  });
}

}  // namespace

void transform_plain_signal(Context& context, const Job& job, std::byte* from, std::byte* to) {
  const Cached<LongPlan> plan(context, job);
  const LongTransform transform(*plan);
  const int workers = workers_within(context, job, *plan);
  const int64_t share = round_up(transform.scratch_bytes(), kCacheLine);
  const Scratch scratch(context.heap(), workers * share + transform.spare_bytes());
  context.parallel_for({1, 1}, [&](Range /*items*/, int /*worker*/) {
    transform.run({context, workers, scratch.of(), static_cast<size_t>(share)}, from, to, job.sense,
                  scratch.of() + workers * share);
  });
}

void transform_all(Context& context, const Job& job, const View& x, const View& result) {
  const int64_t lanes = kernels::fft::row_kernels(context.isa(), job.precision).lanes;
  Lines lines(job, x, result, lanes);
  if (suits_strips(job, lines, lanes)) {
    transform_in_strips(context, job, lines);
  } else {
    transform_one_by_one(context, job, lines);
  }
}

}  // namespace tensor::fft
