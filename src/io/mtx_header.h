#pragma once

// A Matrix Market file's banner and size line.

#include <cstdint>

#include "core/dtype.h"
#include "io/line_reader.h"
#include "io/stream.h"

namespace tensor::io {

enum class MtxFormat : uint8_t { coordinate, array };
enum class MtxField : uint8_t { real, complex, integer, unsigned_integer, pattern };
enum class Symmetry : uint8_t { general, symmetric, skew, hermitian };

struct MtxHeader {
  MtxFormat format;
  MtxField field;
  Symmetry symmetry;
  int64_t rows;
  int64_t columns;
  int64_t count;  // of the entries in the file

  DType dtype() const;
  int indices_per_entry() const { return format == MtxFormat::coordinate ? 2 : 0; }
  int numbers_per_entry() const;

  // A digit and a separator for each number.
  int64_t shortest_entry() const { return 2 * numbers_per_entry(); }

  // Whether a cell lies in the triangle that the symmetry stores.
  bool stores(int64_t row, int64_t column) const {
    return symmetry == Symmetry::general || row > column ||
           (row == column && symmetry != Symmetry::skew);
  }

  // How many cells do.
  int64_t stored_cells() const;
};

const char* name_of(MtxField field);
const char* name_of(Symmetry symmetry);

// Leaves `lines` at the line after the sizes.
MtxHeader read_mtx_header(LineReader& lines);

void write_mtx_header(const MtxHeader& header, Sink& sink);

}  // namespace tensor::io
