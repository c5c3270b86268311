#pragma once

// Forward substitution on one thread. Each route is planned from the largest problem that it will
// be given, keeps only a chunk of rows and the last solved ones in its scratch, and reports as a
// dominant loop. A column's bits never depend on which other columns or systems it is solved with.

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/packed_tbsm.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/blas/triangle.h"

namespace tensor::linalg {

struct ChunkLimits {
  int64_t bytes;
  int64_t rows;
};

// Packs a triangle for the kernels, some rows at a time.
class ChunkPacker {
 public:
  ChunkPacker(const TrsmContext& tools, const Triangle& largest, ChunkLimits limits);

  int64_t rows() const { return rows_; }
  int64_t bytes() const { return bytes_; }

  // Leaves out offsets 1 to `skipped`, which may not exceed `first_row` or the bandwidth.
  kernels::Chunk pack(const Triangle& lower, int64_t first_row, std::byte* scratch,
                      int64_t skipped = 0) const;

 private:
  kernels::Diagonal pack_pivots(const Tile& from, const Tile& to, int64_t rows) const;

  const TrsmContext& tools_;
  int64_t rows_;
  int64_t ld_bytes_;
  int64_t bytes_;
};

// A few right-hand sides, each on its own.
class Tbsv {
 public:
  Tbsv(const TrsmContext& tools, const TrsmProblem& largest);

  size_t scratch_bytes() const { return packer_.bytes() + columns_ * column_bytes_; }
  void solve(const TrsmProblem& system, std::byte* scratch) const;

 private:
  int64_t diagonals_read_in_place(const Triangle& lower, int64_t first_row) const;
  void plan_prefetches(const TrsmProblem& system, int64_t first_row, int64_t in_place,
                       kernels::Prefetcher& prefetcher) const;

  const TrsmContext& tools_;
  ChunkPacker packer_;
  int64_t columns_;
  int64_t history_bytes_;
  int64_t column_bytes_;
};

// Many right-hand sides, with vectors across them.
class Tbsm {
 public:
  Tbsm(const TrsmContext& tools, const TrsmProblem& largest);

  size_t scratch_bytes() const {
    return packer_.bytes() + stage_bytes_ + panel_strips_ * window_bytes_;
  }
  void solve(const TrsmProblem& system, std::byte* scratch) const;

 private:
  void solve_chunk(const TrsmProblem& panel, int64_t row, std::byte* scratch) const;
  void solve_strip(const kernels::Chunk& chunk, const kernels::Strips& strip, int64_t columns,
                   std::byte* stage) const;
  bool reads_in_place(const Triangle& lower, int64_t first_row) const;
  bool needs_no_stage(const Tile& rhs, const Tile& solution) const;

  const TrsmContext& tools_;
  ChunkPacker packer_;
  int64_t window_rows_;
  int64_t window_bytes_;
  int64_t panel_strips_;
  int64_t stage_bytes_;
};

// Many systems with one right-hand side each, with vectors across the systems.
class InterleavedTbsv {
 public:
  InterleavedTbsv(const TrsmContext& tools, const TrsmProblem& largest);

  size_t scratch_bytes() const { return (bandwidth_ + 1) * ld_ * run_bytes_ + values_bytes(); }
  void solve(const TrsmProblem& systems, std::byte* scratch) const;

 private:
  int64_t values_bytes() const { return (bandwidth_ + rows_) * run_bytes_; }

  const TrsmContext& tools_;
  int64_t bandwidth_;
  int64_t run_bytes_;
  int64_t rows_;
  int64_t ld_;
};

// A full triangle, as small ones on its diagonal and matrix products below them. The solution holds
// the partial sums, so it must have the computed dtype.
class BlockedTrsm {
 public:
  // Deep enough for products to outweigh their passes over the solution.
  static constexpr int64_t kBlock = 192;

  BlockedTrsm(const TrsmContext& tools, const TrsmProblem& largest);
  BlockedTrsm(const BlockedTrsm&) = delete;
  BlockedTrsm& operator=(const BlockedTrsm&) = delete;

  size_t scratch_bytes() const {
    return std::max(diagonal_.scratch_bytes(), product_.scratch_bytes());
  }
  void solve(const TrsmProblem& system, std::byte* scratch) const;

 private:
  const TrsmContext& tools_;
  TrsmContext in_place_;
  Tbsm diagonal_;
  PackedGemm product_;
};

}  // namespace tensor::linalg
