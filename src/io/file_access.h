#pragma once

// What reading and writing files share.

#include "base/error.h"
#include "base/quote.h"
#include "platform/platform.h"
#include "runtime/context.h"

namespace tensor::io {

using platform::File;
using platform::FileAccess;
using platform::FileError;
using platform::FileStatus;

inline std::string message_of(const FileError& error) {
  return concatenate("cannot ", error.action(), ": ", error.what());
}

// All work on a file, or on an archive's member, runs in this. It puts the path in front of any
// error from `body`.
template <class Body>
auto with_file(const char* path, const Body& body) {
  const platform::CancellationHeld held;
  try {
    return body();
  } catch (const Error& error) {
    fail(error.status(), quote(path, kQuotedPath), ": ", error.what());
  } catch (const FileError& error) {
    fail(TSR_IO_FAILED, quote(path, kQuotedPath), ": ", message_of(error));
  }
}

// The host may cancel meanwhile.
inline void wait_for_pipe(const Context& context, const File& pipe, FileAccess access) {
  constexpr int kMillisecondsBetweenCheckpoints = 5;
  do {
    context.checkpoint();
  } while (
      !pipe.wait_until_ready(access, context.is_watched() ? kMillisecondsBetweenCheckpoints : -1));
}

inline void read_exactly(const File& file, int64_t offset, std::span<std::byte> bytes) {
  if (!file.read_at(offset, bytes)) {
    fail(TSR_IO_FAILED, "the file became shorter while it was being read");
  }
}

// Refuses at once to write more than the file system has free.
inline void require_room(const File& file, int64_t bytes) {
  if (const int64_t free = file.free_bytes(); bytes > free) {
    fail(TSR_IO_FAILED, "cannot write ", bytes, " bytes: the file system has ", free, " free");
  }
}

}  // namespace tensor::io
