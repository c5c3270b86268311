#pragma once

// The steps of gamma and beta values, which docs/formats/random-streams.md defines for good.
// Like the other random kernels, they may touch their arrays up to the end of the last group.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "kernels/random/distributions.h"

namespace tensor::kernels {

// Marsaglia and Tsang propose d * (1 + t)^3 for a shape of d + 1/3, where t is a scaled normal.
template <class T>
struct CubePlan {
  T spread;   // the standard deviation of t
  T squeeze;  // times the normal's fourth power, nearly the chance of a rejection
  T weight;   // 3 d
};

// A value is factor * 2^exponent * cube, and for a shape below 1 that times 2^(-rate * E), where E
// is an exponential variate.
template <class T>
struct GammaPlan {
  T factor;
  T exponent;
  T rate;
  T most;
};

// A value is x / (x + y), each a factor times a cube. With a shape below 1, one of them shrinks as
// a gamma value does: x, if the leading bits of a word are below `share`.
template <class T>
struct BetaPlan {
  T x_factor;
  T y_factor;
  T x_rate;
  T y_rate;
  WordOf<T> share;
};

template <class T>
struct GammaKernels {
  // Proposes a cube for each normal, and marks those that the squeeze cannot accept.
  void (*squeeze)(const CubePlan<T>& plan, const T* normals, const WordOf<T>* words, size_t count,
                  T* cubes, uint64_t* doubtful);
  // The same with the whole test.
  void (*test)(const CubePlan<T>& plan, const T* normals, const WordOf<T>* words, size_t count,
               T* cubes, uint64_t* rejected);
  // One normal from every two words.
  void (*lone_normals)(const WordOf<T>* words, size_t count, T* normals);

  // `words` is null unless a shape is below 1. A gamma value then takes one, and a beta value two.
  void (*gamma)(const GammaPlan<T>& plan, const T* cubes, const WordOf<T>* words, size_t count,
                T* values);
  void (*beta)(const BetaPlan<T>& plan, const T* x_cubes, const T* y_cubes, const WordOf<T>* words,
               size_t count, T* values);
};

template <class T>
GammaKernels<T> gamma_kernels(Isa isa);

}  // namespace tensor::kernels
