// A row of the comparison: one job, done on the same memory by libtensor and by its peers.
#pragma once

#include <string>
#include <vector>

#include "arrays.h"
#include "timing.h"

namespace bench {

struct Peer {
  std::string name;
  Call call;
  // Does the job and leaves the answer in the race's result. Empty if `call` does that already.
  Call deliver;
  // Puts back the operands that `call` overwrites. Its time does not count.
  Call restore;
};

// As a peer, but on a context of the caller's choice.
struct Ours {
  std::function<void(tsr_context*)> call;
  std::function<void(tsr_context*)> deliver;
};

// The hardware's bound on a job. A race sets one kind, or none.
struct Limit {
  int64_t bytes_read = 0;
  int64_t bytes_written = 0;
  int64_t multiply_adds = 0;
  bool one_allocation = false;
};

struct Race {
  Array result;
  Ours ours;
  std::vector<Peer> peers;
  Limit limit;
  // Generators cannot agree on values, so each must give the moments of a standard normal.
  bool draws_normals = false;
};

// `work` is listed in bench/report/cases.py. The report joins rows of one name from C++ and Python.
struct Row {
  std::string work;
  std::string name;
  std::function<Race()> prepare;
};

using Rows = std::vector<Row>;

void add_array_rows(Rows& rows);
void add_call_rows(Rows& rows);
void add_fft_rows(Rows& rows);
void add_program_rows(Rows& rows);
void add_dense_rows(Rows& rows);
void add_solver_rows(Rows& rows);

// For a call that returns a new tensor, whose release is timed too.
template <class Make>
Ours allocating(const Array& result, const Make& make_answer) {
  return {make_answer, [=](tsr_context* context) {
            const Array answer = make_answer(context);
            if (shape_of(answer) != shape_of(result)) {
              throw std::runtime_error("libtensor's answer has the wrong shape");
            }
            check(tsr_copy_into(nullptr, answer.get(), result.get()));
          }};
}

inline std::string text(tsr_dtype dtype, const Shape& shape) {
  return tsr_dtype_name(dtype) + (" " + text(shape));
}

}  // namespace bench
