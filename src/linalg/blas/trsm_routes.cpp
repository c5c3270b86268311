#include "linalg/blas/trsm_routes.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "base/arithmetic.h"
#include "base/machine.h"
#include "iter/batch.h"
#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

using kernels::Chunk;
using kernels::Diagonal;
using kernels::kChunkMultiple;
using kernels::kNearDiagonals;

// For chunks that are used many times, or turned from other shapes: they and the right-hand sides
// staged with them stay in the first-level cache.
constexpr ChunkLimits kSmallChunks{kL1Bytes / 2, 256};

// For chunks that are used once: memory delivers long runs of each diagonal faster. The first and
// last are packed whole, so they are kept to a small part of the triangle.
ChunkLimits long_chunks(int64_t order) {
  return {kL2Bytes / 4, std::clamp<int64_t>(order / 16, 128, 1024)};
}

// The windows of a panel of strips stay in the second-level cache.
constexpr int64_t kPanelWindowBytes = kL2Bytes;
// Each panel packs the triangle again, which costs about half as much as solving a strip.
constexpr int64_t kFewestPanelStrips = 6;
// More would gain nothing, and make a chunk too long to wait for between checkpoints.
constexpr int64_t kMostPanelStrips = 512;

// Enough for a transposing copy to read long runs.
constexpr int64_t kCopiedRows = 64;

int64_t chunk_rows(const Triangle& lower, int64_t bytes_each, ChunkLimits limits) {
  const int64_t fitting = limits.bytes / ((lower.bandwidth + 1) * bytes_each);
  const int64_t rows = std::clamp(fitting, kChunkMultiple, limits.rows);
  return round_up(std::min(rows, lower.order), kChunkMultiple);
}

// From this many runs side by side, a processor's own prefetchers lose track of them.
constexpr int64_t kFewestPrefetchedRuns = 32;

// Memory must be asked long before. The last cache answers sooner, and so long a lead on very many
// runs would push them out of the first.
int64_t rows_prefetched_ahead(const Triangle& lower, int64_t size) {
  constexpr int64_t kLongLeadBytes = 512;
  constexpr int64_t kShortLeadRows = 24;
  const bool is_cached = lower.order <= kL3Bytes / 2 / (lower.bandwidth * size);
  return is_cached && lower.bandwidth * kLongLeadBytes > kL1Bytes ? kShortLeadRows
                                                                  : kLongLeadBytes / size;
}

// Whether this many runs, `step` bytes apart, can be read side by side. A first-level cache holds 8
// lines whose addresses are equal modulo 4096. Prefetched runs need only stay in the second.
bool stream_well(int64_t runs, int64_t step) {
  const int64_t period = runs < 16 || runs >= kFewestPrefetchedRuns ? 4096 : 2048;
  const int64_t drift = std::abs(step) % period;
  return std::min(drift, period - drift) * 2 >= static_cast<int64_t>(kCacheLine);
}

TrsmProblem diagonal_block(const TrsmProblem& system, int64_t first) {
  const Triangle& lower = system.lower;
  const int64_t order = std::min(BlockedTrsm::kBlock, lower.order - first);
  const Tile rows = system.solution.corner(first, 0);
  return {{lower.elements.corner(first, first), order, order - 1, lower.unit_diagonal},
          rows,
          rows,
          system.columns};
}

}  // namespace

ChunkPacker::ChunkPacker(const TrsmContext& tools, const Triangle& largest, ChunkLimits limits)
    : tools_(tools),
      rows_(chunk_rows(largest, tools.size(), limits)),
      ld_bytes_(spread_over_sets(rows_ * tools.size())),
      bytes_(checked_multiply(largest.bandwidth + 1, ld_bytes_)) {}

Chunk ChunkPacker::pack(const Triangle& lower, int64_t first_row, std::byte* scratch,
                        int64_t skipped) const {
  const int64_t rows = std::min(rows_, lower.order - first_row);
  const int64_t padded_rows = round_up(rows, kChunkMultiple);
  const Tile from = lower.by_diagonals().corner(0, first_row);
  const Tile to{scratch, ld_bytes_, tools_.size()};

  // Diagonals from `whole` on start inside the chunk, or below it.
  const int64_t whole = std::min(lower.bandwidth, first_row) + 1;
  const int64_t offsets = std::min(lower.bandwidth + 1, first_row + padded_rows);
  const int64_t first_blank = rows == padded_rows ? whole : 0;
  if (offsets > first_blank) {
    std::memset(to.at(first_blank, 0), 0, (offsets - first_blank) * ld_bytes_);
  }
  if (const int64_t offset = skipped + 1; offset < whole) {
    tools_.read_triangle(from.corner(offset, 0), to.corner(offset, 0), whole - offset, rows);
  }
  for (int64_t offset = whole; offset < std::min(offsets, first_row + rows); ++offset) {
    const int64_t row = offset - first_row;
    tools_.read_triangle.row(from.corner(offset, row), to.corner(offset, row), rows - row);
  }
  const Diagonal kind = lower.unit_diagonal ? Diagonal::unit : pack_pivots(from, to, rows);
  return {scratch, ld_bytes_ / tools_.size(), first_row, rows, lower.bandwidth, kind};
}

