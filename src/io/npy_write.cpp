#include <algorithm>

#include "base/arithmetic.h"
#include "io/file_access.h"
#include "io/npy.h"
#include "io/npy_header.h"
#include "io/output_file.h"
#include "io/short_text.h"
#include "iter/transfer.h"
#include "runtime/scratch.h"

namespace tensor::io {
namespace {

// NumPy leaves room for this many digits in the first length, so that rows can be added in place.
constexpr ptrdiff_t kGrowthDigits = 21;
constexpr size_t kDataAlignment = 64;

ShapeText dictionary_for(const View& x) {
  ShapeText text;
  text.add("{'descr': '");
  text.add(descr_of(x.dtype));
  text.add("', 'fortran_order': False, 'shape': ");
  text.add_tuple(x.shape);
  text.add(", }");
  if (x.rank() > 0) {
    ShapeText first_length;
    first_length.add(x.shape[0]);
    text.repeat(' ', kGrowthDigits - first_length.size());
  }
  return text;
}

// All that comes before the elements. Format version 1.0 has room for any tensor's header.
ShapeText header_for(const View& x) {
  constexpr std::string_view kVersion("\1\0", 2);
  constexpr size_t kPreamble = kNpyMagic.size() + kVersion.size() + sizeof(uint16_t);
  const ShapeText dictionary = dictionary_for(x);
  // At least one space, then a line feed.
  const size_t length = round_up(kPreamble + dictionary.size() + 2, kDataAlignment) - kPreamble;
  const std::array length_bytes{static_cast<char>(length), static_cast<char>(length >> 8)};

  ShapeText header;
  header.add(kNpyMagic);
  header.add(kVersion);
  header.add({length_bytes.data(), length_bytes.size()});
  header.add(dictionary);
  header.repeat(' ', length - dictionary.size() - 1);
  header.add("\n");
  return header;
}

}  // namespace

int64_t npy_size(const View& x) {
  return checked_add(header_for(x).size(), checked_byte_count(x.dtype, x.shape));
}

void write_npy(const Context& context, const View& x, Sink& sink, int64_t bytes_before,
               int64_t total_bytes) {
  const ShapeText header = header_for(x);
  sink.write(std::as_bytes(std::span<const char>(std::string_view(header))));

  const int64_t count = x.size();
  const int64_t size = x.element_size();
  const bool packs = !x.is_contiguous();
  const int64_t piece = packs || context.is_watched() ? std::min(count, kPieceBytes / size) : count;
  const Scratch packed(context.heap(), packs ? piece * size : 0);
  for (Range positions{0, 0}; positions.end < count;) {
    positions = {positions.end, positions.end + std::min(piece, count - positions.end)};
    context.checkpoint(bytes_before + positions.begin * size, total_bytes);
    if (packs) pack_elements(context.isa(), x, positions, packed.of());
    sink.write({packs ? packed.of() : x.data + positions.begin * size,
                static_cast<size_t>(positions.size() * size)});
  }
}

void save_npy(Context& context, const char* path, const View& x) {
  with_file(path, [&] {
    const int64_t bytes = npy_size(x);
    OutputFile file(context, path, bytes);
    write_npy(context, x, file, 0, bytes);
    file.commit();
  });
}

}  // namespace tensor::io
