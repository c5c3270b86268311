// The four loops that make a kernel of a functor.
#if defined(TENSOR_KERNELS_ELEMENTWISE_LOOPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_ELEMENTWISE_LOOPS_INL_H
#undef TENSOR_KERNELS_ELEMENTWISE_LOOPS_INL_H
#else
#define TENSOR_KERNELS_ELEMENTWISE_LOOPS_INL_H
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/arithmetic.h"
#include "kernels/elementwise/families.h"
#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

constexpr bool is_single(unsigned singles, size_t input) { return (singles >> input & 1U) != 0; }

// What map_short needs to know of a kernel. It fits in a register.
struct Signature {
  uint8_t inputs;
  uint8_t singles;
  uint8_t input_size;
  uint8_t result_size;
  uint8_t lanes;
};

// Runs a kernel on less than one vector, through buffers.
HWY_NOINLINE inline void map_short(MapKernel kernel, Signature signature,
                                   const std::byte* const* inputs, std::byte* result,
                                   int64_t count) {
  using Bytes = Simd<uint8_t>;
  using Words = Simd<uint32_t>;
  constexpr int64_t kVector = Words::kLanes * sizeof(uint32_t);
  // As floats these bytes are near 1, so that the idle lanes take no slow path.
  const auto ordinary = Words::broadcast(0x3FF03FF0);
  // A complex operand is two vectors.
  using Buffer = std::array<uint8_t, std::max(2 * kVector, kLargestElement)>;
  alignas(kVector) std::array<Buffer, kMaxMapInputs> padded;
  alignas(kVector) Buffer answers;

  if (count == 0) return;
  std::array<const std::byte*, kMaxMapInputs> sources{};
  for (size_t i = 0; i < signature.inputs; ++i) {
    sources[i] = inputs[i];
    if (is_single(signature.singles, i)) continue;
    sources[i] = reinterpret_cast<const std::byte*>(padded[i].data());
    const auto* from = reinterpret_cast<const uint8_t*>(inputs[i]);
    const int64_t bytes = count * signature.input_size;
    for (int64_t at = 0; at < 2 * kVector; at += kVector) {
#if HWY_TARGET == HWY_AVX3
      const auto given = hn::FirstN(Bytes::d, std::clamp<int64_t>(bytes - at, 0, kVector));
      Bytes::store(choose(given, hn::MaskedLoad(given, Bytes::d, from + at),
                          hn::BitCast(Bytes::d, ordinary)),
                   &padded[i][at]);
#else
      Words::store(ordinary, reinterpret_cast<uint32_t*>(&padded[i][at]));
#endif
    }
    if (!kHasMasks) std::memcpy(padded[i].data(), from, bytes);
  }
  kernel(sources.data(), reinterpret_cast<std::byte*>(answers.data()), signature.lanes);
  const int64_t bytes = count * signature.result_size;
  if (kHasMasks && bytes <= kVector) {
    Bytes::store_first(Bytes::load(answers.data()), reinterpret_cast<uint8_t*>(result), bytes);
  } else {
    std::memcpy(result, answers.data(), bytes);
  }
}

// An input that is an array, or one value held in a register.
template <class T, bool kSingle>
class Source {
 public:
  HWY_INLINE explicit Source(const std::byte* start) : start_(reinterpret_cast<const T*>(start)) {}
  HWY_INLINE auto at(int64_t index) const { return Simd<T>::load(start_ + index); }
  HWY_INLINE auto first(int64_t count) const { return Simd<T>::load_first(start_, count); }

 private:
  const T* start_;
};

template <class T>
class Source<T, true> {
 public:
  HWY_INLINE explicit Source(const std::byte* start)
      : value_(Simd<T>::broadcast(*reinterpret_cast<const T*>(start))) {}
  HWY_INLINE auto at(int64_t /*index*/) const { return value_; }
  HWY_INLINE auto first(int64_t /*count*/) const { return value_; }

 private:
  typename Simd<T>::Vector value_;
};

// With kPrefetchesResult, runs longer than this ask for their result's lines this far in advance.
inline constexpr int64_t kResultLeadBytes = 2048;

