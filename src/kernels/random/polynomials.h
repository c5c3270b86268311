#pragma once

#include <array>

namespace tensor::kernels {

// Chebyshev fits, lowest power first. Seeded values depend on every bit of them, so they are final.
//
//   ln((1 + s) / (1 - s)) = s * kLogarithm(s * s)  for |s| <= 3 - sqrt(8)
//   sin(t * pi / 4)       = t * kSine(t * t)       for |t| <= 1
//   cos(t * pi / 4)       = kCosine(t * t)         for |t| <= 1
//   2^r                   = kPowerOfTwo(r)         for |r| <= 1/2
template <class T>
struct Polynomials;

template <>
struct Polynomials<float> {
  static constexpr std::array kLogarithm{0x1p+1F, 0x1.55555cp-1F, 0x1.997c3p-2F, 0x1.2ee61p-2F};
  static constexpr std::array kSine{0x1.921fb6p-1F, -0x1.4abbbap-4F, 0x1.465ec4p-9F,
                                    -0x1.2d9b4p-15F};
  static constexpr std::array kCosine{0x1p+0F, -0x1.3bd3ccp-2F, 0x1.03c1eap-6F, -0x1.55cb98p-12F,
                                      0x1.db6492p-19F};
  static constexpr std::array kPowerOfTwo{0x1p+0F,        0x1.62e43p-1F,  0x1.ebfbep-3F,
                                          0x1.c6af6cp-5F, 0x1.3b2a54p-7F, 0x1.5f089p-10F,
                                          0x1.44138ap-13F};
};

template <>
struct Polynomials<double> {
  static constexpr std::array kLogarithm{0x1p+1,
                                         0x1.5555555555558p-1,
                                         0x1.99999999952e2p-2,
                                         0x1.2492492df148dp-2,
                                         0x1.c71c62e5800a1p-3,
                                         0x1.7462b4ab2ef6bp-3,
                                         0x1.39fe606542ddep-3,
                                         0x1.2b584aae78a57p-3};
  static constexpr std::array kSine{
      0x1.921fb54442d18p-1,  -0x1.4abbce625be41p-4,  0x1.466bc677587f8p-9, -0x1.32d2cce2e5b19p-15,
      0x1.50782fda12d96p-22, -0x1.e30071afc3e59p-30, 0x1.e3f38399551bfp-38};
  static constexpr std::array kCosine{0x1p+0,
                                      -0x1.3bd3cc9be45dep-2,
                                      0x1.03c1f081b5acp-6,
                                      -0x1.55d3c7e3cb241p-12,
                                      0x1.e1f5068688d5bp-19,
                                      -0x1.a6d1eef479be1p-26,
                                      0x1.f9ce245cada0bp-34,
                                      -0x1.b2f3eb054afcdp-42};
  static constexpr std::array kPowerOfTwo{0x1p+0,
                                          0x1.62e42fefa39efp-1,
                                          0x1.ebfbdff82c598p-3,
                                          0x1.c6b08d704a0c2p-5,
                                          0x1.3b2ab6fba1ddap-7,
                                          0x1.5d87fe78a5276p-10,
                                          0x1.430913096fd9fp-13,
                                          0x1.ffcbfc670dcd4p-17,
                                          0x1.62bfd47773353p-20,
                                          0x1.b524fae627834p-24,
                                          0x1.e6063f7217bc6p-28,
                                          0x1.e9d3fe3952179p-32};
};

}  // namespace tensor::kernels
