#include "io/line_reader.h"

#include <algorithm>
#include <cstring>

#include "io/scan.h"

namespace tensor::io {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Room for the last line's end, and for reading a word past it.
constexpr int64_t kPadding = 1 + sizeof(uint64_t);

bool is_gzipped(const InputFile& file) { return file.starts_with("\x1F\x8B"); }

int64_t longest_text(const InputFile& file) {
  return is_gzipped(file) ? checked_multiply(file.size(), kLargestDeflateRatio) : file.size();
}

}  // namespace

// The buffer is larger than a short text, so that the first read finds its end.
LineReader::LineReader(Heap& heap, const InputFile& file)
    : stored_(file),
      most_bytes_(longest_text(file)),
      capacity_(std::min(most_bytes_, kBlockBytes - 1) + 1),
      buffer_(heap, capacity_ + kPadding) {
  if (is_gzipped(file)) inflater_.emplace(heap, stored_, Wrapper::gzip);
  if (unread().starts_with(kByteOrderMark)) next_ = kByteOrderMark.size();
}

std::string_view LineReader::unread() {
  if (next_ == lines_end_ && !at_end_) read_block();
  return {buffer_.of<char>() + next_, buffer_.of<char>() + lines_end_};
}

void LineReader::read_block() {
  char* text = buffer_.of<char>();
  filled_ -= lines_end_;
  std::memmove(text, text + lines_end_, filled_);
  filled_ += fill({buffer_.of() + filled_, buffer_.of() + capacity_});
  std::memset(text + filled_, 0, kPadding);
  next_ = 0;
  at_end_ = filled_ < capacity_;
  if (at_end_) {
    if (filled_ > 0 && !is_line_end(text[filled_ - 1])) text[filled_++] = '\n';
    lines_end_ = filled_;
    return;
  }

  // A last CR may be half of a CRLF.
  lines_end_ = filled_ - (text[filled_ - 1] == '\r' ? 1 : 0);
  while (lines_end_ > 0 && !is_line_end(text[lines_end_ - 1])) --lines_end_;
  if (lines_end_ == 0) {
    fail(TSR_LIMIT_EXCEEDED, "line ", line_number_, ": it is longer than the limit of ",
         kBlockBytes, " bytes");
  }
}

int64_t LineReader::fill(std::span<std::byte> bytes) {
  if (inflater_) return static_cast<int64_t>(inflater_->read_some(bytes));
  const int64_t count = std::min(std::ssize(bytes), stored_.remaining());
  stored_.read(bytes.first(count));
  return count;
}

}  // namespace tensor::io
