#include "io/mtx_entries.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/mtx_parser.h"
#include "runtime/scratch.h"

namespace tensor::io {
namespace {

constexpr double kNanosecondsPerByte = 2;

// A block's pieces: few enough that each is worth a thread's waking.
constexpr int64_t kMostPieces = 32;

class EntryReader {
 public:
  EntryReader(Context& context, LineReader& lines, const MtxHeader& header)
      : context_(context),
        lines_(lines),
        header_(header),
        parser_(header_),
        index_bytes_(header_.indices_per_entry() * size_of(DType::int64)),
        value_bytes_(size_of(header_.dtype())) {}

  MtxEntries read_all(int64_t file_bytes) {
    reserve(most_entries_in(file_bytes));
    for (std::string_view text; !(text = lines_.unread()).empty();) {
      context_.checkpoint(count_, std::max<int64_t>(header_.count, 1));
      const Unreported within_block(context_);
      reserve(count_ + most_entries_in(std::ssize(text)));
      const Split split =
          context_.split(kMostPieces, static_cast<double>(text.size()) * kNanosecondsPerByte);
      if (split.workers == 1 || !read_in_pieces(text, split)) read_in_order(text);
    }
    if (count_ < header_.count) {
      fail(TSR_BAD_FORMAT, "line ", lines_.line_number() - 1, ": the file ends after ", count_,
           " of the ", header_.count, " entries that the size line calls for");
    }
    return {header_, std::move(indices_), std::move(values_)};
  }

 private:
  // With one to spare, for a last line that turns out to be faulty.
  int64_t most_entries_in(int64_t bytes) const { return bytes / header_.shortest_entry() + 1; }

  // Room follows the text that has been seen, so it grows only for gzip and pipes.
  void reserve(int64_t wanted) {
    if (values_ && std::min(wanted, header_.count) <= room_) return;
    room_ = std::min(std::max(wanted, 2 * room_), header_.count);
    grow(indices_, DType::int64, Dims{room_, header_.indices_per_entry()}, index_bytes_);
    grow(values_, header_.dtype(), Dims{room_}, value_bytes_);
  }

  void grow(Ref<Tensor>& tensor, DType dtype, Extents shape, int64_t entry_bytes) {
    Ref<Tensor> larger = Tensor::empty(context_.heap(), dtype, shape);
    if (tensor) std::memcpy(larger->data, tensor->data, count_ * entry_bytes);
    tensor = std::move(larger);
  }

  MtxParser::Target target_at(int64_t entry) const {
    return {indices_->as<int64_t>() + entry * header_.indices_per_entry(),
            values_->data + entry * value_bytes_, room_ - entry};
  }

  void read_in_order(std::string_view text) {
    const MtxParser::Progress progress = parser_.parse(text, target_at(count_));
    if (progress.fault != nullptr) parser_.refuse(progress, lines_.line_number());
    count_ += progress.entries;
    lines_.skip(std::ssize(text), progress.lines);
  }

  // No piece knows where its entries belong until the others are done, so they wait in scratch
  // memory. On any fault this changes nothing, and leaves it to read_in_order to find the first.
  bool read_in_pieces(std::string_view text, Split split) {
    struct Piece {
      std::string_view text;
      MtxParser::Target target;
      MtxParser::Progress progress;
      int64_t first_entry;
    };
    std::array<Piece, kMostPieces> pieces;
    const int64_t slots = most_entries_in(lines_.largest_block()) + kMostPieces;
    const Scratch scratch(context_.heap(), slots * (index_bytes_ + value_bytes_));

    std::byte* unused = scratch.of();
    const char* start = text.data();
    for (int64_t i = 0; i < kMostPieces; ++i) {
      const char* cut = text.data() + (std::ssize(text) - 1) * (i + 1) / kMostPieces;
      const char* end = cut < start ? start : skip_line(cut);
      const int64_t room = most_entries_in(end - start);
      pieces[i].text = {start, end};
      pieces[i].target = {reinterpret_cast<int64_t*>(unused), unused + room * index_bytes_, room};
      unused += room * (index_bytes_ + value_bytes_);
      start = end;
    }
    const auto for_each_piece = [&](const auto& body) {
      context_.parallel_for(split, [&](Range some, int) {
        std::for_each(pieces.begin() + some.begin, pieces.begin() + some.end, body);
      });
    };
    for_each_piece([&](Piece& piece) { piece.progress = parser_.parse(piece.text, piece.target); });

    int64_t count = count_;
    int64_t lines = 0;
    for (Piece& piece : pieces) {
      piece.first_entry = std::exchange(count, count + piece.progress.entries);
      lines += piece.progress.lines;
      if (piece.progress.fault != nullptr || count > room_) return false;
    }
    for_each_piece([&](const Piece& piece) {
      const MtxParser::Target home = target_at(piece.first_entry);
      std::memcpy(home.indices, piece.target.indices, piece.progress.entries * index_bytes_);
      std::memcpy(home.values, piece.target.values, piece.progress.entries * value_bytes_);
    });
    count_ = count;
    lines_.skip(std::ssize(text), lines);
    return true;
  }

  Context& context_;
  LineReader& lines_;
  MtxHeader header_;
  MtxParser parser_;
  int64_t index_bytes_;
  int64_t value_bytes_;
  Ref<Tensor> indices_;
  Ref<Tensor> values_;
  int64_t room_ = 0;
  int64_t count_ = 0;
};

}  // namespace

MtxEntries read_mtx_entries(Context& context, const InputFile& file,
                            void (*check_header)(const MtxHeader&)) {
  FileStream stream(context, file);
  LineReader lines(context.heap(), stream);
  const MtxHeader header = read_mtx_header(lines);
  if (check_header != nullptr) check_header(header);
  return EntryReader(context, lines, header).read_all(file.size());
}

std::string place_of_entry(Heap& heap, const InputFile& file, int64_t entry) {
  if (file.is_pipe()) return concatenate("data line ", entry + 1);
  FilePart whole(file, {0, file.size()});
  LineReader lines(heap, whole);
  read_mtx_header(lines);
  for (std::string_view text; !(text = lines.unread()).empty();) {
    const char* start = text.data();
    if (!ends_data(*skip_blanks(start)) && entry-- == 0) break;
    lines.skip(skip_line(start) - start, 1);
  }
  return concatenate("line ", lines.line_number());
}

}  // namespace tensor::io
