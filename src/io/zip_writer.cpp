#include "io/zip_writer.h"

#include <algorithm>
#include <cstddef>

#include "base/error.h"
#include "base/small_vector.h"
#include "io/npy.h"
#include "io/zip_records.h"

namespace tensor::io {
namespace {

// A member must be declared ZIP64 before it is deflated, which can make it slightly larger.
constexpr uint64_t kLargestPlainMember = 0xF0000000;

constexpr uint16_t kPlainVersion = 20;  // 2.0, which brought deflate
constexpr uint16_t kMadeOnUnix = 3 << 8 | zip::kZip64Version;
constexpr uint32_t kFirstDayOf1980 = 0x00210000;  // the earliest date there is, as NumPy's is
constexpr uint32_t kOrdinaryFile = uint32_t{0100644} << 16;  // its Unix mode

template <class Record>
void add(HeapVector<std::byte>& bytes, const Record* records, size_t count = 1) {
  const auto* first = reinterpret_cast<const std::byte*>(records);
  bytes.insert(bytes.end(), first, first + count * sizeof(Record));
}

template <class Field>
Field saturated(uint64_t value) {
  return static_cast<Field>(std::min<uint64_t>(value, static_cast<Field>(-1)));
}

// The values that a record's 32-bit fields pass on to its extra field, in the order of the format.
class WideFields {
 public:
  uint32_t narrow(uint64_t value, bool is_wide) {
    if (is_wide) values_.push_back(value);
    return is_wide ? zip::kSaturated : static_cast<uint32_t>(value);
  }
  uint32_t narrow(uint64_t value) { return narrow(value, value >= zip::kSaturated); }

  // Adds the record, its name and the extra field.
  template <class Record>
  void add_record(HeapVector<std::byte>& bytes, Record record, std::string_view name) const {
    const zip::ExtraField extra{zip::ExtraField::kZip64,
                                static_cast<uint16_t>(values_.size() * sizeof(uint64_t))};
    record.signature = Record::kSignature;
    record.version_needed = values_.empty() ? kPlainVersion : zip::kZip64Version;
    record.time = kFirstDayOf1980;
    record.name_length = static_cast<uint16_t>(name.size());
    record.extra_length = values_.empty() ? 0 : sizeof(extra) + extra.length;
    add(bytes, &record);
    add(bytes, name.data(), name.size());
    if (values_.empty()) return;
    add(bytes, &extra);
    add(bytes, values_.data(), values_.size());
  }

 private:
  SmallVector<uint64_t, 3> values_;
};

}  // namespace

ZipWriter::ZipWriter(Heap& heap, OutputFile& file)
    : file_(file),
      pending_(HeapAllocator<std::byte>(heap)),
      header_(HeapAllocator<std::byte>(heap)),
      directory_(HeapAllocator<std::byte>(heap)) {}

void ZipWriter::start_member(std::string_view name, int64_t size, bool deflated) {
  const bool is_ascii = std::none_of(name.begin(), name.end(), [](char c) { return c & 0x80; });
  member_ = {.name = name,
             .size = static_cast<uint64_t>(size),
             .method = deflated ? zip::kDeflated : zip::kStored,
             .flags = is_ascii ? uint16_t{0} : zip::kUtf8Flag,
             .header_offset = position()};
  is_measuring_ = passes() > 1;
  if (!is_measuring_) begin_data();
}

void ZipWriter::begin_data() {
  add_local_header(pending_);
  member_.data_offset = position();
}

// Small pieces are gathered, so that a small member costs no system call of its own.
void ZipWriter::write(std::span<const std::byte> bytes) {
  if (is_measuring_) {
    member_.compressed_size += bytes.size();
    return;
  }
  if (std::ssize(pending_) + std::ssize(bytes) < kPieceBytes) {
    return add(pending_, bytes.data(), bytes.size());
  }
  flush();
  file_.write(bytes);
  flushed_ += bytes.size();
}

void ZipWriter::end_pass(uint32_t crc) {
  member_.crc = crc;
  if (std::exchange(is_measuring_, false)) return begin_data();
  member_.compressed_size = position() - member_.data_offset;
  if (file_.can_overwrite()) rewrite_local_header();
  add_directory_entry();
  ++member_count_;
}

// Now that all is known. No flush falls inside a header.
void ZipWriter::rewrite_local_header() {
  header_.clear();
  add_local_header(header_);
  if (member_.header_offset < flushed_) {
    file_.overwrite(static_cast<int64_t>(member_.header_offset), header_);
  } else {
    std::ranges::copy(header_, &pending_[member_.header_offset - flushed_]);
  }
}

void ZipWriter::finish() {
  const uint64_t offset = position();
  const uint64_t size = directory_.size();
  write(directory_);
  if (member_count_ > UINT16_MAX || std::max(offset, size) >= zip::kSaturated) {
    const zip::End64 end64{.signature = zip::End64::kSignature,
                           .bytes_after_this_field = zip::End64::kFixedBytesAfterLength,
                           .version_made_by = zip::kZip64Version,
                           .version_needed = zip::kZip64Version,
                           .count_on_disk = member_count_,
                           .count = member_count_,
                           .directory_size = size,
                           .directory_offset = offset};
    const zip::End64Locator locator{zip::End64Locator::kSignature, 0, position(), 1};
    add(pending_, &end64);
    add(pending_, &locator);
  }
  const zip::End end{.signature = zip::End::kSignature,
                     .count_on_disk = saturated<uint16_t>(member_count_),
                     .count = saturated<uint16_t>(member_count_),
                     .directory_size = saturated<uint32_t>(size),
                     .directory_offset = saturated<uint32_t>(offset)};
  add(pending_, &end);
  flush();
}

void ZipWriter::add_local_header(Bytes& bytes) const {
  const bool is_wide = member_.size > kLargestPlainMember;
  WideFields wide;
  zip::LocalHeader header{.flags = member_.flags, .method = member_.method, .crc = member_.crc};
  header.size = wide.narrow(member_.size, is_wide);
  header.compressed_size = wide.narrow(member_.compressed_size, is_wide);
  wide.add_record(bytes, header, member_.name);
}

void ZipWriter::add_directory_entry() {
  WideFields wide;
  zip::DirectoryEntry entry{.version_made_by = kMadeOnUnix,
                            .flags = member_.flags,
                            .method = member_.method,
                            .crc = member_.crc,
                            .external_attributes = kOrdinaryFile};
  entry.size = wide.narrow(member_.size);
  entry.compressed_size = wide.narrow(member_.compressed_size);
  entry.header_offset = wide.narrow(member_.header_offset);
  wide.add_record(directory_, entry, member_.name);
}

void ZipWriter::flush() {
  file_.write(pending_);
  flushed_ += pending_.size();
  pending_.clear();
}

}  // namespace tensor::io
