#include "io/draft.h"

#include <algorithm>
#include <array>

#include "io/held_error.h"
#include "runtime/scratch.h"

namespace tensor::io {
namespace {

using Readers = platform::TemporaryFile::Readers;
using Copied = platform::TemporaryFile::Copied;

constexpr int64_t kCopyBufferBytes = int64_t{256} << 10;

// Most files have no extended attributes, and this much needs no allocation.
constexpr size_t kFirstMetadataBytes = 256;

}  // namespace

Draft::Draft(Heap& heap, const char* path, const platform::PathEnd& destination,
             const std::optional<FileStatus>& existing, int64_t fewest_bytes)
    : heap_(heap), destination_(destination) {
  // Renaming asks only the folder's permission, so the file's own has to be checked here.
  if (existing && existing->is_read_only) fail(TSR_IO_FAILED, "the file is read-only");
  if (existing) platform::require_write_permission(path);

  if (!existing || !platform::is_mount_point(path)) {
    const auto error =
        temporary_.create(destination.folder, existing ? Readers::owner : Readers::as_usual);
    if (!error) {
      require_room(file(), fewest_bytes);
      if (!existing || copy_metadata(path)) return;
      temporary_.remove_name();
    } else if (!existing || !error->forbids_replacing()) {
      fail(TSR_IO_FAILED, message_of(*error));
    }
  }
  prepare_to_copy(fewest_bytes);
}

bool Draft::copy_metadata(const char* path) const {
  for (size_t bytes = kFirstMetadataBytes;; bytes *= 4) {
    const SideScratch buffer(heap_, bytes);
    const Copied copied = temporary_.copy_metadata(path, {buffer.of<char>(), bytes});
    if (copied != Copied::needs_larger_buffer) return copied == Copied::all;
  }
}

// Such a draft needs no name, and may lie anywhere. A container may have no writable folder at all.
void Draft::prepare_to_copy(int64_t fewest_bytes) {
  target_ = destination_.open_for_writing();
  require_room(target_, fewest_bytes - target_.status().size);
  const File elsewhere = File::temporary_folder();
  // Text and compressed files outgrow their fewest bytes, so the roomier folder is tried first.
  std::array folders{&destination_.folder, &elsewhere};
  if (elsewhere.free_bytes() > destination_.folder.free_bytes()) std::swap(folders[0], folders[1]);
  for (const File* folder : folders) {
    if (folder->free_bytes() < fewest_bytes) continue;
    const auto error = temporary_.create(*folder, Readers::owner);
    if (!error) return temporary_.remove_name();
  }
  temporary_.file = File::in_memory();
}

void Draft::commit() {
  if (!target_.is_open()) {
    if (temporary_.replace(destination_)) return;
    target_ = destination_.open_for_writing();
  }
  copy_into_target();
}

// All the room is taken before an old byte changes, so only a failing disk or a crash can leave a
// mixture.
void Draft::copy_into_target() const {
  const int64_t size = file().status().size;
  const int64_t old_size = target_.status().size;
  const Scratch buffer(heap_, std::min(size, kCopyBufferBytes));
  const auto copy = [&](Range bytes) {
    for (int64_t at = bytes.begin; at < bytes.end; at += kCopyBufferBytes) {
      const std::span piece(buffer.of(), std::min(kCopyBufferBytes, bytes.end - at));
      read_exactly(file(), at, piece);
      target_.write_at(at, piece);
    }
  };

  // What lies past the old end goes first, since that can be undone.
  target_.reserve(std::min(size, old_size));
  try {
    copy({old_size, size});
    if (size > old_size) target_.sync();
  } catch (...) {
    HeldError().attempt([&] { target_.set_size(old_size); });
    throw;
  }

  constexpr std::string_view kDamage = "the file is partly overwritten: ";
  try {
    copy({0, std::min(size, old_size)});
    target_.set_size(size);
    target_.sync();
  } catch (const Error& error) {
    fail(error.status(), kDamage, error.what());
  } catch (const FileError& error) {
    fail(TSR_IO_FAILED, kDamage, message_of(error));
  }
}

}  // namespace tensor::io
