#include "io/npy_header.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/quote.h"

namespace tensor::io {
namespace {

static_assert(std::endian::native == std::endian::little);

// What NumPy calls a dtype on a 64-bit Unix, besides the name that we use too.
struct Spellings {
  DType dtype;
  std::string_view descr;
  std::string_view letters;
  std::string_view aliases;  // separated by spaces
};

constexpr std::array<Spellings, 14> kSpellings{{
    {DType::boolean, "|b1", "?", "bool_"},
    {DType::int8, "|i1", "b", "byte"},
    {DType::int16, "<i2", "h", "short"},
    {DType::int32, "<i4", "i", "intc"},
    {DType::int64, "<i8", "lqnp", "int int_ intp long longlong"},
    {DType::uint8, "|u1", "B", "ubyte"},
    {DType::uint16, "<u2", "H", "ushort"},
    {DType::uint32, "<u4", "I", "uintc"},
    {DType::uint64, "<u8", "LQNP", "uint uintp ulong ulonglong"},
    {DType::float16, "<f2", "e", "half"},
    {DType::float32, "<f4", "f", "single"},
    {DType::float64, "<f8", "d", "float double"},
    {DType::complex64, "<c8", "F", "csingle"},
    {DType::complex128, "<c16", "D", "complex cdouble"},
}};

bool has_word(std::string_view words, std::string_view wanted) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (word == wanted) return true;
    words.remove_prefix(std::min(word.size() + 1, words.size()));
  }
  return false;
}

bool spells(std::string_view code, const Spellings& known) {
  if (code.size() == 1) return known.letters.find(code) != std::string_view::npos;
  return code == known.descr.substr(1) || code == name_of(known.dtype) ||
         has_word(known.aliases, code);
}

std::string_view why_unsupported(std::string_view code) {
  const auto kind_is = [&](std::string_view kinds) { return code.find_first_of(kinds) == 0; };
  if (kind_is("O") || code.starts_with("object")) return "pickled Python objects are never loaded";
  if (kind_is("SUa")) return "it holds strings, not numbers";
  if (kind_is("Mm")) return "it holds dates or durations; save them as int64";
  if (kind_is("V")) return "it holds raw bytes; if they are bfloat16, save them as float32";
  if (has_word("f12 f16 c24 c32 g G", code)) return "save long doubles as float64 or complex128";
  return "it is not a bool, integer, float or complex type of a known size";
}

}  // namespace

StoredType parse_descr(std::string_view descr) {
  const std::string_view code = descr.substr(descr.find_first_of("<>=|") == 0 ? 1 : 0);
  for (const Spellings& known : kSpellings) {
    if (spells(code, known)) return {known.dtype, descr.starts_with('>')};
  }
  fail(TSR_UNSUPPORTED_DTYPE, "dtype ", quote(descr), " is not supported: ", why_unsupported(code));
}

std::string_view descr_of(DType dtype) {
  for (const Spellings& known : kSpellings) {
    if (known.dtype == dtype) return known.descr;
  }
  fail(TSR_UNSUPPORTED_DTYPE, dtype, " has no .npy form; cast it to float32, which loses nothing");
}

}  // namespace tensor::io
