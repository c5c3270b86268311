#include "fft/cooley_tukey.h"

namespace tensor::fft {
namespace {

using kernels::fft::Blocks;
using kernels::fft::Pass;

// A block this small stays in the first-level cache through all its remaining passes.
constexpr int64_t kLeafRows = 256;

}  // namespace

CooleyTukey::CooleyTukey(TableWriter& writer, int64_t length, bool halved)
    : rows_(&writer.rows()), length_(length), live_rows_(length), leaf_rows_(length) {
  int64_t block = length;
  for (const int64_t radix : radices_of(length, rows_->largest_even_radix)) {
    const int64_t span = block / radix;
    const Pass pass{radix, span,
                    writer.complex_table(radix, [&](int64_t q) { return root_of_unity(q, radix); }),
                    writer.complex_table(span > 1 ? span * (radix - 1) : 0, [&](int64_t index) {
                      return root_of_unity(index / (radix - 1) * (index % (radix - 1) + 1), block);
                    })};
    stages_.push_back(
        {pass, &kernels::fft::pass_kernels(writer.context().isa(), writer.precision(), radix)});
    if (halved && block == length && span > 1) leaf_rows_ = live_rows_ = (radix / 2 + 1) * span;
    if (leaf_rows_ > kLeafRows) leaf_rows_ = span;
    block = span;
  }
  for (Stage& stage : stages_) {
    const int64_t block_rows = stage.pass.radix * stage.pass.span;
    stage.blocks = ceil_divide(leaf_rows_, block_rows);
    stage.leaves = ceil_divide(block_rows, leaf_rows_);
  }
  frequencies_ = write_frequencies(writer);
}

// A block's position and its lowest frequency have the same digits, in opposite orders.
const int64_t* CooleyTukey::write_frequencies(TableWriter& writer) const {
  const int64_t blocks = length_ / stages_.back().pass.radix;
  auto* frequencies = reinterpret_cast<int64_t*>(writer.reserve(blocks * sizeof(int64_t)));
  if (writer.measures()) return nullptr;
  frequencies[0] = 0;
  int64_t known = 1;
  for (size_t index = stages_.size() - 1; index-- > 0;) {
    const Pass& pass = stages_[index].pass;
    const int64_t weight = length_ / (pass.radix * pass.span);
    for (int64_t block = known; block < known * pass.radix; ++block) {
      frequencies[block] = frequencies[block - known] + weight;
    }
    known *= pass.radix;
  }
  return frequencies;
}

void CooleyTukey::run(const Strips& from, const Strips& to, int64_t strips, Sense sense,
                      const Strips& work) const {
  const Stage& first = stages_[0];
  const Blocks whole{work.start, 1, strips, work.jump};
  if (stages_.size() > 1 && from.form != Form::real) {
    first.kernels->first[static_cast<size_t>(from.form)](first.pass, from, whole);
    return finish(work, to, strips, sense);
  }
  rows_->copy(from, work, strips, length_);
  run_packed(work, to, strips, sense);
}

// Depth first: a larger block is split just before its first leaf is needed.
void CooleyTukey::finish(const Strips& work, const Strips& to, int64_t strips, Sense sense) const {
  const Stage& last = stages_.back();
  for (int64_t leaf = 0; leaf * leaf_rows_ < live_rows_; ++leaf) {
    std::byte* rows = work.at(0, leaf * leaf_rows_);
    for (size_t index = 1; index + 1 < stages_.size(); ++index) {
      const Stage& stage = stages_[index];
      if (stage.leaves > 1 && leaf % stage.leaves != 0) continue;
      stage.kernels->middle(stage.pass, {rows, stage.blocks, strips, work.jump});
    }
    last.kernels->last[static_cast<size_t>(to.form)](
        last.pass, {rows, last.blocks, strips, work.jump}, to,
        {frequencies_ + leaf * last.blocks, length_, sense.direction, sense.scale});
  }
}

}  // namespace tensor::fft
