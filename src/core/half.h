#pragma once

#include <bit>
#include <cstdint>

namespace tensor {

// The two 16-bit floats are storage formats: arithmetic happens in float32. The conversions round
// to nearest even and are written with selects, so that loops over them vectorise.
struct Float16 {
  uint16_t bits;

  static Float16 from(float value) {
    const auto wide = std::bit_cast<uint32_t>(value);
    const uint32_t magnitude = wide & 0x7FFFFFFFU;
    // Adding 0.5 leaves the float32 adder to round a denormal's ten bits into place.
    const uint32_t denormal =
        std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3F000000U;
    const uint32_t normal = (magnitude - 0x38000000U + 0xFFFU + ((magnitude >> 13) & 1U)) >> 13;
    const uint32_t special = magnitude > 0x7F800000U ? 0x7E00U : 0x7C00U;
    const uint32_t finite = magnitude < 0x38800000U ? denormal : normal;
    const uint32_t narrow = magnitude >= 0x47800000U ? special : finite;
    return {static_cast<uint16_t>(narrow | ((wide >> 16) & 0x8000U))};
  }

  float widen() const {
    const uint32_t shifted = (bits & 0x7FFFU) << 13;
    const auto denormal =
        std::bit_cast<uint32_t>(std::bit_cast<float>(shifted + 0x38800000U) - 0x1p-14F);
    const uint32_t finite = shifted < 0x00800000U ? denormal : shifted + 0x38000000U;
    const uint32_t wide = shifted >= 0x0F800000U ? shifted | 0x7F800000U : finite;
    return std::bit_cast<float>(wide | ((bits & 0x8000U) << 16));
  }
};

struct BFloat16 {
  uint16_t bits;

  static BFloat16 from(float value) {
    const auto wide = std::bit_cast<uint32_t>(value);
    const uint32_t rounded = wide + 0x7FFFU + ((wide >> 16) & 1U);
    const bool is_nan = (wide & 0x7FFFFFFFU) > 0x7F800000U;
    return {static_cast<uint16_t>((is_nan ? wide | 0x00400000U : rounded) >> 16)};
  }

  float widen() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) << 16); }
};

}  // namespace tensor