Diagonal ChunkPacker::pack_pivots(const Tile& from, const Tile& to, int64_t rows) const {
  const Mover& read = tools_.read_triangle;
  const int64_t padded_rows = round_up(rows, kChunkMultiple);
  const bool in_place =
      rows == padded_rows && from.column_step == to.column_step && read.only_copies();
  if (!in_place) read.row(from, to, rows);
  if (tools_.kernels.invert(in_place ? from.start : to.start, to.start, padded_rows))
    return Diagonal::reciprocals;
  read.row(from, to, rows);
  return Diagonal::divisors;
}

Tbsv::Tbsv(const TrsmContext& tools, const TrsmProblem& largest)
    : tools_(tools),
      packer_(tools, largest.lower,
              largest.lower.is_full() ? kSmallChunks : long_chunks(largest.lower.order)),
      columns_(largest.columns),
      history_bytes_(round_up(largest.lower.bandwidth * tools.size(), kCacheLine)),
      column_bytes_(history_bytes_ + packer_.rows() * tools.size()) {}

void Tbsv::solve(const TrsmProblem& system, std::byte* scratch) const {
  const auto kernel = tools_.kernels.column[std::min(system.lower.bandwidth, kNearDiagonals)];
  std::byte* values = scratch + packer_.bytes();
  std::memset(values, 0, system.columns * column_bytes_);
  const Tile x{values + history_bytes_, column_bytes_, tools_.size()};
  for (int64_t row = 0; row < system.lower.order; row += packer_.rows()) {
    if (row > 0) tools_.context.checkpoint(row, system.lower.order);
    const int64_t in_place = diagonals_read_in_place(system.lower, row);
    const Chunk chunk = packer_.pack(system.lower, row, scratch, in_place);
    const Tile stored = system.lower.by_diagonals().corner(0, row);
    const Tile packed{scratch, chunk.ld * tools_.size(), tools_.size()};
    kernels::Prefetcher prefetcher;
    if (in_place > 0) plan_prefetches(system, row + packer_.rows(), in_place, prefetcher);
    const kernels::ColumnDiagonals diagonals{
        in_place > 0 ? stored : packed, in_place > kNearDiagonals ? stored : packed, &prefetcher,
        in_place >= kFewestPrefetchedRuns ? rows_prefetched_ahead(system.lower, tools_.size()) : 0};
    for (int64_t column = 0; column < system.columns; ++column) {
      const Tile own = x.corner(column, 0);
      std::byte* history = own.start - history_bytes_;
      if (row > 0) std::memmove(history, history + column_bytes_ - history_bytes_, history_bytes_);
      tools_.read_rhs.row(system.rhs.corner(row, column).transposed(), own, chunk.rows);
      kernel(chunk, diagonals, own.start);
      tools_.write_solution.row(own, system.solution.corner(row, column).transposed(), chunk.rows);
    }
  }
}

// The runs that the next chunk will copy, which memory can deliver while this one is solved.
void Tbsv::plan_prefetches(const TrsmProblem& system, int64_t first_row, int64_t in_place,
                           kernels::Prefetcher& prefetcher) const {
  const Triangle& lower = system.lower;
  const int64_t rows = packer_.rows();
  const Tile stored = lower.by_diagonals();
  if (first_row + rows > lower.order || std::abs(stored.column_step) != tools_.size()) return;
  const int64_t lowest = stored.column_step > 0 ? first_row : first_row + rows - 1;
  const int64_t bytes = rows * tools_.size();
  prefetcher.add(stored.corner(in_place + 1, lowest), lower.bandwidth - in_place, bytes);
  if (!lower.unit_diagonal) prefetcher.add(stored.corner(0, lowest), 1, bytes);
  for (const Tile& side : {system.rhs, system.solution}) {
    if (side.row_step == stored.column_step) prefetcher.add(side.corner(lowest, 0), 1, bytes);
  }
  prefetcher.spread_over(system.columns * rows / kernels::kTileRows);
}