// For at least one vector. The first and last are computed before their neighbours are stored, so
// they may overlap them even in place. That leaves a loop with aligned stores and no remainder.
template <class Op, class T, class Answer, class... Sources>
HWY_INLINE void stream_vectors(Answer* result, int64_t count, const Sources... sources) {
  constexpr int64_t kLanes = Simd<T>::kLanes;
  const Simd<T> s;
  if constexpr (kLanes == 1) {
    for (int64_t i = 0; i < count; ++i)
      Simd<Answer>::store(Op::apply(s, sources.at(i)...), result + i);
  } else {
    constexpr int64_t kSize = sizeof(Answer);
    const int64_t last = count - kLanes;
    auto pending = Op::apply(s, sources.at(0)...);
    Answer* place = result;
    int64_t i = kLanes - static_cast<int64_t>(reinterpret_cast<uintptr_t>(result) / kSize % kLanes);
    if (!kIsComplex<T> && (!kPrefetchesResult || count * kSize > kResultLeadBytes)) {
      for (; i + 2 * kLanes <= last; i += 2 * kLanes) {
        for (int64_t at = 0; kPrefetchesResult && at < 2 * kLanes * kSize; at += kCacheLine)
          __builtin_prefetch(reinterpret_cast<std::byte*>(result + i) + kResultLeadBytes + at);
        const auto low = Op::apply(s, sources.at(i)...);
        const auto high = Op::apply(s, sources.at(i + kLanes)...);
        // Stores lag, or loads would wait on a result that lies just past an input within a page.
        Simd<Answer>::store(pending, place);
        Simd<Answer>::store(low, result + i);
        pending = high;
        place = result + i + kLanes;
      }
    }
    // No sooner: a load far ahead of the rest upsets the prefetcher.
    const auto last_answers = Op::apply(s, sources.at(last)...);
    // A loop of one vector runs at half speed if its code happens to straddle a cache line.
#pragma GCC unroll 2
    for (; i < last; i += kLanes) Simd<Answer>::store(Op::apply(s, sources.at(i)...), result + i);
    Simd<Answer>::store(pending, place);
    Simd<Answer>::store(last_answers, result + last);
  }
}

template <class Op, class T, unsigned kSingles, size_t... kInput>
HWY_NOINLINE void streamed(const std::byte* const* inputs, std::byte* result, int64_t count) {
  using Answer = typename Op::template Answer<T>;
  constexpr int64_t kLanes = Simd<T>::kLanes;
  if constexpr (Simd<T>::kMasks) {
    if (count < kLanes) {
      return Simd<Answer>::store_first(
          Op::apply(Simd<T>(),
                    Source<T, is_single(kSingles, kInput)>(inputs[kInput]).first(count)...),
          reinterpret_cast<Answer*>(result), count);
    }
  } else if (kLanes > 1 && count < kLanes) {
    return map_short(streamed<Op, T, kSingles, kInput...>,
                     {sizeof...(kInput), kSingles, sizeof(T), sizeof(Answer), kLanes}, inputs,
                     result, count);
  }
  stream_vectors<Op, T>(reinterpret_cast<Answer*>(result), count,
                        Source<T, is_single(kSingles, kInput)>(inputs[kInput])...);
}

// An input that turns out at run time to be an array or one value, so that one loop serves both.
template <class T>
class EitherSource {
 public:
  HWY_INLINE EitherSource(const std::byte* start, bool single)
      : start_(reinterpret_cast<const T*>(start)), mask_(single ? 0 : -1) {
    if (!single) return;
    Simd<T>::store(Simd<T>::broadcast(*start_), copies_.data());
    start_ = copies_.data();
  }
  EitherSource(const EitherSource&) = delete;
  EitherSource& operator=(const EitherSource&) = delete;

  HWY_INLINE auto at(int64_t index) const { return Simd<T>::load(start_ + (index & mask_)); }

 private:
  const T* start_;
  int64_t mask_;
  std::array<T, Simd<T>::kLanes> copies_;
};

