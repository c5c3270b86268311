#pragma once

#include <optional>

#include "io/file_access.h"
#include "runtime/heap.h"

namespace tensor::io {

// A new file that takes the place of a regular one on `commit`, and is removed otherwise. It is
// renamed if it can be, and else copied in.
class Draft {
 public:
  // `existing` is the file at `path`, if there is one.
  Draft(Heap& heap, const char* path, const platform::PathEnd& destination,
        const std::optional<FileStatus>& existing, int64_t fewest_bytes);

  const File& file() const { return temporary_.file; }
  void commit();

 private:
  bool copy_metadata(const char* path) const;
  void prepare_to_copy(int64_t fewest_bytes);
  void copy_into_target() const;

  Heap& heap_;
  const platform::PathEnd& destination_;
  platform::TemporaryFile temporary_;
  File target_;  // open once the draft is known to be for copying
};

}  // namespace tensor::io
