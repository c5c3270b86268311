#pragma once

// From random words to values. docs/formats/random-streams.md defines each mapping, for good.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Box-Muller pairs each value in the first half of a group with one in the second, so that vectors
// of any width need no shuffles. Kernels may touch their arrays up to the end of the last group.
inline constexpr size_t kRandomGroup = 32;

// Values are made this many at a time, so that each pass over them stays in the first-level cache.
inline constexpr size_t kRandomTile = 512;

// The random word that is as wide as T.
template <class T>
using WordOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

// Just above the largest standard variates that a word can give.
template <class T>
inline constexpr T kExponentialReach = sizeof(T) == 4 ? 22.9 : 45.1;
template <class T>
inline constexpr T kNormalReach = sizeof(T) == 4 ? 6.77 : 9.5;

// Takes a standard variate x to origin + scale * x.
template <class T>
struct Affine {
  T origin;
  T scale;
};

template <class T>
struct UniformPlan {
  Affine<T> map;
  T factor;  // 2 if `map` is halved because the width of the range overflows, else 1
  T last;
};

enum class Proposal : uint8_t { normal, uniform, exponential };

// A proposal x is kept if it lies in [least, most] and, unless it is normal, with probability
// exp(-(constant + x * (linear + x * quadratic))).
template <class T>
struct TruncatedPlan {
  Proposal proposal;
  T least;
  T most;
  T constant;
  T linear;
  T quadratic;
  Affine<T> map;
  T first;  // values are clamped to [first, last], which rounding could take them out of
  T last;
};

// A kernel that rejects sets bit i % 64 of rejected[i / 64], which starts clear, for value i.
template <class T>
struct FloatKernels {
  // These three replace words by values. A normal's `count` is whole groups, up to kRandomTile.
  void (*normal)(const Affine<T>& map, T* values, size_t count);
  void (*uniform)(const UniformPlan<T>& plan, T* values, size_t count);
  void (*exponential)(const Affine<T>& map, T* values, size_t count);

  // Takes two words for each value.
  void (*truncated)(const TruncatedPlan<T>& plan, const WordOf<T>* words, size_t count, T* values,
                    uint64_t* rejected);
};

template <class T>
FloatKernels<T> float_kernels(Isa isa);

// Lemire's method: the high half of word * choices is an offset into the range, and is rejected if
// the low half is below `threshold`.
template <class Word>
struct IntegerPlan {
  Word span;  // one less than the number of choices, which may not fit
  Word threshold;
};

template <class Word>
struct IntegerKernels {
  void (*offsets)(IntegerPlan<Word> plan, const Word* words, size_t count, Word* offsets,
                  uint64_t* rejected);

  // Writes low + offset in the result's dtype, which must hold it.
  void (*place)(uint64_t low, const Word* offsets, size_t count, void* values);
};

template <class Word>
IntegerKernels<Word> integer_kernels(Isa isa, DType dtype);

// An outcome is 1 if its word is below `digit` and otherwise 0. An equal word is rejected.
using BernoulliKernel = void (*)(uint16_t digit, const uint16_t* words, size_t count,
                                 uint8_t* outcomes, uint64_t* rejected);

BernoulliKernel bernoulli_kernel(Isa isa);

}  // namespace tensor::kernels
