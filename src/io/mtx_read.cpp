#include <algorithm>
#include <array>
#include <span>

#include "io/file_access.h"
#include "io/mtx.h"
#include "io/mtx_entries.h"
#include "io/mtx_values.h"
#include "ops/copy.h"
#include "sparse/operations.h"

namespace tensor::io {
namespace {

// A coordinate file's shape is a mere claim. It is believed up to a dense 2 GiB of float64, and
// beyond that if the entries fill a thousandth of it.
constexpr int64_t kCellsOnTrust = int64_t{1} << 28;
constexpr int64_t kCellsPerEntry = 1000;

struct Cell {
  int64_t row;
  int64_t column;
};

std::span<Cell> cells_of(const Tensor& indices) {
  return {indices.as<Cell>(), static_cast<size_t>(indices.shape[0])};
}

// Either triangle may be stored, but filling in a cell that is given too would double it.
void require_one_of_each_pair(Heap& heap, const InputFile& file, const MtxEntries& entries) {
  const std::span<const Cell> cells = cells_of(*entries.indices);
  using Place = std::array<int64_t, 3>;  // the cell or its mirror in the lower triangle; the entry
  HeapVector<Place> places{HeapAllocator<Place>(heap)};
  places.reserve(cells.size());
  for (const Cell& cell : cells) {
    const auto [low, high] = std::minmax(cell.row, cell.column);
    places.push_back({high, low, &cell - cells.data()});
  }
  std::sort(places.begin(), places.end());
  const auto pair = std::adjacent_find(places.begin(), places.end(), [&](auto& a, auto& b) {
    return a[0] == b[0] && a[1] == b[1] && cells[a[2]].row != cells[b[2]].row;
  });
  if (pair == places.end()) return;

  const Cell cell = cells[pair[1][2]];
  fail(TSR_BAD_FORMAT, place_of_entry(heap, file, pair[1][2]), ": entry (", cell.row + 1, ", ",
       cell.column + 1, ") mirrors the one on ", place_of_entry(heap, file, pair[0][2]), ", but a ",
       name_of(entries.header.symmetry),
       " file gives only one of them; if it holds the whole matrix, declare it general");
}

// Puts the mirror of each entry off the diagonal after all those of the file.
void add_mirrors(Heap& heap, const InputFile& file, MtxEntries& entries) {
  const std::span<const Cell> cells = cells_of(*entries.indices);
  int64_t below = 0;
  int64_t above = 0;
  for (const Cell& cell : cells) {
    below += cell.row > cell.column ? 1 : 0;
    above += cell.row < cell.column ? 1 : 0;
  }
  if (below > 0 && above > 0) require_one_of_each_pair(heap, file, entries);

  const int64_t count = std::ssize(cells) + below + above;
  Ref<Tensor> indices = Tensor::empty(heap, DType::int64, Dims{count, 2});
  Ref<Tensor> values = Tensor::empty(heap, entries.header.dtype(), Dims{count});
  visit_values(entries.header, [&]<class T>(T) {
    const T* stored = entries.values->as<T>();
    Cell* cell = std::copy(cells.begin(), cells.end(), indices->as<Cell>());
    T* value = std::copy_n(stored, cells.size(), values->as<T>());
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].row == cells[i].column) continue;
      *cell++ = {cells[i].column, cells[i].row};
      *value++ = mirrored(stored[i], entries.header.symmetry);
    }
  });
  entries.indices = std::move(indices);
  entries.values = std::move(values);
}

Ref<Sparse> coordinate_matrix(Context& context, const InputFile& file, MtxEntries entries) {
  if (entries.header.symmetry != Symmetry::general) add_mirrors(context.heap(), file, entries);
  const Dims shape{entries.header.rows, entries.header.columns};
  return Sparse::adopt(context, shape, std::move(entries.indices), std::move(entries.values));
}

Ref<Tensor> array_matrix(Context& context, const MtxEntries& entries) {
  const MtxHeader& header = entries.header;
  const Dims shape{header.rows, header.columns};
  if (header.symmetry == Symmetry::general) {
    return copy(context, View{entries.values->data, header.dtype(), shape, Dims{1, header.rows}});
  }

  Ref<Tensor> matrix = Tensor::empty(context.heap(), header.dtype(), shape);
  visit_values(header, [&]<class T>(T) {
    const int64_t order = header.rows;
    const T* stored = entries.values->as<T>();
    T* cells = matrix->as<T>();
    for (int64_t column = 0; column < order; ++column) {
      cells[column * order + column] = header.stores(column, column) ? *stored++ : T{};
      for (int64_t row = column + 1; row < order; ++row, ++stored) {
        cells[row * order + column] = *stored;
        cells[column * order + row] = mirrored(*stored, header.symmetry);
      }
    }
  });
  return matrix;
}

void require_dense_enough(const MtxHeader& header) {
  const __int128_t cells = __int128_t{header.rows} * header.columns;
  if (cells <= kCellsOnTrust || cells / kCellsPerEntry <= header.count) return;
  fail(TSR_LIMIT_EXCEEDED, "a dense matrix of ", header.rows, " x ", header.columns, " for ",
       header.count, " entries passes the limit of ", kCellsOnTrust, " cells, or ", kCellsPerEntry,
       " for each entry; read it with tsr_load_mtx");
}

}  // namespace

Ref<Sparse> load_mtx(Context& context, const char* path) {
  return with_file(path, [&] {
    const InputFile file(context.heap(), path);
    MtxEntries entries = read_mtx_entries(context, file);
    if (entries.header.format == MtxFormat::array) {
      return from_dense(context, *array_matrix(context, entries));
    }
    return coordinate_matrix(context, file, std::move(entries));
  });
}

Ref<Tensor> load_mtx_dense(Context& context, const char* path) {
  return with_file(path, [&] {
    const InputFile file(context.heap(), path);
    MtxEntries entries = read_mtx_entries(context, file, require_dense_enough);
    if (entries.header.format == MtxFormat::array) return array_matrix(context, entries);
    return to_dense(context, *coordinate_matrix(context, file, std::move(entries)));
  });
}

}  // namespace tensor::io
