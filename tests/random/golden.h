#pragma once

// Seeded values are a stored format. A change that needs other numbers here breaks it.

#include <tensor.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace golden {

inline constexpr uint64_t kSeed = 0x0123456789ABCDEF;
inline constexpr uint64_t kStream = 0xFEDCBA9876543210;
inline constexpr uint64_t kPosition = (uint64_t{1} << 34) - 1001;
inline constexpr int64_t kCount = 100'000;

// 64-bit FNV-1a.
inline uint64_t hash(const void* data, size_t bytes) {
  uint64_t state = 0xCBF29CE484222325;
  for (size_t i = 0; i < bytes; ++i) {
    state = (state ^ static_cast<const uint8_t*>(data)[i]) * 0x100000001B3;
  }
  return state;
}

template <auto Function, auto... Parameters>
tsr_error* call(tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
  return Function(context, rng, Parameters..., result);
}

// Draws from the weights 0, 1, 2, 3, 4, 0, 1 and so on.
template <int64_t Count>
tsr_error* categorical(tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
  std::vector<int32_t> weights(Count);
  for (int32_t i = 0; i < Count; ++i) weights[i] = i % 5;
  const int64_t count = Count;
  tsr_tensor* copy = nullptr;
  tsr_error* error = tsr_from_buffer(context, TSR_INT32, 1, &count, weights.data(),
                                     Count * sizeof(int32_t), &copy);
  if (error == nullptr) error = tsr_fill_categorical(context, rng, copy, result);
  tsr_release(copy);
  return error;
}

template <int Percent>
tsr_error* bernoulli(tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
  return tsr_fill_bernoulli(context, rng, Percent / 100.0, result);
}

// Both parameters are in thousandths.
template <auto Function, int64_t First, int64_t Second>
tsr_error* fractions(tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
  return Function(context, rng, First / 1000.0, Second / 1000.0, result);
}

struct Case {
  tsr_error* (*fill)(tsr_context*, tsr_rng*, tsr_tensor*);
  tsr_dtype dtype;
  uint64_t hash;  // of kCount values from kPosition on
};

