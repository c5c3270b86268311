#include "kernels/random/philox.h"

#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random/philox.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

void store_block(PhiloxKey key, PhiloxBlock counter, uint32_t offset, void* blocks, size_t slot) {
  counter[0] += offset;
  const PhiloxBlock block = philox(key, counter);
  std::memcpy(static_cast<PhiloxBlock*>(blocks) + slot, &block, sizeof(block));
}

void consecutive(PhiloxKey key, PhiloxBlock base, size_t count, void* blocks) {
  for (size_t i = 0; i < count; ++i) store_block(key, base, i, blocks, i);
}

void listed(PhiloxKey key, PhiloxBlock base, const uint32_t* offsets, size_t count, void* blocks) {
  for (size_t i = 0; i < count; ++i) store_block(key, base, offsets[i], blocks, i);
}

#else

// A vector holds the same word of several blocks.
constexpr hn::ScalableTag<uint32_t> d;
constexpr hn::ScalableTag<uint64_t> wide;
constexpr hn::ScalableTag<float> floats;
using Words = hn::Vec<decltype(d)>;
using Blocks = std::array<Words, 4>;
using RoundKeys = std::array<std::array<Words, 2>, kPhiloxRounds>;

constexpr size_t kLanes = hn::MaxLanes(d);
static_assert(kPhiloxBatch % kLanes == 0);

// A round waits on its multiplies; this many independent vectors of blocks fill the wait.
constexpr size_t kChains = 4;

HWY_INLINE RoundKeys round_keys(PhiloxKey key) {
  RoundKeys keys;
  for (auto& pair : keys) {
    pair = {hn::Set(d, key[0]), hn::Set(d, key[1])};
    key = next_round_key(key);
  }
  return keys;
}

// Of every four lanes, takes two from `a` and then two from `b`. That is one instruction on every
// target, but Highway 1.0 has no name for it.
template <int First, int Second, size_t... Lane>
HWY_INLINE Words pick_lanes(Words a, Words b, std::index_sequence<Lane...> /*lanes*/) {
  using Floats = decltype(hn::Vec<decltype(floats)>::raw);
  const Floats picked = __builtin_shufflevector(
      hn::BitCast(floats, a).raw, hn::BitCast(floats, b).raw,
      Lane / 4 * 4 + (Lane % 2 == 0 ? First : Second) + (Lane % 4 < 2 ? 0 : kLanes)...);
  return hn::BitCast(d, hn::Vec<decltype(floats)>{picked});
}

template <int First, int Second>
HWY_INLINE Words pick(Words a, Words b) {
  return pick_lanes<First, Second>(a, b, std::make_index_sequence<kLanes>());
}

struct Product {
  Words high;
  Words low;
};

// The middle two of every four lanes come out swapped, which saves a step.
HWY_INLINE Product multiply(Words x, uint32_t multiplier) {
  const Words odd_lanes = hn::BitCast(d, hn::ShiftRight<32>(hn::BitCast(wide, x)));
  const Words even = hn::BitCast(d, hn::MulEven(x, hn::Set(d, multiplier)));
  const Words odd = hn::BitCast(d, hn::MulEven(odd_lanes, hn::Set(d, multiplier)));
  return {pick<1, 3>(even, odd), pick<0, 2>(even, odd)};
}

// Words 2 and 3 are held with their lanes swapped so. Each product then crosses to the other half
// of the block in that half's order.
HWY_INLINE Blocks mix(const Blocks& x, const std::array<Words, 2>& key) {
  const Product first = multiply(x[0], kPhiloxMultipliers[0]);
  const Product second = multiply(x[2], kPhiloxMultipliers[1]);
  return {second.high ^ (x[1] ^ key[0]), second.low, first.high ^ (x[3] ^ key[1]), first.low};
}

HWY_INLINE Words swap_middle(Words x) { return pick<0, 2>(x, hn::Shuffle2301(x)); }

// Makes `Chains` vectors of blocks, from slot `at` on. Three words of the counter are the same for
// all, so half of the first two rounds moves out of the caller's loop.
template <size_t Chains, class Offsets>
HWY_INLINE void encrypt(const RoundKeys& keys, PhiloxBlock base, const Offsets& offsets_at,
                        size_t at, uint32_t* blocks) {
  std::array<Blocks, Chains> chains;
  // Unless it is told to unroll over them, Clang keeps the chains in memory.
#pragma GCC unroll 4
  for (size_t i = 0; i < Chains; ++i) {
    chains[i] = {hn::Set(d, base[0]) + offsets_at(at + i * kLanes), hn::Set(d, base[1]),
                 hn::Set(d, base[2]), hn::Set(d, base[3])};
  }
#pragma GCC unroll 4
  for (Blocks& chain : chains) chain = mix(mix(chain, keys[0]), keys[1]);
    // Unrolled, the compiler would put off each low half and spill both products instead.
#pragma GCC unroll 1
  for (size_t round = 2; round < kPhiloxRounds; ++round) {
#pragma GCC unroll 4
    for (Blocks& chain : chains) chain = mix(chain, keys[round]);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < Chains; ++i) {
    const Blocks& x = chains[i];
    hn::StoreInterleaved4(x[0], x[1], swap_middle(x[2]), swap_middle(x[3]), d,
                          blocks + 4 * i * kLanes);
  }
}

template <class Offsets>
HWY_INLINE void encrypt_all(PhiloxKey key, PhiloxBlock base, const Offsets& offsets_at,
                            size_t count, void* blocks) {
  const RoundKeys keys = round_keys(key);
  auto* to = static_cast<uint32_t*>(blocks);
  size_t at = 0;
  for (; at + kChains * kLanes <= count; at += kChains * kLanes) {
    encrypt<kChains>(keys, base, offsets_at, at, to + 4 * at);
  }
  for (; at < count; at += kLanes) {
    std::array<uint32_t, 4 * kLanes> padded;
    const bool whole = at + kLanes <= count;
    encrypt<1>(keys, base, offsets_at, at, whole ? to + 4 * at : padded.data());
    if (!whole) std::memcpy(to + 4 * at, padded.data(), (count - at) * sizeof(PhiloxBlock));
  }
}

void consecutive(PhiloxKey key, PhiloxBlock base, size_t count, void* blocks) {
  const auto offsets_at = [](size_t at) HWY_ATTR { return hn::Iota(d, 0) + hn::Set(d, at); };
  encrypt_all(key, base, offsets_at, count, blocks);
}

void listed(PhiloxKey key, PhiloxBlock base, const uint32_t* offsets, size_t count, void* blocks) {
  const auto offsets_at = [=](size_t at) HWY_ATTR { return hn::LoadU(d, offsets + at); };
  encrypt_all(key, base, offsets_at, count, blocks);
}

#endif

PhiloxKernels find_philox() { return {consecutive, listed}; }

}  // namespace
}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

PhiloxKernels philox_kernels(Isa isa) { return TENSOR_DISPATCH(isa, find_philox)(); }

}  // namespace tensor::kernels
#endif
