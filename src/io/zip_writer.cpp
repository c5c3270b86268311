#include "io/zip_writer.h"

#include <minizip/zip.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "io/npy.h"
#include "io/zip_records.h"

namespace tensor::io {
namespace {

// A member must be declared ZIP64 before it is deflated, which can make it slightly larger.
constexpr int64_t kLargestPlainMember = 0xF0000000;

constexpr uLong kMadeOnUnix = 3 << 8 | zip::kZip64Version;
constexpr uLong kFirstDayOf1980 = 0x00210000;  // the earliest date there is, which NumPy uses too
constexpr uLong kOrdinaryFile = uLong{S_IFREG | 0644} << 16;

ZipWriter& writer_at(void* address) { return *static_cast<ZipWriter*>(address); }

}  // namespace

ZipWriter::ZipWriter(Heap& heap, OutputFile& file)
    : file_(file), pending_(HeapAllocator<std::byte>(heap)) {
  if (!file.is_seekable()) fail(TSR_IO_FAILED, "an archive cannot go to a pipe or a terminal");
  zlib_filefunc64_def calls{};
  calls.opaque = this;
  calls.zopen64_file = [](void* self, const void*, int) { return self; };
  calls.zclose_file = calls.zerror_file = [](void*, void*) { return 0; };
  calls.ztell64_file = [](void* self, void*) -> ZPOS64_T { return writer_at(self).position_; };
  calls.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
    writer_at(self).position_ = static_cast<int64_t>(offset);
    return origin == ZLIB_FILEFUNC_SEEK_SET ? 0 : -1;
  };
  // Failures are kept from minizip, which leaks memory after some of them.
  calls.zwrite_file = [](void* self, void*, const void* bytes, uLong count) {
    ZipWriter& writer = writer_at(self);
    if (writer.abandoned_) return count;
    writer.error_.attempt([&] { writer.put({static_cast<const std::byte*>(bytes), count}); });
    return count;
  };
  archive_ = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &calls);
  if (archive_ == nullptr) throw std::bad_alloc();
}

ZipWriter::~ZipWriter() {
  abandoned_ = true;
  if (archive_ != nullptr) zipClose(archive_, nullptr);
}

void ZipWriter::start_member(const char* name, int64_t size, bool deflated) {
  const zip_fileinfo facts{.dosDate = kFirstDayOf1980, .external_fa = kOrdinaryFile};
  const std::string_view text = name;
  const bool is_ascii = std::none_of(text.begin(), text.end(), [](char c) { return c & 0x80; });
  // In raw mode minizip compresses nothing, so zlib's memory can come from the heap.
  check(zipOpenNewFileInZip4_64(archive_, name, &facts, nullptr, 0, nullptr, 0, nullptr,
                                deflated ? zip::kDeflated : zip::kStored, Z_DEFAULT_COMPRESSION,
                                /*raw=*/deflated, 0, 0, 0, nullptr, 0, kMadeOnUnix,
                                is_ascii ? 0 : zip::kUtf8Flag, size > kLargestPlainMember));
  member_size_ = size;
  ++member_count_;
}

void ZipWriter::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const size_t count = std::min<size_t>(bytes.size(), kPieceBytes);
    check(zipWriteInFileInZip(archive_, bytes.data(), count));
    if (std::ssize(pending_) >= kPieceBytes) flush();
    bytes = bytes.subspan(count);
  }
}

void ZipWriter::end_member(uint32_t crc) {
  check(zipCloseFileInZipRaw64(archive_, member_size_, crc));
}

void ZipWriter::finish() {
  check(zipClose(std::exchange(archive_, nullptr), nullptr));
  if (member_count_ > UINT16_MAX) add_zip64_end();
  flush();
}

void ZipWriter::check(int status) const {
  error_.rethrow();
  if (status == ZIP_INTERNALERROR) throw std::bad_alloc();
  if (status != ZIP_OK) fail(TSR_INTERNAL, "minizip failed with status ", status);
}

// minizip either appends or fills in a header, and no flush falls inside a header.
void ZipWriter::put(std::span<const std::byte> bytes) {
  const int64_t at = position_ - flushed_;
  if (at < 0) {
    file_.overwrite(position_, bytes);
  } else {
    pending_.resize(std::max(pending_.size(), at + bytes.size()));
    std::copy(bytes.begin(), bytes.end(), pending_.begin() + at);
  }
  position_ += std::ssize(bytes);
}

void ZipWriter::flush() {
  file_.write(pending_);
  flushed_ += std::ssize(pending_);
  pending_.clear();
}

// minizip 1.1 writes the records that hold a large count only if the archive is large too.
void ZipWriter::add_zip64_end() {
  struct [[gnu::packed]] {
    zip::End64 end64;
    zip::End64Locator locator;
    zip::End end;
  } tail{};
  std::memcpy(&tail, &pending_[pending_.size() - sizeof(tail)], sizeof(tail));
  if (tail.end64.signature == zip::End64::kSignature &&
      tail.locator.signature == zip::End64Locator::kSignature) {
    return;
  }
  position_ -= sizeof(zip::End);
  tail.end64 = {
      .signature = zip::End64::kSignature,
      .bytes_after_this_field = sizeof(zip::End64) - offsetof(zip::End64, version_made_by),
      .version_made_by = zip::kZip64Version,
      .version_needed = zip::kZip64Version,
      .count_on_disk = member_count_,
      .count = member_count_,
      .directory_size = static_cast<uint64_t>(position_) - tail.end.directory_offset,
      .directory_offset = tail.end.directory_offset};
  tail.locator = {zip::End64Locator::kSignature, 0, static_cast<uint64_t>(position_), 1};
  put(std::as_bytes(std::span(&tail, 1)));
}

}  // namespace tensor::io
