#include "io/zip_directory.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/quote.h"
#include "io/npy.h"
#include "io/zip_records.h"
#include "runtime/scratch.h"

namespace tensor::io {
namespace {

[[noreturn]] void refuse_directory() { fail(TSR_BAD_FORMAT, "the archive's directory is damaged"); }

std::string_view take_bytes(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) refuse_directory();
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class Record>
Record take(std::string_view& bytes) {
  Record record{};
  const std::string_view taken = take_bytes(bytes, sizeof(Record));
  std::memcpy(&record, taken.data(), taken.size());
  return record;
}

// All zeros if it does not lie inside the file.
template <class Record>
Record record_at(const InputFile& file, uint64_t offset) {
  const auto size = static_cast<uint64_t>(file.size());
  Record record{};
  if (offset <= size && sizeof(Record) <= size - offset) {
    file.read_at(offset, std::as_writable_bytes(std::span(&record, 1)));
  }
  return record;
}

// Some bytes of a file, in memory.
class Excerpt {
 public:
  Excerpt(Heap& heap, const InputFile& file, Range bytes)
      : memory_(heap, bytes.size()), size_(bytes.size()) {
    file.read_at(bytes.begin, {memory_.of(), size_});
  }

  std::string_view bytes() const { return {memory_.of<char>(), size_}; }

 private:
  Scratch memory_;
  size_t size_;
};

[[noreturn]] void refuse_without_directory(const InputFile& file) {
  if (file.size() == 0) fail(TSR_BAD_FORMAT, "the file is empty");
  if (file.starts_with(kNpyMagic)) {
    fail(TSR_BAD_FORMAT, "it is a .npy file, not an .npz archive; read it with tsr_load_npy");
  }
  if (!file.starts_with("PK")) {
    fail(TSR_BAD_FORMAT,
         "it is not an .npz archive, which is a zip file that ends with a directory");
  }
  fail(TSR_BAD_FORMAT, "the archive is truncated: its ", file.size(),
       " bytes do not end with a directory");
}

// The last record before `limit` for which fits(record, the bytes between the two) holds. Those are
// a comment or the like, of up to 65,535 bytes.
template <class Record, class Fits>
std::optional<int64_t> find_last(Heap& heap, const InputFile& file, int64_t limit,
                                 const Fits& fits) {
  const int64_t start = std::max<int64_t>(limit - int64_t{sizeof(Record) + UINT16_MAX}, 0);
  const Excerpt tail(heap, file, {start, limit});
  for (int64_t at = limit - int64_t{sizeof(Record)}; at >= start; --at) {
    std::string_view rest = tail.bytes().substr(at - start);
    const auto record = take<Record>(rest);
    if (record.signature == Record::kSignature && fits(record, rest)) return at;
  }
  return std::nullopt;
}

int64_t find_end_record(Heap& heap, const InputFile& file) {
  const auto found =
      find_last<zip::End>(heap, file, file.size(), [](const zip::End& end, std::string_view rest) {
        if (end.comment_length > rest.size()) return false;
        // An earlier archive must not pass for the one that was being written after it.
        if (rest.substr(end.comment_length).starts_with("PK\3\4")) {
          fail(TSR_BAD_FORMAT, "the archive is truncated: a member follows its last directory");
        }
        return true;
      });
  if (!found) refuse_without_directory(file);
  return *found;
}

struct Directory {
  Range bytes;
  uint64_t origin;  // what its offsets count from: the length of whatever precedes the archive
};

template <class End>
Directory directory_before(const InputFile& file, uint64_t offset) {
  const auto end = record_at<End>(file, offset);
  if (end.disk != 0) fail(TSR_BAD_FORMAT, "it is one part of a split archive");
  if (end.directory_size > offset) refuse_directory();
  const uint64_t start = offset - end.directory_size;
  if (end.directory_offset > start) refuse_directory();
  return {{static_cast<int64_t>(start), static_cast<int64_t>(offset)},
          start - end.directory_offset};
}

// The locator's offset counts from the origin too, so the ZIP64 record is known by where it ends.
Directory find_directory(Heap& heap, const InputFile& file) {
  const int64_t offset = find_end_record(heap, file);
  const int64_t locator = offset - int64_t{sizeof(zip::End64Locator)};
  if (record_at<zip::End64Locator>(file, locator).signature == zip::End64Locator::kSignature) {
    const auto found = find_last<zip::End64>(
        heap, file, locator, [](const zip::End64& end, std::string_view rest) {
          return end.bytes_after_this_field == zip::End64::kFixedBytesAfterLength + rest.size();
        });
    if (found) return directory_before<zip::End64>(file, *found);
  }
  return directory_before<zip::End>(file, offset);
}

// The flag that declares UTF-8 is ignored, because many programs write UTF-8 without it.
HeapString decode_name(Heap& heap, std::string_view bytes) {
  HeapString name{HeapAllocator<char>(heap)};
  name.reserve(bytes.size());
  while (!bytes.empty()) {
    if (const size_t length = character_length(bytes)) {
      name += take_bytes(bytes, length);
    } else {
      const auto escape = escaped(take<char>(bytes));
      name.append(escape.data(), escape.size());
    }
  }
  return name;
}

void apply_zip64_field(std::string_view extras, ZipMember& member) {
  while (extras.size() >= sizeof(zip::ExtraField)) {
    const auto field = take<zip::ExtraField>(extras);
    std::string_view contents = take_bytes(extras, field.length);
    if (field.kind != zip::ExtraField::kZip64) continue;
    for (uint64_t* number : {&member.size, &member.compressed_size, &member.header_offset}) {
      if (*number == zip::kSaturated) *number = take<uint64_t>(contents);
    }
    return;
  }
}

}  // namespace

// The declared number of members is not used: some writers let it saturate or wrap at 65535.
HeapVector<ZipMember> read_zip_directory(Heap& heap, const InputFile& file) {
  const auto [bytes, origin] = find_directory(heap, file);
  const Excerpt directory(heap, file, bytes);
  HeapVector<ZipMember> members{HeapAllocator<ZipMember>(heap)};
  for (std::string_view rest = directory.bytes(); !rest.empty();) {
    const auto entry = take<zip::DirectoryEntry>(rest);
    if (entry.signature != zip::DirectoryEntry::kSignature) refuse_directory();
    members.push_back({decode_name(heap, take_bytes(rest, entry.name_length)), entry.size,
                       entry.compressed_size, entry.header_offset, entry.crc, entry.method,
                       entry.flags});
    apply_zip64_field(take_bytes(rest, entry.extra_length), members.back());
    uint64_t& offset = members.back().header_offset;
    offset += std::min(origin, UINT64_MAX - offset);
    take_bytes(rest, entry.comment_length);
  }
  return members;
}

Range locate_zip_member(const InputFile& file, const ZipMember& member) {
  const auto header = record_at<zip::LocalHeader>(file, member.header_offset);
  if (header.signature != zip::LocalHeader::kSignature) {
    fail(TSR_BAD_FORMAT, "the archive is damaged: no member starts at byte ", member.header_offset);
  }
  const int64_t start =
      member.header_offset + sizeof(header) + header.name_length + header.extra_length;
  if (start > file.size() || member.compressed_size > static_cast<uint64_t>(file.size() - start)) {
    fail(TSR_BAD_FORMAT, "it claims ", member.compressed_size, " bytes from byte ", start,
         ", but the archive has only ", file.size());
  }
  return {start, start + static_cast<int64_t>(member.compressed_size)};
}

}  // namespace tensor::io
