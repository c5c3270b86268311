#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "iter/batch.h"
#include "iter/pairwise.h"
#include "linalg/blas/gemm_routes.h"

namespace tensor::linalg {

// For assigning very deep products, whose running sums would drift. The method takes `run` terms at
// a time, and those results are added pairwise, for one block of the result after another.
template <class Method>
class PairwiseGemm {
 public:
  PairwiseGemm(const Context& context, DType dtype, const GemmShape& largest, int64_t run)
      : context_(context),
        size_(size_of(dtype)),
        levels_(1 + PairwiseTree::spares_for(ceil_divide(largest.depth, run))),
        block_(block_for(largest, kSumsBytes / (levels_ * size_), run)),
        level_bytes_(round_up(block_.rows * block_.columns * size_, kCacheLine)),
        method_(context, dtype, block_),
        add_(kernels::binary_kernels(context.isa(), TSR_ADD, dtype)[0]),
        copy_(context.isa(), dtype, dtype) {}

  size_t scratch_bytes() const { return levels_ * level_bytes_ + method_.scratch_bytes(); }

  void run(const GemmProblem& problem, std::byte* scratch) const {
    const auto [rows, columns, depth] = problem.shape;
    const int64_t across = ceil_divide(columns, block_.columns);
    const int64_t blocks = ceil_divide(rows, block_.rows) * across;
    const int64_t runs = ceil_divide(depth, block_.depth);
    for (int64_t index = 0; index < blocks; ++index) {
      const GemmProblem block = problem.part(part_of(rows, block_.rows, index / across),
                                             part_of(columns, block_.columns, index % across));
      const int64_t width = block.shape.columns;
      PairwiseTree sums(add_, block.shape.rows * width, scratch, scratch + level_bytes_,
                        level_bytes_);
      for (int64_t run = 0; run < runs; ++run, sums.push()) {
        context_.checkpoint(index * runs + run, blocks * runs);
        const Unreported within(context_);
        const Tile partial{sums.next(), width * size_, size_};
        method_.run(block.terms(part_of(depth, block_.depth, run), partial, Update::assign),
                    scratch + levels_ * level_bytes_);
      }
      sums.finish();
      copy_({scratch, width * size_, size_}, block.result, block.shape.rows, width);
    }
  }

 private:
  // With the method's own scratch, this is still little enough for a context to keep.
  static constexpr int64_t kSumsBytes = 3 << 19;

  // The squarest block of about that many elements, which packs the operands least often.
  static GemmShape block_for(const GemmShape& largest, int64_t elements, int64_t run) {
    const auto cut = [](int64_t length, int64_t most, int64_t grain) {
      return std::min(length, std::max(most / grain, int64_t{1}) * grain);
    };
    const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(elements)));
    const int64_t columns =
        cut(largest.columns, std::max(side, elements / largest.rows), kColumnGrain);
    return {cut(largest.rows, elements / columns, kRowGrain), columns, run};
  }

  const Context& context_;
  int64_t size_;
  int64_t levels_;
  GemmShape block_;
  int64_t level_bytes_;
  Method method_;
  kernels::MapKernel add_;
  Mover copy_;
};

}  // namespace tensor::linalg
