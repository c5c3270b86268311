#pragma once

#include "io/descriptor.h"
#include "io/stream.h"

namespace tensor::io {

// A regular file. Anything else has no length to check a header against, and is refused.
class InputFile final : public Source {
 public:
  explicit InputFile(const char* path);

  int64_t remaining() const override { return remaining_; }
  void read(std::span<std::byte> bytes) override;

 private:
  Descriptor file_;
  int64_t remaining_ = 0;
};

}  // namespace tensor::io
