#include "io/output_file.h"

#include "io/held_error.h"

namespace tensor::io {
namespace {

std::optional<FileStatus> find_existing(const char* path) {
  const std::optional<FileStatus> found = platform::find_file(path);
  if (found && found->kind == FileStatus::folder) fail(TSR_IO_FAILED, "it is a folder, not a file");
  return found;
}

}  // namespace

OutputFile::OutputFile(const Context& context, const char* path, int64_t fewest_bytes)
    : context_(context), existing_(find_existing(path)), destination_(path) {
  if (existing_ && (destination_.is_descriptor || existing_->kind != FileStatus::regular)) {
    open_directly(path, *existing_, fewest_bytes);
  } else if (destination_.is_descriptor) {
    fail(TSR_IO_FAILED, "cannot open: Bad file descriptor");
  } else {
    draft_.emplace(context.heap(), path, destination_, existing_, fewest_bytes);
    start_ = 0;
  }
}

// A failed save takes back what it added to a file, unless someone else has added to it too.
OutputFile::~OutputFile() {
  HeldError().attempt([&] {
    if (old_end_ && written_ > 0 && direct_.status().size == *old_end_ + written_)
      direct_.set_size(*old_end_);
  });
}

void OutputFile::open_directly(const char* path, const FileStatus& existing, int64_t fewest_bytes) {
  const bool is_regular = existing.kind == FileStatus::regular;
  direct_ = destination_.host_file();
  // A regular file is then one that another process has open, at a position that cannot be shared.
  if (!direct_.is_open())
    direct_ = File::open(path, is_regular ? FileAccess::append : FileAccess::write);
  if (!direct_.is_open()) fail(TSR_IO_FAILED, "it is a pipe that nothing is reading");
  if (!direct_.allows(FileAccess::write)) fail(TSR_IO_FAILED, "it is not open for writing");

  if (!direct_.allows(FileAccess::append)) start_ = direct_.position();
  if (!is_regular) return;
  const int64_t position = start_.value_or(existing.size);
  require_room(direct_, fewest_bytes - std::max<int64_t>(existing.size - position, 0));
  if (position == existing.size) old_end_ = position;
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const size_t count = file().write_some(bytes).value_or(0);
    if (count == 0) wait_for_pipe(context_, file(), FileAccess::write);
    written_ += static_cast<int64_t>(count);
    bytes = bytes.subspan(count);
  }
}

void OutputFile::overwrite(int64_t offset, std::span<const std::byte> bytes) {
  file().write_at(start_.value_or(0) + offset, bytes);
}

void OutputFile::commit() {
  if (draft_) draft_->commit();
  old_end_.reset();
}

}  // namespace tensor::io
