#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/mtx_header.h"
#include "io/scan.h"

namespace tensor::io {

// Turns lines of a Matrix Market file into entries. Threads may share one.
class MtxParser {
 public:
  // Pairs of indices from 0, which an array has none of, and values of the header's dtype.
  struct Target {
    int64_t* indices;
    std::byte* values;
    int64_t room;
  };

  struct Progress {
    int64_t entries = 0;
    int64_t lines = 0;
    const char* fault = nullptr;  // the word that stopped it, if any
    int number = 0;               // that word's position in its line
  };

  explicit MtxParser(const MtxHeader& header);

  // Reads whole lines, up to a fault or an entry that there is no room for.
  Progress parse(std::string_view text, Target target) const noexcept;

  // Explains the fault in a text that starts at `first_line`.
  [[noreturn]] void refuse(const Progress& progress, int64_t first_line) const;

 private:
  // One of the numbers in each entry.
  struct Part {
    const char* name;
    bool is_whole;
    int64_t lowest;
    uint64_t highest;
  };

  template <int kIndices>
  Progress parse_lines(std::string_view text, Target target) const;

  MtxHeader header_;
  std::array<Part, 4> parts_{};
};

}  // namespace tensor::io
