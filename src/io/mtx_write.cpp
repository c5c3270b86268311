#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

#include "io/compression.h"
#include "io/file_access.h"
#include "io/mtx.h"
#include "io/mtx_symmetry.h"
#include "io/mtx_values.h"
#include "io/output_file.h"
#include "iter/transfer.h"
#include "ops/copy.h"
#include "runtime/scratch.h"
#include "sparse/operations.h"

namespace tensor::io {
namespace {

constexpr uint32_t kSymmetryFlags = TSR_MTX_SYMMETRIC | TSR_MTX_SKEW_SYMMETRIC | TSR_MTX_HERMITIAN;

// As in "-2.2250738585072014e-308 ".
constexpr int64_t kLongestNumber = 25;

// A piece's text is worth a system call, and a round's stays in the L2 cache.
constexpr int64_t kEntriesPerPiece = 2048;
constexpr int64_t kPiecesPerRound = 16;
constexpr double kNanosecondsPerEntry = 50;

MtxField field_for(DType dtype) {
  if (is_inexact(dtype)) return is_complex(dtype) ? MtxField::complex : MtxField::real;
  return dtype == DType::uint64 ? MtxField::unsigned_integer : MtxField::integer;
}

Symmetry symmetry_for(uint32_t flags, MtxField field) {
  if (std::popcount(flags & kSymmetryFlags) > 1) {
    fail(TSR_INVALID_ARGUMENT, "flags ", flags, " name more than one symmetry");
  }
  if ((flags & TSR_MTX_SKEW_SYMMETRIC) != 0) {
    if (field == MtxField::pattern)
      fail(TSR_INVALID_ARGUMENT, "a pattern cannot be skew-symmetric");
    return Symmetry::skew;
  }
  // The format keeps the word "hermitian" for complex matrices.
  if ((flags & TSR_MTX_HERMITIAN) != 0 && field == MtxField::complex) return Symmetry::hermitian;
  return (flags & kSymmetryFlags) != 0 ? Symmetry::symmetric : Symmetry::general;
}

// All but the count.
MtxHeader header_for(MtxFormat format, DType dtype, Extents shape, uint32_t flags) {
  require_known_flags(flags, TSR_COMPRESS | kSymmetryFlags | TSR_MTX_PATTERN);
  if (shape.size() != 2) fail(TSR_SHAPE_MISMATCH, "shape ", shape, " is not that of a matrix");
  const MtxField field = (flags & TSR_MTX_PATTERN) != 0 ? MtxField::pattern : field_for(dtype);
  if (field == MtxField::pattern && format == MtxFormat::array) {
    fail(TSR_INVALID_ARGUMENT, "the array format has no patterns; that flag is for tsr_save_mtx");
  }
  const Symmetry symmetry = symmetry_for(flags, field);
  if (symmetry != Symmetry::general && shape[0] != shape[1]) {
    fail(TSR_SHAPE_MISMATCH, "a ", name_of(symmetry), " matrix must be square, not ", shape);
  }
  return {format, field, symmetry, shape[0], shape[1]};
}

// Candidates for the file, of which it takes those in the stored triangle.
struct Entries {
  View values;             // in row-major order, and of any dtype
  const int64_t* indices;  // pairs; null for an array, whose values go down its columns
};

// Follows it with a space.
template <class T>
char* put_number(char* text, T number) {
  if constexpr (kIsComplex<T>) {
    return put_number<double>(put_number<double>(text, number.real()), number.imag());
  } else {
    text = std::to_chars(text, text + kLongestNumber - 1, number).ptr;
    *text = ' ';
    return text + 1;
  }
}

// `values` are those at `positions`. Returns the end of the text.
template <class T>
char* put_lines(char* text, const MtxHeader& header, const int64_t* indices, Range positions,
                const T* values) {
  for (int64_t at = positions.begin; at < positions.end; ++at) {
    if (indices != nullptr) {
      if (!header.stores(indices[2 * at], indices[2 * at + 1])) continue;
      text = put_number(put_number(text, indices[2 * at] + 1), indices[2 * at + 1] + 1);
    } else if (header.symmetry != Symmetry::general &&
               !header.stores(at % header.rows, at / header.rows)) {
      continue;
    }
    if (header.field != MtxField::pattern) text = put_number(text, values[at - positions.begin]);
    text[-1] = '\n';
  }
  return text;
}

void write_entries(Context& context, const MtxHeader& header, const Entries& entries, Sink& sink) {
  const int64_t count = entries.values.size();
  const int64_t piece_size = std::min(count, kEntriesPerPiece);
  const int64_t piece_count = ceil_divide(count, kEntriesPerPiece);
  const Split split = context.split(std::min(piece_count, kPiecesPerRound),
                                    static_cast<double>(count) * kNanosecondsPerEntry);
  const int64_t round_size = split.workers > 1 ? split.count : 1;
  const int64_t value_bytes = piece_size * kLargestElement;
  const Scratch values(context.heap(), 2 * value_bytes, split.workers);
  const Scratch texts(context.heap(), piece_size * header.numbers_per_entry() * kLongestNumber,
                      static_cast<int>(round_size));
  const DType given = entries.values.dtype;
  const Mover read(context.isa(), given,
                   header.field == MtxField::pattern ? given : header.dtype());

  std::array<char*, kPiecesPerRound> ends{};
  const auto format = [&](Range positions, int slot, int worker) {
    const std::byte* ready = pack_elements(context.isa(), entries.values, positions, read,
                                           {values.of(worker), values.of(worker) + value_bytes});
    ends[slot] = visit_values(header, [&]<class T>(T) {
      return put_lines(texts.of<char>(slot), header, entries.indices, positions,
                       reinterpret_cast<const T*>(ready));
    });
  };
  for (int64_t first = 0; first < piece_count; first += round_size) {
    const int64_t slots = std::min(round_size, piece_count - first);
    context.checkpoint(first, piece_count);
    const Unreported within_round(context);
    context.parallel_for({slots, split.workers}, [&](Range some, int worker) {
      for (int64_t slot = some.begin; slot < some.end; ++slot) {
        const int64_t begin = (first + slot) * piece_size;
        format({begin, begin + std::min(piece_size, count - begin)}, slot, worker);
      }
    });
    for (int slot = 0; slot < slots; ++slot) {
      sink.write(std::as_bytes(std::span(texts.of<char>(slot), ends[slot])));
    }
  }
}

// `check` runs once the file is known to have room, and before anything is written to it.
template <class Check>
void save(Context& context, const char* path, const MtxHeader& header, const Entries& entries,
          uint32_t flags, const Check& check) {
  with_file(path, [&] {
    const bool gzipped = (flags & TSR_COMPRESS) != 0;
    const int64_t fewest_bytes = checked_multiply(header.count, header.shortest_entry());
    OutputFile file(context, path, gzipped ? fewest_bytes / kLargestDeflateRatio : fewest_bytes);
    check();

    std::optional<Deflater> deflater;
    Sink* sink = &file;
    if (gzipped) sink = &deflater.emplace(context.heap(), file, Wrapper::gzip);
    write_mtx_header(header, *sink);
    write_entries(context, header, entries, *sink);
    if (deflater) deflater->finish();
    file.commit();
  });
}

}  // namespace

void save_mtx(Context& context, const char* path, const Sparse& matrix, uint32_t flags) {
  MtxHeader header = header_for(MtxFormat::coordinate, matrix.dtype(), matrix.shape(), flags);
  const bool is_general = header.symmetry == Symmetry::general;
  // A reader sums repeats in the file's dtype, and would count each of a pattern's as 1.
  const bool is_pattern = header.field == MtxField::pattern;
  const bool merges = !is_general || (is_pattern && matrix.pattern().repeats(context) != nullptr);
  const Ref<Sparse> merged =
      merges ? coalesce(context, matrix, is_pattern ? matrix.dtype() : header.dtype())
             : Ref<Sparse>();
  const Sparse& source = merges ? *merged : matrix;
  const Entries entries{source.values(), source.pattern().indices().as<int64_t>()};
  for (int64_t entry = 0; entry < source.count(); ++entry) {
    header.count += header.stores(entries.indices[2 * entry], entries.indices[2 * entry + 1]);
  }
  save(context, path, header, entries, flags, [&] {
    if (!is_general) require_symmetry(header, source.pattern(), source.values());
  });
}

void save_mtx_dense(Context& context, const char* path, const View& matrix, uint32_t flags) {
  MtxHeader header = header_for(MtxFormat::array, matrix.dtype, matrix.shape, flags);
  header.count = header.stored_cells();
  Layout transposed(matrix.data, matrix.dtype);
  for (const size_t axis : {1, 0}) transposed.add_axis(matrix.shape[axis], matrix.strides[axis]);
  save(context, path, header, {transposed, nullptr}, flags, [&] {
    if (header.symmetry != Symmetry::general) require_symmetry(context, header, matrix);
  });
}

}  // namespace tensor::io
