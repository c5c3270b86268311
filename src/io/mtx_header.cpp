#include "io/mtx_header.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "base/arithmetic.h"
#include "base/quote.h"
#include "io/scan.h"
#include "io/short_text.h"

namespace tensor::io {
namespace {

// In the order of their enums.
constexpr std::array kFormats{"coordinate", "array"};
constexpr std::array kFields{"real", "complex", "integer", "unsigned-integer", "pattern"};
constexpr std::array kSymmetries{"general", "symmetric", "skew-symmetric", "hermitian"};

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(),
                    [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

// The words of one line at a time.
class Words {
 public:
  explicit Words(LineReader& lines) : lines_(lines) {}

  // Moves to the next line that is not blank, if there is one.
  bool next_line() {
    do {
      const std::string_view text = lines_.unread();
      if (text.empty()) return false;
      line_ = lines_.line_number();
      const char* start = text.data();
      at_ = skip_blanks(start);
      lines_.skip(skip_line(at_) - start, 1);
    } while (is_line_end(*at_));
    return true;
  }

  bool at_comment() const { return *at_ == '%'; }

  // Empty at the end of the line.
  std::string_view take() {
    const std::string_view word = word_at(at_);
    at_ = skip_blanks(at_ + word.size());
    return word;
  }

  template <class... Parts>
  [[noreturn]] void refuse(tsr_status status, const Parts&... parts) const {
    fail(status, "line ", line_, ": ", parts...);
  }

 private:
  LineReader& lines_;
  const char* at_ = "";
  int64_t line_ = 1;
};

size_t choose(Words& words, std::string_view word, const char* part,
              std::span<const char* const> keywords) {
  for (size_t i = 0; i < keywords.size(); ++i) {
    if (is_keyword(word, keywords[i])) return i;
  }
  std::string choices;
  for (size_t i = 0; i < keywords.size(); ++i) {
    choices += concatenate(i == 0 ? "" : i + 1 < keywords.size() ? ", " : " or ", keywords[i]);
  }
  words.refuse(TSR_BAD_FORMAT, "the banner's ", part, " is ",
               word.empty() ? "missing" : quote(word), "; it must be ", choices);
}

void require_no_more(Words& words, const char* last_part) {
  if (words.at_comment()) return;
  const std::string_view word = words.take();
  if (!word.empty()) words.refuse(TSR_BAD_FORMAT, quote(word), " follows the ", last_part);
}

// What a matrix is often downloaded or saved as, known by some bytes near the start.
struct OtherFile {
  size_t offset;
  std::string_view signature;
  const char* advice;
};

constexpr std::array<OtherFile, 9> kOtherFiles{{
    {0, "\xFF\xFE", "UTF-16; save it as UTF-8"},
    {0, "\xFE\xFF", "UTF-16; save it as UTF-8"},
    {0, "\x1F\x8B", "gzipped twice; decompress it once"},
    {0, "BZh", "compressed by bzip2; decompress it first"},
    {0, "\3757zXZ", "compressed by xz; decompress it first"},
    {0, "\x28\xB5\x2F\xFD", "compressed by Zstandard; decompress it first"},
    {0, "PK\3\4", "a zip or .npz archive; extract the matrix, or use tsr_npz_open"},
    {0, "\x93NUMPY", "in NumPy's format; read it with tsr_load_npy"},
    {257, "ustar", "a tar archive; extract the matrix first"},
}};

void read_magic(Words& words, std::string_view start) {
  if (!words.next_line()) words.refuse(TSR_BAD_FORMAT, "the file is empty");
  const std::string_view word = words.take();
  // Passing the banner to printf as its format leaves one percent sign.
  if (is_keyword(word, "%%matrixmarket") || is_keyword(word, "%matrixmarket")) return;
  for (const auto& [offset, signature, advice] : kOtherFiles) {
    if (offset < start.size() && start.substr(offset).starts_with(signature)) {
      words.refuse(TSR_BAD_FORMAT, "the file is ", advice);
    }
  }
  words.refuse(TSR_BAD_FORMAT, "it is not a Matrix Market file: it starts with ", quote(word),
               ", not \"%%MatrixMarket\"");
}

void read_banner(Words& words, MtxHeader& header) {
  choose(words, words.take(), "object", std::array{"matrix"});
  header.format = static_cast<MtxFormat>(choose(words, words.take(), "format", kFormats));
  const std::string_view field = words.take();
  header.field = is_keyword(field, "double")
                     ? MtxField::real
                     : static_cast<MtxField>(choose(words, field, "field", kFields));
  header.symmetry = static_cast<Symmetry>(choose(words, words.take(), "symmetry", kSymmetries));
  require_no_more(words, "banner's symmetry");
  if (header.format == MtxFormat::array && header.field == MtxField::pattern) {
    words.refuse(TSR_BAD_FORMAT, "a pattern must be in coordinate format, not an array");
  }
}

int64_t read_size(Words& words, const char* part) {
  const std::string_view word = words.take();
  if (word.empty()) words.refuse(TSR_BAD_FORMAT, "the size line lacks the ", part);
  Wide size = 0;
  if (scan_whole(&word.front(), size) == nullptr || size < 0 || size > INT64_MAX) {
    words.refuse(TSR_BAD_FORMAT, "the ", part, ", ", quote(word),
                 ", is not a whole number from 0 to ", INT64_MAX);
  }
  return static_cast<int64_t>(size);
}

void read_sizes(Words& words, MtxHeader& header) {
  do {
    if (!words.next_line()) words.refuse(TSR_BAD_FORMAT, "the file ends before its size line");
  } while (words.at_comment());
  header.rows = read_size(words, "number of rows");
  header.columns = read_size(words, "number of columns");
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    words.refuse(TSR_BAD_FORMAT, "a ", name_of(header.symmetry), " matrix must be square, not ",
                 header.rows, " x ", header.columns);
  }

  if (header.format == MtxFormat::coordinate) {
    header.count = read_size(words, "number of entries");
    require_no_more(words, "number of entries");
    return;
  }
  require_no_more(words, "number of columns, but an array's size line has only two numbers");
  const Wide cells = Wide{std::max<int64_t>(header.rows, 1)} * std::max<int64_t>(header.columns, 1);
  if (cells > INT64_MAX / size_of(header.dtype())) {
    words.refuse(TSR_LIMIT_EXCEEDED, "an array of ", header.rows, " x ", header.columns,
                 " is more than 2^63 bytes");
  }
  header.count = header.stored_cells();
}

}  // namespace

DType MtxHeader::dtype() const {
  constexpr std::array kDTypeOfField{DType::float64, DType::complex128, DType::int64, DType::uint64,
                                     DType::float64};
  return kDTypeOfField[static_cast<size_t>(field)];
}

int MtxHeader::numbers_per_entry() const {
  if (field == MtxField::pattern) return indices_per_entry();
  return indices_per_entry() + (field == MtxField::complex ? 2 : 1);
}

int64_t MtxHeader::stored_cells() const {
  if (symmetry == Symmetry::general) return rows * columns;
  return rows * (rows - 1) / 2 + (symmetry == Symmetry::skew ? 0 : rows);
}

const char* name_of(MtxField field) { return kFields[static_cast<size_t>(field)]; }
const char* name_of(Symmetry symmetry) { return kSymmetries[static_cast<size_t>(symmetry)]; }

MtxHeader read_mtx_header(LineReader& lines) {
  Words words(lines);
  MtxHeader header{};
  read_magic(words, lines.unread());
  read_banner(words, header);
  read_sizes(words, header);
  // Each number takes at least a byte, which lets a file's length refute an absurd count.
  if (header.count > lines.most_bytes() / header.numbers_per_entry()) {
    words.refuse(TSR_BAD_FORMAT, "the file is too short for the ", header.count,
                 " entries that it declares");
  }
  return header;
}

void write_mtx_header(const MtxHeader& header, Sink& sink) {
  ShortText<160> text;
  text.add("%%MatrixMarket matrix");
  for (const char* word : {kFormats[static_cast<size_t>(header.format)], name_of(header.field),
                           name_of(header.symmetry)}) {
    text.add(" ");
    text.add(word);
  }
  text.add("\n");
  text.add(header.rows);
  text.add(" ");
  text.add(header.columns);
  if (header.format == MtxFormat::coordinate) {
    text.add(" ");
    text.add(header.count);
  }
  text.add("\n");
  sink.write(std::as_bytes(std::span<const char>(std::string_view(text))));
}

}  // namespace tensor::io
