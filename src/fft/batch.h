#pragma once

#include <cstddef>
#include <functional>

#include "core/layout.h"
#include "fft/cooley_tukey.h"
#include "fft/methods.h"
#include "fft/strip_packer.h"
#include "runtime/context.h"

namespace tensor::fft {

struct Job {
  Problem problem;
  DType precision;
  Sense sense;
  size_t axis;

  // What the kernels read and write.
  DType input_dtype() const {
    return problem.mapping == Mapping::from_real ? precision : complex_of(precision);
  }
  DType output_dtype() const {
    return problem.mapping == Mapping::to_real ? precision : complex_of(precision);
  }
};

// Whether x and the result are one signal each, apart and just as the kernels take them.
inline bool is_plain_signal(const Job& job, const View& x, const View& result) {
  return x.dtype == job.input_dtype() && result.dtype == job.output_dtype() &&
         x.shape[job.axis] == job.problem.inputs() && result.size() == job.problem.outputs() &&
         x.strides[job.axis] == 1 && result.strides[job.axis] == 1 &&
         (std::less_equal()(x.data + job.problem.inputs() * x.element_size(), result.data) ||
          std::less_equal()(result.data + job.problem.outputs() * result.element_size(), x.data));
}

// Spares such a signal the planning of loops and copies.
void transform_plain_signal(Context& context, const Job& job, std::byte* from, std::byte* to);

// Transforms every signal of x along the job's axis. x has at least one sample and no more than
// the transform reads. It does not overlap `result`, which is not empty, unless it is exactly
// there.
void transform_all(Context& context, const Job& job, const View& x, const View& result);

}  // namespace tensor::fft