// A column uses each coefficient once, so packing pays only for what its kernel cannot read well.
int64_t Tbsv::diagonals_read_in_place(const Triangle& lower, int64_t first_row) const {
  const bool clear_of_edges =
      first_row >= lower.bandwidth && first_row + packer_.rows() + kNearDiagonals <= lower.order;
  if (!clear_of_edges || !tools_.read_triangle.only_copies()) return 0;
  const Tile stored = lower.by_diagonals();
  if (lower.bandwidth <= kNearDiagonals) return lower.bandwidth;
  if (std::abs(stored.column_step) != tools_.size()) return 0;
  return stream_well(lower.bandwidth, stored.row_step) ? lower.bandwidth : kNearDiagonals;
}

Tbsm::Tbsm(const TrsmContext& tools, const TrsmProblem& largest)
    : tools_(tools),
      packer_(tools, largest.lower, kSmallChunks),
      window_rows_(std::bit_ceil<uint64_t>(largest.lower.bandwidth)) {
  const int64_t width = tools.kernels.strip.columns;
  const int64_t strips = ceil_divide(largest.columns, width);
  window_bytes_ = checked_multiply(window_rows_, width * tools.size());
  const int64_t most =
      std::clamp(kPanelWindowBytes / window_bytes_, kFewestPanelStrips, kMostPanelStrips);
  panel_strips_ = ceil_divide(strips, ceil_divide(strips, most));
  stage_bytes_ = packer_.rows() * width * tools.size();
}

void Tbsm::solve(const TrsmProblem& system, std::byte* scratch) const {
  const int64_t width = panel_strips_ * tools_.kernels.strip.columns;
  const int64_t panels = ceil_divide(system.columns, width);
  const int64_t order = system.lower.order;
  for (int64_t index = 0; index < panels; ++index) {
    const TrsmProblem panel = system.part(part_of(system.columns, width, index));
    for (int64_t row = 0; row < order; row += packer_.rows()) {
      if (index + row > 0) tools_.context.checkpoint(index * order + row, panels * order);
      solve_chunk(panel, row, scratch);
    }
  }
}

void Tbsm::solve_chunk(const TrsmProblem& panel, int64_t row, std::byte* scratch) const {
  std::byte* stage = scratch + packer_.bytes();
  std::byte* windows = stage + stage_bytes_;
  const int64_t width = tools_.kernels.strip.columns;
  const int64_t whole = needs_no_stage(panel.rhs, panel.solution) ? panel.columns / width : 0;
  const bool in_place = reads_in_place(panel.lower, row);
  const Chunk chunk = packer_.pack(panel.lower, row, scratch, in_place ? panel.lower.bandwidth : 0);
  const Tile diagonals = in_place ? panel.lower.by_diagonals().corner(0, row)
                                  : Tile{scratch, chunk.ld * tools_.size(), tools_.size()};
  const auto strips_from = [&](int64_t first, int64_t count) {
    const Tile rhs = panel.rhs.corner(row, first * width);
    const Tile solution = panel.solution.corner(row, first * width);
    return kernels::Strips{diagonals,   rhs, solution, count, windows + first * window_bytes_,
                           window_rows_};
  };
  if (whole > 0) tools_.kernels.strips.back()(chunk, strips_from(0, whole));
  for (int64_t strip = whole; strip * width < panel.columns; ++strip)
    solve_strip(chunk, strips_from(strip, 1), std::min(width, panel.columns - strip * width),
                stage);
}

void Tbsm::solve_strip(const Chunk& chunk, const kernels::Strips& strip, int64_t columns,
                       std::byte* stage) const {
  const kernels::StripShape shape = tools_.kernels.strip;
  const auto kernel = tools_.kernels.strips[shape.kernel_for(columns)];
  if (columns % shape.lanes == 0 && needs_no_stage(strip.rhs, strip.solution)) {
    return kernel(chunk, strip);
  }
  const Tile staged = blank_strip(stage, chunk.rows, columns, shape.lanes, tools_.size());
  tools_.read_rhs(strip.rhs, staged, chunk.rows, columns);
  kernel(chunk, {strip.diagonals, staged, staged, 1, strip.windows, strip.window_rows});
  tools_.write_solution(staged, strip.solution, chunk.rows, columns);
}

