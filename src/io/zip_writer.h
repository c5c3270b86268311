#pragma once

#include <cstdint>
#include <span>

#include "io/held_error.h"
#include "io/output_file.h"
#include "io/stream.h"
#include "runtime/owned.h"

namespace tensor::io {

// Writes a zip archive through minizip. Its bytes depend on nothing but the members.
class ZipWriter final : public Sink {
 public:
  ZipWriter(Heap& heap, OutputFile& file);
  ~ZipWriter();
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;

  // `name` is UTF-8, and `size` counts bytes before compression.
  void start_member(const char* name, int64_t size, bool deflated);

  // Takes bytes as they are to be stored, so those of a deflated member are already deflated.
  void write(std::span<const std::byte> bytes) override;

  // `crc` is needed only for a deflated member.
  void end_member(uint32_t crc);

  void finish();

 private:
  void check(int status) const;
  void put(std::span<const std::byte> bytes);
  void flush();
  void add_zip64_end();

  OutputFile& file_;
  HeapVector<std::byte> pending_;  // the bytes after the first `flushed_`
  int64_t flushed_ = 0;
  int64_t position_ = 0;
  uint64_t member_count_ = 0;
  int64_t member_size_ = 0;
  bool abandoned_ = false;
  HeldError error_;
  void* archive_ = nullptr;
};

}  // namespace tensor::io
