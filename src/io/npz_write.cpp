#include <algorithm>
#include <optional>

#include "base/quote.h"
#include "io/compression.h"
#include "io/file_access.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/zip_writer.h"

namespace tensor::io {
namespace {

// A zip archive counts a name's bytes in 16 bits.
constexpr size_t kLongestName = UINT16_MAX - kNpySuffix.size();

void check_name(std::string_view name) {
  if (name.size() > kLongestName) {
    fail(TSR_LIMIT_EXCEEDED, "the name ", quote(name), " has ", name.size(),
         " bytes, more than the limit of ", kLongestName);
  }
  for (size_t at = 0, length = 0; at < name.size(); at += length) {
    length = character_length(name.substr(at));
    if (length == 0) fail(TSR_INVALID_ARGUMENT, "the name ", quote(name), " is not UTF-8");
  }
}

void check_names(Heap& heap, std::span<const char* const> names) {
  HeapVector<std::string_view> sorted(names.begin(), names.end(),
                                      HeapAllocator<std::string_view>(heap));
  for (const std::string_view name : sorted) check_name(name);
  std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end()) {
    fail(TSR_INVALID_ARGUMENT, "the name ", quote(*twice), " is given twice");
  }
}

// Passes bytes on, and sums them.
class Checksummed final : public Sink {
 public:
  explicit Checksummed(Sink& next) : next_(next) {}

  void write(std::span<const std::byte> bytes) override {
    if (bytes.empty()) return;  // zlib takes a null pointer as a request to start again
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    next_.write(bytes);
  }

  uint32_t crc() const { return crc_; }

 private:
  Sink& next_;
  uLong crc_ = 0;
};

void write_members(Context& context, std::span<const char* const> names, Tensors tensors,
                   int64_t bytes, bool deflated, ZipWriter& archive) {
  std::optional<Deflater> deflater;
  if (deflated) deflater.emplace(context.heap(), archive, Wrapper::none);
  HeapString name{HeapAllocator<char>(context.heap())};
  int64_t done = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    const int64_t size = npy_size(*tensors[i]);
    name.assign(names[i]).append(kNpySuffix);
    archive.start_member(name, size, deflated);
    for (int pass = 0; pass < archive.passes(); ++pass) {
      Checksummed summed(deflater ? static_cast<Sink&>(*deflater) : archive);
      write_npy(context, *tensors[i], summed, done, bytes);
      if (deflater) deflater->finish();
      archive.end_pass(summed.crc());
    }
    done += size;
  }
}

}  // namespace

void save_npz(Context& context, const char* path, std::span<const char* const> names,
              Tensors tensors, uint32_t flags) {
  require_known_flags(flags, TSR_COMPRESS);
  if (names.size() != tensors.size()) {
    fail(TSR_INVALID_ARGUMENT, "name_count is ", names.size(), ", but tensor_count is ",
         tensors.size());
  }
  check_names(context.heap(), names);

  const bool deflated = (flags & TSR_COMPRESS) != 0;
  with_file(path, [&] {
    int64_t bytes = 0;
    for (size_t i = 0; i < names.size(); ++i) {
      bytes = checked_add(bytes, with_file(names[i], [&] { return npy_size(*tensors[i]); }));
    }
    OutputFile file(context, path, deflated ? bytes / kLargestDeflateRatio : bytes);
    ZipWriter archive(context.heap(), file);
    write_members(context, names, tensors, bytes, deflated, archive);
    archive.finish();
    file.commit();
  });
}

}  // namespace tensor::io
