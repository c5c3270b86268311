#pragma once

#include <cstddef>

#include "core/layout.h"
#include "fft/cooley_tukey.h"
#include "fft/methods.h"
#include "runtime/context.h"

namespace tensor::fft {

struct Job {
  Problem problem;
  DType precision;
  Sense sense;
  size_t axis;
};

// Transforms every signal of x along the job's axis. x has at least one sample and no more than
// the transform reads. It does not overlap `result`, which is not empty, unless it is exactly
// there.
void transform_all(Context& context, const Job& job, const View& x, const View& result);

}  // namespace tensor::fft