template <class Op, class T, class Answer, class... Sources>
HWY_INLINE void compute_vectors(Answer* result, int64_t count, const Sources&... sources) {
  for (int64_t i = 0; i < count; i += Simd<T>::kLanes) {
    Simd<Answer>::store(Op::apply(Simd<T>(), sources.at(i)...), result + i);
  }
}

// For a whole number of vectors.
template <class Op, class T, size_t... kInput>
HWY_NOINLINE void compute_whole(const std::byte* const* inputs, std::byte* result, int64_t count,
                                unsigned singles) {
  auto* answers = reinterpret_cast<typename Op::template Answer<T>*>(result);
  if constexpr (sizeof...(kInput) == 1) {
    compute_vectors<Op, T>(answers, count, Source<T, false>(inputs[0]));
  } else {
    compute_vectors<Op, T>(answers, count,
                           EitherSource<T>(inputs[kInput], is_single(singles, kInput))...);
  }
}

template <class Op, class T, unsigned kSingles, size_t... kInput>
HWY_NOINLINE void computed(const std::byte* const* inputs, std::byte* result, int64_t count) {
  constexpr int64_t kLanes = Simd<T>::kLanes;
  constexpr size_t kAnswerSize = sizeof(typename Op::template Answer<T>);
  const int64_t whole = count / kLanes * kLanes;
  if (whole == count) return compute_whole<Op, T, kInput...>(inputs, result, count, kSingles);
  if (whole == 0) {
    return map_short(computed<Op, T, kSingles, kInput...>,
                     {sizeof...(kInput), kSingles, sizeof(T), kAnswerSize, kLanes}, inputs, result,
                     count);
  }
  // The last vector overlaps the one before, so it is computed first: an input may be the result.
  const int64_t last = count - kLanes;
  const std::array ends{inputs[kInput] + (is_single(kSingles, kInput) ? 0 : last * sizeof(T))...};
  std::array<typename Op::template Answer<T>, kLanes> answers;
  auto* held = reinterpret_cast<std::byte*>(answers.data());
  compute_whole<Op, T, kInput...>(ends.data(), held, kLanes, kSingles);
  compute_whole<Op, T, kInput...>(inputs, result, whole, kSingles);
  std::memcpy(result + last * kAnswerSize, held, sizeof(answers));
}

// A plain input: an array, or one value that no store can change.
template <class T, bool kSingle>
class Elements {
 public:
  HWY_INLINE explicit Elements(const std::byte* start)
      : start_(reinterpret_cast<const T*>(start)), first_(kSingle ? *start_ : T{}) {}
  HWY_INLINE T at(int64_t index) const { return kSingle ? first_ : start_[index]; }

 private:
  const T* start_;
  T first_;
};

template <class Op, class... Sources>
HWY_INLINE void compile_elements(std::byte* result, int64_t count, const Sources... sources) {
  auto* answers = reinterpret_cast<decltype(Op::element(sources.at(0)...))*>(result);
  // Working in place is no hazard, since each element is read before it is written.
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) answers[i] = Op::element(sources.at(i)...);
}

// Input 0 is of type First, and the others of type T.
template <class Op, class First, class T, unsigned kSingles, size_t... kInput>
HWY_NOINLINE void compiled(const std::byte* const* inputs, std::byte* result, int64_t count) {
  compile_elements<Op>(
      result, count,
      Elements<std::conditional_t<kInput == 0, First, T>, is_single(kSingles, kInput)>(
          inputs[kInput])...);
}

template <class Op, class First, class T, size_t... kInput>
HWY_NOINLINE void map_one_by_one(const std::byte* const* inputs, std::byte* result, int64_t count,
                                 unsigned singles) {
  for (int64_t i = 0; i < count; ++i) {
    auto answer = Op::element(reinterpret_cast<const std::conditional_t<kInput == 0, First, T>*>(
        inputs[kInput])[is_single(singles, kInput) ? 0 : i]...);
    reinterpret_cast<decltype(answer)*>(result)[i] = answer;
  }
}

template <class Op, class First, class T, unsigned kSingles, size_t... kInput>
void shared(const std::byte* const* inputs, std::byte* result, int64_t count) {
  map_one_by_one<Op, First, T, kInput...>(inputs, result, count, kSingles);
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
