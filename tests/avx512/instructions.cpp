// The AVX-512 instructions of our kernels that LLVM cannot lower for AVX2, lane by lane after
// Intel's manual. If a link lacks "avx512.NAME", add it here with the parameters of
// llvm.x86.avx512.NAME.

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>

#include "platform/platform.h"

// The linker sends the library's question about the CPU here.
using tensor::platform::CpuFeatures;
CpuFeatures real_features() asm("__real__ZN6tensor8platform12cpu_featuresEv");
CpuFeatures claimed_features() asm("__wrap__ZN6tensor8platform12cpu_featuresEv");
CpuFeatures claimed_features() {
  // Tests hide AVX-512 as they would on a CPU that has it.
  const char* tunables = std::getenv("GLIBC_TUNABLES");
  const bool is_hidden = tunables != nullptr && std::strstr(tunables, "-AVX512F") != nullptr;
  return {.avx2 = real_features().avx2, .avx512 = !is_hidden};
}

namespace {

template <class T, int kBytes = 64>
using Vector [[gnu::vector_size(kBytes)]] = T;

template <class V>
constexpr int kLanes = sizeof(V) / sizeof(V{}[0]);

// The bit of vfpclass's immediate for each kind of value.
template <class T>
int classes_of(T x) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  const bool is_quiet = (std::bit_cast<Bits>(x) >> (std::numeric_limits<T>::digits - 2) & 1) != 0;
  if (std::isnan(x)) return is_quiet ? 0x01 : 0x80;
  if (x == 0) return std::signbit(x) ? 0x04 : 0x02;
  if (std::isinf(x)) return std::signbit(x) ? 0x10 : 0x08;
  return (std::isnormal(x) ? 0 : 0x20) | (std::signbit(x) ? 0x40 : 0);
}

template <class T>
T rounded(T x, int mode) {
  if (mode % 4 == 0) return std::nearbyint(x);
  return mode % 4 == 1 ? std::floor(x) : mode % 4 == 2 ? std::ceil(x) : std::trunc(x);
}

