#include "fft/in_cache.h"

#include <algorithm>

namespace tensor::fft {
namespace {

// Short strips are taken up to this many rows at a time, to spread the cost of calling kernels.
constexpr int64_t kGroupRows = 128;

}  // namespace

InCachePlan::Side::Side(int64_t signals, int64_t length, int64_t lanes)
    : whole(signals / lanes),
      all(ceil_divide(signals, lanes)),
      group(std::clamp<int64_t>(kGroupRows / length, 1, all)) {}

InCachePlan::InCachePlan(TableWriter& writer, int64_t length)
    : InCachePlan(writer, length, in_cache_height(length, writer.rows())) {}

InCachePlan::InCachePlan(TableWriter& writer, int64_t length, int64_t height)
    : kernels_(kernels::fft::turn_kernels(writer.context().isa(), writer.precision())),
      turning_pass_(kernels::fft::turning_pass(writer.context().isa(), writer.precision(), height)),
      second_(writer, length / height, false),
      form_(writer.rows().packed_form),
      lanes_(writer.rows().lanes),
      size_(2 * size_of(writer.precision())),
      row_bytes_(lanes_ * size_),
      // With an odd number of rows between them, strips spread over the cache's sets.
      turn_{height, second_.length(), nullptr, (second_.length() | 1) * row_bytes_},
      columns_(turn_.width, height, lanes_),
      rows_(height, turn_.width, lanes_),
      scratch_bytes_(rows_.all * turn_.jump) {
  if (height == 1) {
    scratch_bytes_ *= 2;
    return;
  }
  turn_.twiddles = writer.packed_table(columns_.all * height, [&](int64_t row, int64_t lane) {
    const int64_t column = std::min(row / height * lanes_, turn_.width - lanes_) + lane;
    return root_of_unity(row % height * column, length);
  });
  if (turning_pass_ != nullptr) return;
  first_.emplace(writer, height, false);
  // The first step works where the turn will write, and leaves its outputs after that.
  scratch_bytes_ = std::max(scratch_bytes_, columns_.group * height * row_bytes_) + outputs_bytes();
}

void InCachePlan::run(std::byte* from, std::byte* to, Sense sense, std::byte* scratch) const {
  const Strips work = packed(scratch, turn_.jump);
  if (turning_pass_ != nullptr) {
    turning_pass_(turn_, from, scratch, sense.direction);
  } else if (first_) {
    std::byte* transformed = scratch + scratch_bytes_ - outputs_bytes();
    transform_columns(*first_, from, transformed, sense.direction, scratch);
    kernels_.turn(turn_, transformed, scratch, sense.direction);
  } else {
    kernels_.spread(from, scratch, turn_.width);
    second_.run_packed(work, work.corner(1, 0), 1, sense);
    return kernels_.collect(work.at(1, 0), to, turn_.width);
  }
  for (int64_t strip = 0; strip < rows_.whole; strip += rows_.group) {
    second_.run_packed(work.corner(strip, 0), columns(to + strip * row_bytes_, turn_.height),
                       std::min(rows_.group, rows_.whole - strip), sense);
  }
  if (rows_.all == rows_.whole) return;
  second_.run_packed(work.corner(rows_.whole, 0),
                     columns(to + (turn_.height - lanes_) * size_, turn_.height), 1, sense);
}

void InCachePlan::transform_columns(const CooleyTukey& passes, std::byte* from, std::byte* to,
                                    Direction direction, std::byte* scratch) const {
  const Strips work = packed(scratch, turn_.height * row_bytes_);
  const Strips target = packed(to, work.jump);
  for (int64_t strip = 0; strip < columns_.whole; strip += columns_.group) {
    passes.run(columns(from + strip * row_bytes_, turn_.width), target.corner(strip, 0),
               std::min(columns_.group, columns_.whole - strip), {direction, 1}, work);
  }
  if (columns_.all == columns_.whole) return;
  passes.run(columns(from + (turn_.width - lanes_) * size_, turn_.width),
             target.corner(columns_.whole, 0), 1, {direction, 1}, work);
}

}  // namespace tensor::fft
