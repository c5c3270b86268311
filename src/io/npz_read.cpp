#include <algorithm>
#include <array>
#include <optional>

#include "base/quote.h"
#include "io/compression.h"
#include "io/file_access.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/zip_records.h"

namespace tensor {
namespace io {
namespace {

// Enough to show a misspelling, in a message that stays short.
constexpr int64_t kNamesInMessage = 8;

// macOS's Finder keeps the attributes of "a/b" in "__MACOSX/a/._b".
bool holds_attributes(std::string_view name) {
  return name.starts_with("__MACOSX/") && name.substr(name.rfind('/')).starts_with("/._");
}

const char* name_of_method(uint16_t method) {
  switch (method) {
    case 9:
      return "Deflate64";
    case 12:
      return "bzip2";
    case 14:
      return "LZMA";
    case 93:
      return "Zstandard";
    case 95:
      return "xz";
    default:
      return "unknown";
  }
}

void require_supported(const ZipMember& member) {
  if ((member.flags & zip::kEncryptedFlag) != 0) fail(TSR_BAD_FORMAT, "it is encrypted");
  if (member.method != zip::kStored && member.method != zip::kDeflated) {
    fail(TSR_BAD_FORMAT, "it is compressed by method ", member.method, " (",
         name_of_method(member.method), "); only stored and deflated members can be read");
  }
}

// A member's bytes, checked against what the directory says of them.
class MemberSource final : public Source {
 public:
  MemberSource(Heap& heap, const InputFile& file, const ZipMember& member)
      : member_(member), stored_(file, locate_zip_member(file, member)) {
    const bool deflated = member.method == zip::kDeflated;
    if (deflated ? member.size / kLargestDeflateRatio > member.compressed_size
                 : member.size != member.compressed_size) {
      fail(TSR_BAD_FORMAT, "it claims to hold ", member.size, " bytes, which its ",
           member.compressed_size, deflated ? " deflated" : " stored", " bytes cannot");
    }
    remaining_ = static_cast<int64_t>(member.size);
    if (deflated) inflater_.emplace(heap, stored_, Wrapper::none);
  }

  std::optional<int64_t> remaining() const override { return remaining_; }

  // Each piece is summed while it is still in cache.
  size_t read(std::span<std::byte> bytes) override {
    const size_t count = std::min<int64_t>(std::ssize(bytes), remaining_);
    bytes = bytes.first(count);
    while (!bytes.empty()) {
      const auto piece = bytes.first(std::min<size_t>(bytes.size(), kPieceBytes));
      if (!inflater_) {
        stored_.read(piece);
      } else if (inflater_->read_some(piece) < piece.size()) {
        fail(TSR_BAD_FORMAT, "it holds fewer than the ", member_.size, " bytes that it claims");
      }
      crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
      remaining_ -= std::ssize(piece);
      bytes = bytes.subspan(piece.size());
    }
    return count;
  }

  // Reads whatever is left, which the checksum covers too.
  void verify() {
    std::array<std::byte, 4096> unused;
    while (remaining_ > 0) read(unused);
    if (crc_ != member_.crc) {
      fail(TSR_BAD_FORMAT, "it is damaged: its CRC-32 is ", crc_, ", but should be ", member_.crc);
    }
  }

 private:
  const ZipMember& member_;
  FilePart stored_;
  std::optional<Inflater> inflater_;
  int64_t remaining_ = 0;
  uLong crc_ = 0;
};

Ref<Tensor> read_member(const Context& context, const InputFile& file, const ZipMember& member) {
  require_supported(member);
  MemberSource source(context.heap(), file, member);
  Ref<Tensor> array = read_npy(context, source);
  source.verify();
  return array;
}

}  // namespace
}  // namespace io

NpzArchive::NpzArchive(const Context& context, const char* path)
    : path_(path, HeapAllocator<char>(context.heap())),
      file_(context.heap(), path),
      entries_(path_.get_allocator()),
      sorted_(path_.get_allocator()),
      arrays_(path_.get_allocator()) {
  file_.spool(context);  // the directory is at the end
  HeapVector<io::ZipMember> members = io::read_zip_directory(context.heap(), file_);
  entries_.reserve(members.size());
  sorted_.reserve(members.size());
  for (io::ZipMember& member : members) {
    HeapString& name = member.name;
    const bool is_array = name.ends_with(io::kNpySuffix) && !io::holds_attributes(name);
    if (is_array) name.resize(name.size() - io::kNpySuffix.size());
    sorted_.push_back(entries_.size());
    entries_.push_back({std::move(member), is_array});
  }

  // Appending is how a zip archive is updated, so the last member of a name is the one to find. It
  // is listed where the first stood.
  std::sort(sorted_.begin(), sorted_.end(), [&](size_t a, size_t b) {
    return std::pair(entries_[a].key(), b) < std::pair(entries_[b].key(), a);
  });
  for (size_t i = 0; i < sorted_.size(); ++i) {
    const Entry& entry = entries_[sorted_[i]];
    const bool is_first = i + 1 == sorted_.size() || entries_[sorted_[i + 1]].key() != entry.key();
    if (entry.is_array && is_first) arrays_.push_back(sorted_[i]);
  }
  std::sort(arrays_.begin(), arrays_.end());
}

Ref<NpzArchive> NpzArchive::open(const Context& context, const char* path) {
  return io::with_file(path, [&] { return create(context.heap(), context, path); });
}

Ref<Tensor> NpzArchive::load(const Context& context, std::string_view name) const {
  return io::with_file(path_.c_str(), [&] {
    const Entry& entry = entry_named(name);
    return io::with_file(entry.member.name.c_str(),
                         [&] { return io::read_member(context, file_, entry.member); });
  });
}

const NpzArchive::Entry* NpzArchive::find(std::string_view name, bool is_array) const {
  const std::pair key(name, is_array);
  const auto found = std::partition_point(sorted_.begin(), sorted_.end(),
                                          [&](size_t i) { return entries_[i].key() < key; });
  return found != sorted_.end() && entries_[*found].key() == key ? &entries_[*found] : nullptr;
}

// As in NumPy, a member's whole name will do too.
const NpzArchive::Entry& NpzArchive::entry_named(std::string_view name) const {
  const Entry* entry = find(name, true);
  if (entry == nullptr) entry = find(name, false);
  if (entry == nullptr && name.ends_with(io::kNpySuffix)) {
    entry = find(name.substr(0, name.size() - io::kNpySuffix.size()), true);
  }
  if (entry != nullptr) return *entry;

  std::string names = count() == 0 ? "none" : "";
  for (int64_t i = 0; i < std::min(count(), io::kNamesInMessage); ++i) {
    names += concatenate(i > 0 ? ", " : "", quote(entries_[arrays_[i]].member.name));
  }
  if (count() > io::kNamesInMessage) {
    names += concatenate(" and ", count() - io::kNamesInMessage, " more");
  }
  fail(TSR_INVALID_ARGUMENT, "it has no array named ", quote(name, kQuotedPath), "; it has ",
       names);
}

}  // namespace tensor
