#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensor::io {

// Bytes to read in order, of a length that is known beforehand.
class Source {
 public:
  virtual int64_t remaining() const = 0;

  // Fills `bytes`, which are no more than remain, or throws.
  virtual void read(std::span<std::byte> bytes) = 0;

 protected:
  ~Source() = default;
};

// Somewhere to write bytes in order.
class Sink {
 public:
  // Writes all of `bytes`, or throws.
  virtual void write(std::span<const std::byte> bytes) = 0;

 protected:
  ~Sink() = default;
};

}  // namespace tensor::io