inline constexpr auto kCases = std::to_array<Case>({
    {call<tsr_fill_normal, 0, 1>, TSR_FLOAT32, 0xAA9A94C7DE3AEE5D},
    {call<tsr_fill_normal, 0, 1>, TSR_FLOAT64, 0x46E514A8DAF6848E},
    {call<tsr_fill_normal, -7, 3>, TSR_FLOAT32, 0x489845D931161A21},
    {call<tsr_fill_normal, -7, 3>, TSR_FLOAT64, 0x1CE9FC4DF0DC2C4F},
    {call<tsr_fill_truncated_normal, 1, 3, -5, 7>, TSR_FLOAT32, 0x21A53F8BA2875E07},
    {call<tsr_fill_truncated_normal, 1, 3, -5, 7>, TSR_FLOAT64, 0x62A43BD32B656A29},
    {call<tsr_fill_truncated_normal, 1, 3, 0, 5>, TSR_FLOAT32, 0x858DF5A5B0454800},
    {call<tsr_fill_truncated_normal, 1, 3, 0, 5>, TSR_FLOAT64, 0xC00E2D6BA627838F},
    {call<tsr_fill_truncated_normal, 1, 3, 5, 6>, TSR_FLOAT32, 0x0593C1CD6245E109},
    {call<tsr_fill_truncated_normal, 1, 3, 5, 6>, TSR_FLOAT64, 0x6AC87B7EA6B5980E},
    {call<tsr_fill_truncated_normal, 1, 3, -12, -9>, TSR_FLOAT32, 0xF718D9C0653A860E},
    {call<tsr_fill_truncated_normal, 1, 3, -12, -9>, TSR_FLOAT64, 0xA1446308C8609216},
    {call<tsr_fill_uniform, 0, 1>, TSR_FLOAT32, 0x6B063CDF5FAE71DD},
    {call<tsr_fill_uniform, 0, 1>, TSR_FLOAT64, 0xABDA68AAB48EEC66},
    {call<tsr_fill_uniform, -7, 3>, TSR_FLOAT32, 0x548D314E3BC463DC},
    {call<tsr_fill_uniform, -7, 3>, TSR_FLOAT64, 0x70A26E6BECEF6B57},
    {call<tsr_fill_integers, 0, 2, 0>, TSR_BOOL, 0x1C98B618D268CAF0},
    {call<tsr_fill_integers, -100, 100, 0>, TSR_INT8, 0xF4A3F7A64E0C06C4},
    {call<tsr_fill_integers, 0, 60'000, 0>, TSR_UINT16, 0x2A9B2C5560C82004},
    {call<tsr_fill_integers, 0, 100'000'000, 0>, TSR_INT32, 0x4C6F48BB14EF1C4A},
    {call<tsr_fill_integers, 0, 3'000'000'000, 0>, TSR_UINT32, 0xA4FBCD8F06C26AC6},
    {call<tsr_fill_integers, -2, INT64_MAX, 0>, TSR_INT64, 0xA45F99A64767F7AA},
    {call<tsr_fill_integers, 0, -1, TSR_INCLUSIVE | TSR_UNSIGNED_BOUNDS>, TSR_UINT64,
     0x003017E66F309AF0},
    {call<tsr_fill_integers, -5, 1000, 0>, TSR_FLOAT32, 0x80643612F0E3808A},
    {call<tsr_fill_integers, -5, 1'000'000'000'000, 0>, TSR_FLOAT64, 0x7C384DDCC186D7B0},
    {call<tsr_fill_exponential, 3>, TSR_FLOAT32, 0xD5FFAC4285763939},
    {call<tsr_fill_exponential, 3>, TSR_FLOAT64, 0x1BD444E441EF466F},
    {bernoulli<30>, TSR_BOOL, 0x1C125B226E9AA019},
    {bernoulli<85>, TSR_FLOAT32, 0x8F94AD50DA41EBC8},
    {categorical<6>, TSR_UINT8, 0xB1716F235DDDFD2F},
    {categorical<70'001>, TSR_INT64, 0xB503FA5C1EDDCAA3},
    {call<tsr_fill_permutation>, TSR_INT32, 0xB0DE15939E5D633D},
    {call<tsr_fill_permutation>, TSR_INT64, 0x1EBFB5B2D5FA5561},
    {fractions<tsr_fill_gamma, 3, 7000>, TSR_FLOAT32, 0x1389E88F554B446E},
    {fractions<tsr_fill_gamma, 3, 7000>, TSR_FLOAT64, 0xCA20F53EF93F17B0},
    {fractions<tsr_fill_gamma, 500, 300>, TSR_FLOAT32, 0x670B53162C705C07},
    {fractions<tsr_fill_gamma, 500, 300>, TSR_FLOAT64, 0xCF68E84F971976FA},
    {fractions<tsr_fill_gamma, 1000, 300>, TSR_FLOAT32, 0xC2474848A80E2E09},
    {fractions<tsr_fill_gamma, 1000, 300>, TSR_FLOAT64, 0xF996923A16D7610B},
    {fractions<tsr_fill_gamma, 2500, 1000>, TSR_FLOAT32, 0xF13BC30D1FBEC356},
    {fractions<tsr_fill_gamma, 2500, 1000>, TSR_FLOAT64, 0xB8A0A326912B86D0},
    {fractions<tsr_fill_gamma, 1'000'000'000, 300>, TSR_FLOAT32, 0x327858974C664F7B},
    {fractions<tsr_fill_gamma, 1'000'000'000, 300>, TSR_FLOAT64, 0x10E2A87C3DB5AB86},
    {fractions<tsr_fill_beta, 3, 10>, TSR_FLOAT32, 0xA289D933F158053A},
    {fractions<tsr_fill_beta, 3, 10>, TSR_FLOAT64, 0xC6E678AAC15444D3},
    {fractions<tsr_fill_beta, 500, 7000>, TSR_FLOAT32, 0x8534145AEF5BA245},
    {fractions<tsr_fill_beta, 500, 7000>, TSR_FLOAT64, 0x257B8C84B03FBA9B},
    {fractions<tsr_fill_beta, 1000, 1200>, TSR_FLOAT32, 0x290A2234E1CE3486},
    {fractions<tsr_fill_beta, 1000, 1200>, TSR_FLOAT64, 0x64B9194CDA80F231},
    {fractions<tsr_fill_beta, 2000, 5000>, TSR_FLOAT32, 0x033068E03C212C1B},
    {fractions<tsr_fill_beta, 2000, 5000>, TSR_FLOAT64, 0x64701F088AD71B61},
});

}  // namespace golden