// `table` has a bit for each combination of three.
uint64_t ternary_logic(uint64_t a, uint64_t b, uint64_t c, int table) {
  uint64_t result = 0;
  for (int row = 0; row < 8; ++row) {
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

// Each 16 bytes hold eight words of `a` and then eight of `b`.
int packed_word(Vector<int16_t> a, Vector<int16_t> b, int i) {
  return (i % 16 < 8 ? a : b)[i / 16 * 8 + i % 8];
}

int sum_of_differences(Vector<uint8_t> a, Vector<uint8_t> b, int first) {
  int sum = 0;
  for (int i = first; i < first + 8; ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

template <class V>
auto from_pair(V a, V b, uint64_t index) {
  return (index & kLanes<V> ? b : a)[index % kLanes<V>];
}

// The i-th of the lanes that a mask selects, if there are so many.
template <class V, class Mask>
auto compressed(V a, V rest, Mask mask, int i) {
  for (int lane = 0, seen = 0; lane < kLanes<V>; ++lane) {
    if ((mask[lane] & 1) != 0 && seen++ == i) return a[lane];
  }
  return rest[i];
}

using Bytes = Vector<uint8_t>;
using Words = Vector<int16_t>;
using Halves = Vector<uint16_t, 32>;
using Ints = Vector<uint32_t>;
using Longs = Vector<uint64_t>;
using Count = Vector<uint64_t, 16>;
using Floats = Vector<float>;
using Doubles = Vector<double>;
using Floats4 = Vector<float, 16>;
using Floats8 = Vector<float, 32>;
using Doubles2 = Vector<double, 16>;
using Doubles4 = Vector<double, 32>;

// Without mask registers, LLVM passes N booleans as the N lanes of 16 bytes.
using Mask2 = Vector<int64_t, 16>;
using Mask4 = Vector<int32_t, 16>;
using Mask8 = Vector<int16_t, 16>;
using Mask16 = Vector<int8_t, 16>;

}  // namespace

// Defines an instruction by what it puts in lane `i`.
#define INSTRUCTION(name, Result, parameters, lane) DEFINE(__LINE__, name, Result, parameters, lane)
#define DEFINE(line, ...) DEFINE_AT(line, __VA_ARGS__)
#define DEFINE_AT(line, name, Result, parameters, lane)          \
  Result instruction_##line parameters asm("avx512." name);      \
  Result instruction_##line parameters {                         \
    Result result{};                                             \
    for (int i = 0; i < kLanes<Result>; ++i) result[i] = (lane); \
    return result;                                               \
  }

INSTRUCTION("fpclass.pd.128", Mask2, (Doubles2 a, int wanted), classes_of(a[i]) & wanted ? -1 : 0)
INSTRUCTION("fpclass.ps.128", Mask4, (Floats4 a, int wanted), classes_of(a[i]) & wanted ? -1 : 0)
INSTRUCTION("fpclass.pd.256", Mask4, (Doubles4 a, int wanted), classes_of(a[i]) & wanted ? -1 : 0)
INSTRUCTION("fpclass.ps.256", Mask8, (Floats8 a, int wanted), classes_of(a[i]) & wanted ? -1 : 0)
INSTRUCTION("fpclass.pd.512", Mask8, (Doubles a, int wanted), classes_of(a[i]) & wanted ? -1 : 0)
INSTRUCTION("fpclass.ps.512", Mask16, (Floats a, int wanted), classes_of(a[i]) & wanted ? -1 : 0)

INSTRUCTION("mask.rndscale.pd.512", Doubles, (Doubles a, int mode, Doubles rest, uint8_t mask, int),
            mask >> i & 1 ? rounded(a[i], mode) : rest[i])
INSTRUCTION("mask.rndscale.ps.512", Floats, (Floats a, int mode, Floats rest, uint16_t mask, int),
            mask >> i & 1 ? rounded(a[i], mode) : rest[i])
INSTRUCTION("mask.cvtpd2ps.512", Floats8, (Doubles a, Floats8 rest, uint8_t mask, int),
            mask >> i & 1 ? static_cast<float>(a[i]) : rest[i])
INSTRUCTION("mask.vcvtps2ph.512", Halves, (Floats a, int, Halves rest, uint16_t mask),
            mask >> i & 1 ? _cvtss_sh(a[i], _MM_FROUND_TO_NEAREST_INT) : rest[i])

INSTRUCTION("min.pd.512", Doubles, (Doubles a, Doubles b, int), a[i] < b[i] ? a[i] : b[i])
INSTRUCTION("min.ps.512", Floats, (Floats a, Floats b, int), a[i] < b[i] ? a[i] : b[i])
INSTRUCTION("max.pd.512", Doubles, (Doubles a, Doubles b, int), a[i] > b[i] ? a[i] : b[i])
INSTRUCTION("max.ps.512", Floats, (Floats a, Floats b, int), a[i] > b[i] ? a[i] : b[i])

INSTRUCTION("packuswb.512", Bytes, (Words a, Words b), std::clamp(packed_word(a, b, i), 0, 255))
INSTRUCTION("pmulhu.w.512", Words, (Words a, Words b),
            uint32_t{static_cast<uint16_t>(a[i])} * static_cast<uint16_t>(b[i]) >> 16)
INSTRUCTION("psrl.w.512", Words, (Words a, Count count),
            count[0] < 16 ? static_cast<uint16_t>(a[i]) >> count[0] : 0)
INSTRUCTION("psrl.d.512", Ints, (Ints a, Count count), count[0] < 32 ? a[i] >> count[0] : 0)
INSTRUCTION("psrl.q.512", Longs, (Longs a, Count count), count[0] < 64 ? a[i] >> count[0] : 0)
INSTRUCTION("psad.bw.512", Longs, (Bytes a, Bytes b), sum_of_differences(a, b, 8 * i))
INSTRUCTION("pternlog.d.512", Ints, (Ints a, Ints b, Ints c, int table),
            ternary_logic(a[i], b[i], c[i], table))
INSTRUCTION("pternlog.q.512", Longs, (Longs a, Longs b, Longs c, int table),
            ternary_logic(a[i], b[i], c[i], table))

INSTRUCTION("mask.compress.v16i32", Ints, (Ints a, Ints rest, Mask16 mask),
            compressed(a, rest, mask, i))
INSTRUCTION("permvar.di.512", Longs, (Longs a, Longs index), a[index[i] % 8])
INSTRUCTION("permvar.df.512", Doubles, (Doubles a, Longs index), a[index[i] % 8])
INSTRUCTION("permvar.si.512", Ints, (Ints a, Ints index), a[index[i] % 16])
INSTRUCTION("permvar.sf.512", Floats, (Floats a, Ints index), a[index[i] % 16])
INSTRUCTION("vpermi2var.hi.512", Words, (Words a, Words index, Words b), from_pair(a, b, index[i]))
INSTRUCTION("vpermi2var.d.512", Ints, (Ints a, Ints index, Ints b), from_pair(a, b, index[i]))
INSTRUCTION("vpermi2var.q.512", Longs, (Longs a, Longs index, Longs b), from_pair(a, b, index[i]))
INSTRUCTION("vpermi2var.ps.512", Floats, (Floats a, Ints index, Floats b),
            from_pair(a, b, index[i]))
INSTRUCTION("vpermi2var.pd.512", Doubles, (Doubles a, Longs index, Doubles b),
            from_pair(a, b, index[i]))
