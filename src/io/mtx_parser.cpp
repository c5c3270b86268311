#include "io/mtx_parser.h"

#include <cstring>

#include "base/quote.h"

namespace tensor::io {
namespace {

// Stands for the position of a word that starts an entry too many.
constexpr int kNoRoom = -1;

// The remedy for a decimal comma or a spreadsheet's separators.
const char* advice_for(std::string_view word) {
  return word.find_first_of(",;") != std::string_view::npos
             ? "; spaces or tabs must separate numbers, and the decimal mark is a point"
             : "";
}

}  // namespace

MtxParser::MtxParser(const MtxHeader& header) : header_(header) {
  Part* part = parts_.data();
  if (header.format == MtxFormat::coordinate) {
    *part++ = {"row index", true, 1, static_cast<uint64_t>(header.rows)};
    *part++ = {"column index", true, 1, static_cast<uint64_t>(header.columns)};
  }
  const bool is_negated = header.symmetry == Symmetry::skew;
  if (header.field == MtxField::integer) {
    *part = {"value", true, is_negated ? -INT64_MAX : INT64_MIN, INT64_MAX};
  } else if (header.field == MtxField::unsigned_integer) {
    *part = {"value", true, 0, is_negated ? 0 : UINT64_MAX};
  } else if (header.field == MtxField::complex) {
    part[0] = {"real part"};
    part[1] = {"imaginary part"};
  } else {
    *part = {"value"};
  }
}

template <int kIndices>
MtxParser::Progress MtxParser::parse_lines(std::string_view text, Target target) const {
  const char* const end = text.data() + text.size();
  const int numbers = header_.numbers_per_entry();
  const std::array<Part, 4> parts = parts_;
  int64_t entries = 0;
  int64_t lines = 0;
  const char* at = text.data();

  const auto move_to = [&](const char* stop) {
    if (stop == nullptr) return false;
    at = *stop == ' ' ? skip_blanks(stop + 1) : skip_blanks(stop);
    return true;
  };
  const auto read_whole = [&](const Part& part, Wide& value) __attribute__((always_inline)) {
    const char* stop = scan_whole(at, value);
    return value >= part.lowest && value <= part.highest && move_to(stop);
  };
  const auto read_index = [&](const Part& part, int64_t& index) __attribute__((always_inline)) {
    uint64_t digits = 0;
    const char* stop = at + scan_digits(at, digits);
    if (is_space(*stop) && digits - 1 < part.highest) [[likely]] {
      index = static_cast<int64_t>(digits) - 1;
      return move_to(stop);
    }
    Wide value = 0;
    if (!read_whole(part, value)) return false;
    index = static_cast<int64_t>(value) - 1;
    return true;
  };
  const auto store = [&](auto value) {
    std::memcpy(target.values, &value, sizeof(value));
    target.values += sizeof(value);
  };

  for (; at != end; at = skip_line(at), ++lines) {
    at = skip_blanks(at);
    if (ends_data(*at)) continue;
    if (entries == target.room) return {entries, lines, at, kNoRoom};
    for (int number = 0; number < kIndices; ++number) {
      if (!read_index(parts[number], *target.indices++)) return {entries, lines, at, number};
    }
    for (int number = kIndices; number < numbers; ++number) {
      if (parts[number].is_whole) {
        Wide value = 0;
        if (!read_whole(parts[number], value)) return {entries, lines, at, number};
        store(static_cast<uint64_t>(value));
      } else {
        double value = 0;
        if (!move_to(scan_real(at, end, value))) return {entries, lines, at, number};
        store(value);
      }
    }
    if (!ends_data(*at)) return {entries, lines, at, numbers};
    if (numbers == kIndices) store(1.0);
    ++entries;
  }
  return {entries, lines};
}

MtxParser::Progress MtxParser::parse(std::string_view text, Target target) const noexcept {
  return header_.format == MtxFormat::array ? parse_lines<0>(text, target)
                                            : parse_lines<2>(text, target);
}

void MtxParser::refuse(const Progress& progress, int64_t first_line) const {
  const std::string line = concatenate("line ", first_line + progress.lines, ": ");
  const std::string_view word = word_at(progress.fault);
  if (progress.number == kNoRoom) {
    fail(TSR_BAD_FORMAT, line, quote(word), " follows the last of the ", header_.count,
         " entries that the size line calls for");
  }
  if (progress.number == header_.numbers_per_entry()) {
    fail(TSR_BAD_FORMAT, line, quote(word), " follows the ", parts_[progress.number - 1].name,
         "; each line must hold one ", name_of(header_.field), " entry");
  }

  const Part& part = parts_[progress.number];
  if (ends_data(*progress.fault)) fail(TSR_BAD_FORMAT, line, "the entry lacks its ", part.name);
  if (!part.is_whole) {
    fail(TSR_BAD_FORMAT, line, "the ", part.name, " ", quote(word), " is not a number",
         advice_for(word));
  }
  const bool is_negated =
      header_.symmetry == Symmetry::skew && progress.number >= header_.indices_per_entry();
  fail(TSR_BAD_FORMAT, line, "the ", part.name, " ", quote(word), " is not a whole number from ",
       part.lowest, " to ", part.highest, is_negated ? ", whose negative fits the field too" : "",
       advice_for(word));
}

}  // namespace tensor::io
