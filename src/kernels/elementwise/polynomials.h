#pragma once

// Written by fit_polynomials.py. Coefficients go from the lowest power up.
//
//   kExp      e^r = 1 + r + r^2 P(r), |r| <= ln(2) / 2
//   kLog      2 atanh(s) = 2 s + s^3 P(s^2), |s| <= 3 - sqrt(8)
//   kFineLog  2 atanh(s) = 2 s + 2/3 s^3 + s^5 P(s^2), likewise
//   kSin      sin(r) = r + r^3 P(r^2), |r| <= pi / 4 and a little
//   kCos      cos(r) = 1 + r^2 P(r^2), likewise
//   kAtan     atan(t) = t + t^3 P(t^2), |t| <= 1/2
//   kErf      erf(x) = x + x P(x^2), |x| <= 1
//   kErfTail  erf(1 + t) = 1 - e^P(t), 0 <= t <= 3 for float and 5 for double

#include <array>

namespace tensor::kernels {

template <class Real>
struct Fits;

template <>
struct Fits<float> {
  // Relative error 2^-26.1
  static constexpr std::array kExp{0x1.fffffep-2F, 0x1.5554bp-3F, 0x1.555718p-5F, 0x1.1227b8p-7F,
                                   0x1.6b7182p-10F};
  // Relative error 2^-30.2
  static constexpr std::array kLog{0x1.55557ap-1F, 0x1.995ed6p-2F, 0x1.31e08p-2F};
  // Relative error 2^-36.8
  static constexpr std::array kFineLog{0x1.999ap-2F, 0x1.245282p-2F, 0x1.dfa076p-3F};
  // Relative error 2^-27.3
  static constexpr std::array kSin{-0x1.55553ep-3F, 0x1.11048ep-7F, -0x1.986686p-13F};
  // Relative error 2^-31.9
  static constexpr std::array kCos{-0x1p-1F, 0x1.555544p-5F, -0x1.6c08d2p-10F, 0x1.99062p-16F};
  // Relative error 2^-27.5
  static constexpr std::array kAtan{-0x1.555512p-2F, 0x1.997b1cp-3F, -0x1.224b7ep-3F,
                                    0x1.a0127ep-4F, -0x1.a4356cp-5F};
  // Relative error 2^-29.3
  static constexpr std::array kErf{0x1.06eba8p-3F,  -0x1.81273ep-2F, 0x1.ce2cf2p-4F,
                                   -0x1.b7f88cp-6F, 0x1.54017p-8F,   -0x1.a3d7ecp-11F,
                                   0x1.4916f2p-14F};
  // Relative error 2^-26.7
  static constexpr std::array kErfTail{-0x1.d97fcp+0F,  -0x1.51c99ep+1F, -0x1.afaecap-1F,
                                       -0x1.53a698p-5F, 0x1.423478p-7F,  -0x1.d4ad5cp-10F,
                                       0x1.71f2b6p-13F};
};

template <>
struct Fits<double> {
  // Relative error 2^-55.5
  static constexpr std::array kExp{
      0x1.0000000000005p-1,  0x1.555555555553fp-3,  0x1.55555555520efp-5,  0x1.11111111177fap-7,
      0x1.6c16c17f3b41fp-10, 0x1.a01a017d8132bp-13, 0x1.a019a67262446p-16, 0x1.71de74709f0c9p-19,
      0x1.28a2c64e52574p-22, 0x1.ae8bbddeefaf2p-26};
  // Relative error 2^-59.5
  static constexpr std::array kLog{0x1.5555555555592p-1, 0x1.999999997ff2cp-2, 0x1.24924941dfe6fp-2,
                                   0x1.c71c52159af0ep-3, 0x1.74663ca73be59p-3, 0x1.39a1efec094c7p-3,
                                   0x1.2f037297063fcp-3};
  // Relative error 2^-66.3
  static constexpr std::array kFineLog{
      0x1.9999999999b3p-2,  0x1.2492492457d7cp-2, 0x1.c71c722d625ffp-3, 0x1.745ce9e509008p-3,
      0x1.3b1eebb2dff8fp-3, 0x1.0f7ff266c683p-3,  0x1.0e4254b5506b6p-3};
  // Relative error 2^-57.7
  static constexpr std::array kSin{-0x1.5555555555547p-3,  0x1.111111110f576p-7,
                                   -0x1.a01a019bae1fbp-13, 0x1.71de351f8dc2dp-19,
                                   -0x1.ae5e200222aa7p-26, 0x1.5d7e5aebf2a2fp-33};
  // Relative error 2^-63.7
  static constexpr std::array kCos{-0x1p-1,
                                   0x1.5555555555549p-5,
                                   -0x1.6c16c16c14bf2p-10,
                                   0x1.a01a019c2ab1ap-16,
                                   -0x1.27e4f7aa54c4ep-22,
                                   0x1.1ee9abf87a4bbp-29,
                                   -0x1.8f8df1eba888ep-37};
  // Relative error 2^-57.8
  static constexpr std::array kAtan{
      -0x1.5555555555516p-2, 0x1.999999999113ep-3, -0x1.249249215dc52p-3, 0x1.c71c7090dd58ep-4,
      -0x1.745cf4ca0c4abp-4, 0x1.3b113daec5ffbp-4, -0x1.10f31e624d29ap-4, 0x1.dfe96e0fc121p-5,
      -0x1.a3983ac162faep-5, 0x1.56f54d14b4d71p-5, -0x1.c17e4f9151339p-6, 0x1.4b81f45ccdb7ep-7};
  // Relative error 2^-56.0
  static constexpr std::array kErf{
      0x1.06eba8214db68p-3,  -0x1.812746b0379b2p-2,  0x1.ce2f21a0408cfp-4,  -0x1.b82ce311edfd3p-6,
      0x1.565bccf7e097bp-8,  -0x1.c02db0144c896p-11, 0x1.f9a2b74d41c63p-14, -0x1.f4ca1fcfb3304p-17,
      0x1.b97e3f4e3a5ecp-20, -0x1.5bfe588500a7cp-23, 0x1.d6e311c60f273p-27, -0x1.ab136970f52b5p-31};
  // Relative error 2^-54.5
  static constexpr std::array kErfTail{
      -0x1.d97fbf27aa2a2p+0,  -0x1.51c9b0006c1adp+1, -0x1.afabc11a30b49p-1,  -0x1.5477f09232ddp-5,
      0x1.48c9d23a70a83p-7,   -0x1.033f398d2ddbap-9, 0x1.f1a7ef85e1b89p-13,  0x1.b9e80f9e688p-16,
      -0x1.c9becdfd1e838p-16, 0x1.48832db150b85p-17, -0x1.2e799c16c6b02p-19, 0x1.3d8cc6b2c79fep-22,
      0x1.2467e754b1026p-27,  -0x1.e2464dfa75c8p-27, 0x1.bd13eeeffcd64p-29,  -0x1.93b4dc9882766p-32,
      0x1.363df9e4821aap-36};
};

}  // namespace tensor::kernels