// Where a band's rows or columns lie in runs, its diagonals could only be packed an element at a
// time.
bool Tbsm::reads_in_place(const Triangle& lower, int64_t first_row) const {
  const bool clear_of_edges =
      first_row >= lower.bandwidth && first_row + packer_.rows() <= lower.order;
  const int64_t step =
      std::min(std::abs(lower.elements.row_step), std::abs(lower.elements.column_step));
  return clear_of_edges && step == tools_.size() && tools_.read_triangle.only_copies();
}

bool Tbsm::needs_no_stage(const Tile& rhs, const Tile& solution) const {
  return rhs.column_step == tools_.size() && solution.column_step == tools_.size() &&
         tools_.read_rhs.only_copies() && tools_.write_solution.only_copies();
}

InterleavedTbsv::InterleavedTbsv(const TrsmContext& tools, const TrsmProblem& largest)
    : tools_(tools),
      bandwidth_(largest.lower.bandwidth),
      run_bytes_(tools.kernels.interleave * tools.size()),
      rows_(chunk_rows(largest.lower, run_bytes_, kSmallChunks)),
      ld_(rows_ + 1) {}

void InterleavedTbsv::solve(const TrsmProblem& systems, std::byte* scratch) const {
  const auto& [lower, rhs, solution, count, triangle_step] = systems;
  if (count < tools_.kernels.interleave) std::memset(scratch, 0, scratch_bytes());
  const Tile x{scratch + bandwidth_ * run_bytes_, run_bytes_, tools_.size()};
  const Tile packed{scratch + values_bytes(), run_bytes_, tools_.size()};
  const Diagonal kind = lower.unit_diagonal ? Diagonal::unit : Diagonal::divisors;

  for (int64_t row = 0; row < lower.order; row += rows_) {
    if (row > 0) tools_.context.checkpoint(row, lower.order);
    const int64_t rows = std::min(rows_, lower.order - row);
    for (int64_t offset = lower.unit_diagonal ? 1 : 0;
         offset <= std::min(bandwidth_, row + rows - 1); ++offset) {
      const int64_t skipped = std::max<int64_t>(offset - row, 0);
      const Tile diagonal = lower.by_diagonals().corner(offset, row + skipped);
      tools_.read_triangle({diagonal.start, diagonal.column_step, triangle_step},
                           packed.corner(offset * ld_ + skipped, 0), rows - skipped, count);
    }
    if (row > 0) std::memmove(scratch, scratch + rows_ * run_bytes_, bandwidth_ * run_bytes_);
    tools_.read_rhs(rhs.corner(row, 0), x, rows, count);
    tools_.kernels.interleaved({packed.start, ld_, row, rows, bandwidth_, kind}, x.start);
    tools_.write_solution(x, solution.corner(row, 0), rows, count);
  }
}

BlockedTrsm::BlockedTrsm(const TrsmContext& tools, const TrsmProblem& largest)
    : tools_(tools),
      in_place_(tools),
      diagonal_(in_place_, diagonal_block(largest, 0)),
      product_(tools.context, tools.computed, {largest.lower.order, largest.columns, kBlock}) {
  in_place_.read_rhs = tools.copy;
}

void BlockedTrsm::solve(const TrsmProblem& system, std::byte* scratch) const {
  const Triangle& lower = system.lower;
  const Context& context = tools_.context;
  if (system.rhs.start != system.solution.start || !tools_.read_rhs.only_copies()) {
    const Unreported unreported(context);
    for_each_part(context, system.columns, kCheckedElements, [&](Range columns) {
      for_each_part(context, lower.order, kCopiedRows, [&](Range rows) {
        tools_.read_rhs(system.rhs.corner(rows.begin, columns.begin),
                        system.solution.corner(rows.begin, columns.begin), rows.size(),
                        columns.size());
      });
    });
  }
  for (int64_t first = 0; first < lower.order; first += kBlock) {
    if (first > 0) context.checkpoint(first, lower.order);
    const Unreported within(context);
    const TrsmProblem block = diagonal_block(system, first);
    diagonal_.solve(block, scratch);
    const int64_t below = first + kBlock;
    if (below >= lower.order) break;
    product_.run({{lower.elements.corner(below, first), tools_.read_triangle},
                  {block.solution, tools_.copy},
                  system.solution.corner(below, 0),
                  {lower.order - below, system.columns, kBlock},
                  Update::subtract},
                 scratch);
  }
}

}  // namespace tensor::linalg
