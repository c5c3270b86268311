#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "iter/cascade.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/parts.h"

namespace tensor::linalg {

// For assigning very deep products, whose running sums would drift. The method takes kRun terms at
// a time, and those results are added pairwise, for one block of the result after another.
template <class Method, int64_t kRun>
class PairwiseGemm {
 public:
  PairwiseGemm(Isa isa, DType dtype, const GemmShape& largest)
      : size_(size_of(dtype)),
        levels_(1 + Cascade::spares_for(ceil_divide(largest.depth, kRun))),
        block_(block_for(largest, kSumsBytes / (levels_ * size_))),
        level_bytes_(round_up(block_.rows * block_.columns * size_, kCacheLine)),
        method_(isa, dtype, block_),
        add_(kernels::binary_kernels(isa, TSR_ADD, dtype)[0]),
        copy_(isa, dtype, dtype) {}

  size_t scratch_bytes() const { return levels_ * level_bytes_ + method_.scratch_bytes(); }

  void run(const GemmProblem& product, std::byte* scratch) const {
    const int64_t across = ceil_divide(product.shape.columns, block_.columns);
    const int64_t blocks = ceil_divide(product.shape.rows, block_.rows) * across;
    for (int64_t index = 0; index < blocks; ++index) {
      run_block(product.part(part_of(product.shape.rows, block_.rows, index / across),
                             part_of(product.shape.columns, block_.columns, index % across)),
                index, blocks, scratch);
    }
  }

 private:
  // With the method's own scratch, this is still little enough for a context to keep.
  static constexpr int64_t kSumsBytes = 3 << 19;

  // The squarest block of about that many elements, which packs the operands least often.
  static GemmShape block_for(const GemmShape& largest, int64_t elements) {
    const auto cut = [](int64_t length, int64_t most, int64_t grain) {
      return std::min(length, std::max(most / grain, int64_t{1}) * grain);
    };
    const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(elements)));
    const int64_t columns =
        cut(largest.columns, std::max(side, elements / largest.rows), kColumnGrain);
    return {cut(largest.rows, elements / columns, kRowGrain), columns, kRun};
  }

  void run_block(const GemmProblem& block, int64_t index, int64_t blocks,
                 std::byte* scratch) const {
    const auto [rows, columns, depth] = block.shape;
    const auto packed = [&, ld = columns * size_](std::byte* at) { return Tile{at, ld, size_}; };
    Cascade cascade(add_, rows * columns, scratch, scratch + level_bytes_, level_bytes_);
    for (int64_t k = 0; k < depth; k += kRun) {
      const int64_t terms = std::min(kRun, depth - k);
      const GemmProblem run{.left = block.left.corner(0, k),
                            .right = block.right.corner(k, 0),
                            .result = packed(cascade.next()),
                            .shape = {rows, columns, terms},
                            .update = Update::assign,
                            .watcher = block.watcher};
      if (block.watcher == nullptr) {
        method_.run(run, scratch + levels_ * level_bytes_);
      } else {
        const Stage of_blocks(*block.watcher, {index, index + 1}, blocks);
        const Stage of_terms(*block.watcher, {k, k + terms}, depth);
        method_.run(run, scratch + levels_ * level_bytes_);
      }
      cascade.push();
    }
    cascade.finish();
    copy_(packed(scratch), block.result, rows, columns);
  }

  int64_t size_;
  int64_t levels_;
  GemmShape block_;
  int64_t level_bytes_;
  Method method_;
  kernels::MapKernel add_;
  Mover copy_;
};

}  // namespace tensor::linalg
