#include <algorithm>
#include <array>
#include <cstring>

#include "base/cancellation.h"
#include "core/views.h"
#include "io/input_file.h"
#include "io/npy.h"
#include "io/npy_header.h"
#include "io/quote.h"

namespace tensor::io {
namespace {

// NumPy's own limit. The longest header that describes a tensor needs less than a tenth of it.
constexpr uint32_t kLongestHeader = 10'000;

void read_magic(Source& source) {
  if (source.remaining() == 0) fail(TSR_BAD_FORMAT, "the file is empty");
  std::array<char, kNpyMagic.size()> bytes{};
  const size_t count = std::min<int64_t>(bytes.size(), source.remaining());
  source.read(std::as_writable_bytes(std::span(bytes).first(count)));

  const std::string_view start(bytes.data(), count);
  if (kNpyMagic.starts_with(start)) return;
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) {
    fail(TSR_BAD_FORMAT,
         "it is a zip archive, such as an .npz, not a .npy file; read it with tsr_npz_open");
  }
  fail(TSR_BAD_FORMAT, "it is not a .npy file: it starts with ", quote(start), ", not ",
       quote(kNpyMagic));
}

void read_header_part(Source& source, void* part, size_t bytes) {
  if (const int64_t missing = static_cast<int64_t>(bytes) - source.remaining(); missing > 0) {
    fail(TSR_BAD_FORMAT, "the header is truncated: it lacks at least ", missing,
         missing == 1 ? " byte" : " bytes");
  }
  source.read({static_cast<std::byte*>(part), bytes});
}

NpyHeader read_header(Source& source) {
  read_magic(source);
  std::array<uint8_t, 2> version{};
  read_header_part(source, version.data(), version.size());
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    fail(TSR_BAD_FORMAT, "format version ", version[0], ".", version[1], " is not 1.0, 2.0 or 3.0");
  }

  uint32_t length = 0;
  read_header_part(source, &length, version[0] == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
  if (length > kLongestHeader) {
    fail(TSR_LIMIT_EXCEEDED, "a header of ", length, " bytes is more than the limit of ",
         kLongestHeader);
  }
  std::array<char, kLongestHeader> text;
  read_header_part(source, text.data(), length);
  return parse_npy_header({text.data(), length});
}

template <class Word, class Swap>
void swap_each(std::span<std::byte> bytes, Swap swap) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, &bytes[at], sizeof(Word));
    word = swap(word);
    std::memcpy(&bytes[at], &word, sizeof(Word));
  }
}

void read_swapped(Source& source, std::span<std::byte> bytes, int64_t width) {
  while (!bytes.empty()) {
    const auto piece = bytes.first(std::min<size_t>(bytes.size(), kPieceBytes));
    source.read(piece);
    if (width == 2) swap_each<uint16_t>(piece, [](auto word) { return __builtin_bswap16(word); });
    if (width == 4) swap_each<uint32_t>(piece, [](auto word) { return __builtin_bswap32(word); });
    if (width == 8) swap_each<uint64_t>(piece, [](auto word) { return __builtin_bswap64(word); });
    bytes = bytes.subspan(piece.size());
  }
}

}  // namespace

Ref<Tensor> read_npy(const Context& context, Source& source) {
  NpyHeader header = read_header(source);
  const DType dtype = header.type.dtype;
  const int64_t byte_count = checked_byte_count(dtype, header.shape);
  if (byte_count > source.remaining()) {
    fail(TSR_BAD_FORMAT, "the data is truncated: shape ", Extents(header.shape), " of ", dtype,
         " needs ", byte_count, " bytes, but ", source.remaining(), " follow the header");
  }

  // Column-major elements are the row-major elements of the transpose.
  if (header.fortran_order) std::reverse(header.shape.begin(), header.shape.end());
  Ref<Tensor> stored = Tensor::empty(context.heap(), dtype, header.shape);
  const std::span bytes(stored->data, static_cast<size_t>(byte_count));
  move_watched(context, bytes, [&](std::span<std::byte> piece) {
    if (header.type.big_endian) return read_swapped(source, piece, size_of(component_of(dtype)));
    source.read(piece);
  });
  return header.fortran_order ? permute(*stored, std::nullopt) : stored;
}

Ref<Tensor> load_npy(Context& context, const char* path) {
  const CancellationHeld held;
  return naming_path(path, [&] {
    const InputFile file(path);
    FilePart whole(file);
    return read_npy(context, whole);
  });
}

}  // namespace tensor::io
