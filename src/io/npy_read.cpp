#include <algorithm>
#include <array>
#include <cstring>

#include "base/quote.h"
#include "core/views.h"
#include "io/file_access.h"
#include "io/input_file.h"
#include "io/npy.h"
#include "io/npy_header.h"

namespace tensor::io {
namespace {

// NumPy's own limit. The longest header that describes a tensor needs less than a tenth of it.
constexpr uint32_t kLongestHeader = 10'000;

// Memory for a pipe's elements starts at no more than this, and grows by this factor as they fill
// it. So a header alone gets little, and the last step holds only an eighth more than the array.
constexpr int64_t kBytesOnTrust = int64_t{1} << 20;
constexpr int64_t kGrowthFactor = 8;

void read_magic(Source& source) {
  std::array<char, kNpyMagic.size()> bytes{};
  const size_t count = source.read(std::as_writable_bytes(std::span(bytes)));
  if (count == 0) fail(TSR_BAD_FORMAT, "the file is empty");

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
  const size_t missing = bytes - source.read({static_cast<std::byte*>(part), bytes});
  if (missing > 0) {
    fail(TSR_BAD_FORMAT, "the header is truncated: it lacks at least ", missing,
         missing == 1 ? " byte" : " bytes");
  }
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

void swap_bytes(std::span<std::byte> bytes, int64_t width) {
  if (width == 2) swap_each<uint16_t>(bytes, [](auto word) { return __builtin_bswap16(word); });
  if (width == 4) swap_each<uint32_t>(bytes, [](auto word) { return __builtin_bswap32(word); });
  if (width == 8) swap_each<uint64_t>(bytes, [](auto word) { return __builtin_bswap64(word); });
}

[[noreturn]] void refuse_truncated(const NpyHeader& header, int64_t found) {
  fail(TSR_BAD_FORMAT, "the data is truncated: shape ", Extents(header.shape), " of ",
       header.type.dtype, " needs ", checked_byte_count(header.type.dtype, header.shape),
       " bytes, but ", found, " follow the header");
}

// (12,345,) is a good shape for 4,140 elements, but not if exactly 12,345 follow.
void require_no_thousands(const NpyHeader& header, int64_t data_bytes) {
  int64_t bytes = size_of(header.type.dtype);
  for (const int64_t length : header.grouped_shape) {
    if (__builtin_mul_overflow(bytes, length, &bytes)) return;
  }
  if (bytes != data_bytes) return;
  fail(TSR_BAD_FORMAT, "the shape is ", Extents(header.shape), ", but the data is that of ",
       Extents(header.grouped_shape), "; write lengths without thousands separators");
}

// Reads `part` of the elements' bytes into the same part of `data`.
void read_elements(const Context& context, Source& source, const NpyHeader& header, std::byte* data,
                   Range part, int64_t byte_count) {
  const bool in_pieces = header.type.big_endian || context.is_watched();
  for (int64_t done = part.begin; done < part.end;) {
    context.checkpoint(done, byte_count);
    const std::span piece(data + done,
                          in_pieces ? std::min(kPieceBytes, part.end - done) : part.end - done);
    const size_t count = source.read(piece);
    done += static_cast<int64_t>(count);
    if (count < piece.size()) refuse_truncated(header, done);
    if (header.type.big_endian) swap_bytes(piece, size_of(component_of(header.type.dtype)));
  }
}

// How many bytes to hold next, once `arrived` have come through a pipe.
int64_t next_room(int64_t arrived, int64_t byte_count) {
  int64_t room = byte_count;
  while (room > kBytesOnTrust) {
    const int64_t smaller = round_up(room / kGrowthFactor, int64_t{kLargestElement});
    if (smaller <= arrived) break;
    room = smaller;
  }
  return room;
}

}  // namespace

Ref<Tensor> read_npy(const Context& context, Source& source) {
  const NpyHeader header = read_header(source);
  const DType dtype = header.type.dtype;
  const int64_t byte_count = checked_byte_count(dtype, header.shape);
  const std::optional<int64_t> available = source.remaining();
  if (available && *available < byte_count) refuse_truncated(header, *available);
  if (available && *available > byte_count) require_no_thousands(header, *available);

  // Column-major elements are the row-major elements of the transpose.
  Dims shape = header.shape;
  if (header.fortran_order) std::reverse(shape.begin(), shape.end());
  Ref<Tensor> stored;
  for (int64_t arrived = 0; !stored || arrived < byte_count;) {
    const int64_t room = available ? byte_count : next_room(arrived, byte_count);
    Ref<Tensor> larger = room == byte_count
                             ? Tensor::empty(context.heap(), dtype, shape)
                             : Tensor::empty(context.heap(), DType::uint8, Dims{room});
    if (stored) std::memcpy(larger->data, stored->data, arrived);
    stored = std::move(larger);
    read_elements(context, source, header, stored->data, {arrived, room}, byte_count);
    arrived = room;
  }
  return header.fortran_order ? permute(*stored, std::nullopt) : stored;
}

Ref<Tensor> load_npy(Context& context, const char* path) {
  return with_file(path, [&] {
    const InputFile file(context.heap(), path);
    FileStream stream(context, file);
    return read_npy(context, stream);
  });
}

}  // namespace tensor::io
