#include "kernels/random/distributions.h"
#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random/floats.cpp"
#include <hwy/foreach_target.h>

#include "kernels/random/variates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Not Min and Max, whose choice between -0 and 0 differs from target to target.
template <class Vector>
HWY_INLINE Vector at_most(Vector x, Vector limit) {
  return hn::IfThenElse(x > limit, limit, x);
}

template <class Vector>
HWY_INLINE Vector at_least(Vector x, Vector limit) {
  return hn::IfThenElse(x < limit, limit, x);
}

constexpr size_t kPairsPerGroup = kRandomGroup / 2;

// Where the first member of a pair lies.
constexpr size_t place_of(size_t pair) {
  return pair / kPairsPerGroup * kRandomGroup + pair % kPairsPerGroup;
}

// Takes `Groups` groups at a time. Three passes keep each chain of dependent steps short enough for
// the processor to overlap it with the next.
template <size_t Groups, class T, class Map>
HWY_INLINE void box_muller(const Map& map, T* values, size_t count) {
  using V = Variates<T, Groups * kPairsPerGroup>;
  const auto load = [](const T* from) HWY_ATTR {
    typename V::Batch batch;
    for (size_t i = 0; i < V::kChains; ++i)
      batch[i] = hn::LoadU(V::d, from + place_of(i * V::kLanes));
    return batch;
  };
  const auto store = [](const typename V::Batch& batch, T* to) HWY_ATTR {
    for (size_t i = 0; i < V::kChains; ++i)
      hn::StoreU(batch[i], V::d, to + place_of(i * V::kLanes));
  };
  alignas(64) std::array<T, kRandomTile> halfway;
  for (size_t pair = 0; pair < count / 2; pair += V::kBatch) {
    const auto parts = V::template reduce<2>(V::bits_of(load(values + place_of(pair))));
    store(parts.whole, &halfway[place_of(pair)]);
    store(parts.s, &halfway[place_of(pair) + kPairsPerGroup]);
  }
  for (size_t pair = 0; pair < count / 2; pair += V::kBatch) {
    T* at = &halfway[place_of(pair)];
    store(V::template exponential<2>(typename V::Reduced{load(at), load(at + kPairsPerGroup)}), at);
  }
  for (size_t pair = 0; pair < count / 2; pair += V::kBatch) {
    T* at = values + place_of(pair);
    const auto points =
        V::on_circle(load(&halfway[place_of(pair)]), V::bits_of(load(at + kPairsPerGroup)));
    for (size_t i = 0; i < V::kChains; ++i) {
      hn::StoreU(map(points.x[i]), V::d, at + place_of(i * V::kLanes));
      hn::StoreU(map(points.y[i]), V::d, at + place_of(i * V::kLanes) + kPairsPerGroup);
    }
  }
}

template <class T>
void normal(const Affine<T>& shared_map, T* values, size_t count) {
  // Wide vectors need two groups to fill a batch.
  constexpr size_t kGroups = Variates<T>::kBatch > kPairsPerGroup ? 2 : 1;
  const size_t bulk = count - count % (kGroups * kRandomGroup);
  const Affine<T> map = shared_map;
  const auto affine = [&](auto z) HWY_ATTR { return Variates<T>::apply(map, z); };
  if (map.origin == 0 && map.scale == 1) {
    box_muller<kGroups>([](auto z) HWY_ATTR { return z; }, values, bulk);
  } else {
    box_muller<kGroups>(affine, values, bulk);
  }
  box_muller<1>(affine, values + bulk, count - bulk);
}

// The sum is rounded down: to nearest, the first value of a range would get half its share.
template <class T>
void uniform(const UniformPlan<T>& shared_plan, T* values, size_t count) {
  using V = Variates<T>;
  const UniformPlan<T> plan = shared_plan;
  const auto origin = V::all(plan.map.origin);
  for (T* at = values; at < values + count; at += V::kLanes) {
    const auto offset = V::all(plan.map.scale) * V::uniform(V::bits_of(hn::LoadU(V::d, at)));
    const auto sum = origin + offset;
    const auto bits = hn::BitCast(V::signed_words, sum);
    const auto below = bits - (hn::BroadcastSignBit(bits) | hn::Set(V::signed_words, 1));
    const auto value = hn::IfThenElse(sum - origin > offset, hn::BitCast(V::d, below), sum);
    hn::StoreU(at_most(value * V::all(plan.factor), V::all(plan.last)), V::d, at);
  }
}

template <class T>
void exponential(const Affine<T>& shared_map, T* values, size_t count) {
  using V = Variates<T>;
  const Affine<T> map = shared_map;
  for (T* at = values; at < values + count; at += V::kBatch) {
    typename V::Batch words;
    for (size_t i = 0; i < V::kChains; ++i) words[i] = hn::LoadU(V::d, at + i * V::kLanes);
    const auto x = V::exponential(V::bits_of(words));
    for (size_t i = 0; i < V::kChains; ++i)
      hn::StoreU(V::apply(map, x[i]), V::d, at + i * V::kLanes);
  }
}

template <Proposal Kind, class V>
HWY_INLINE typename V::Batch propose(const typename V::WordBatch& first,
                                     const typename V::WordBatch& second) {
  if constexpr (Kind == Proposal::normal) {
    return V::on_circle(V::template exponential<2>(first), second).x;
  } else if constexpr (Kind == Proposal::exponential) {
    return V::exponential(first);
  } else {
    typename V::Batch x;
    for (size_t i = 0; i < V::kChains; ++i) x[i] = V::uniform(first[i]);
    return x;
  }
}

template <Proposal Kind, class T>
void attempt(const TruncatedPlan<T> plan, const WordOf<T>* words, size_t count, T* values,
             uint64_t* rejected) {
  using V = Variates<T>;
  for (size_t at = 0; at < count; at += V::kBatch) {
    typename V::WordBatch first;
    typename V::WordBatch second;
    for (size_t i = 0; i < V::kChains; ++i) {
      hn::LoadInterleaved2(V::words, words + 2 * (at + i * V::kLanes), first[i], second[i]);
    }
    const auto proposals = propose<Kind, V>(first, second);
    const auto budgets = Kind == Proposal::normal ? proposals : V::exponential(second);
    for (size_t i = 0; i < V::kChains; ++i) {
      const auto x = proposals[i];
      auto rejects = hn::Or(x<V::all(plan.least), x> V::all(plan.most));
      if constexpr (Kind != Proposal::normal) {
        const auto cost = V::all(plan.constant) + x * V::apply({plan.linear, plan.quadratic}, x);
        rejects = hn::Or(rejects, cost > budgets[i]);
      }
      mark_rejected(V::d, rejects, at + i * V::kLanes, rejected);
      const auto value = at_least(V::apply(plan.map, x), V::all(plan.first));
      hn::StoreU(at_most(value, V::all(plan.last)), V::d, values + at + i * V::kLanes);
    }
  }
}

template <class T>
void truncated(const TruncatedPlan<T>& plan, const WordOf<T>* words, size_t count, T* values,
               uint64_t* rejected) {
  switch (plan.proposal) {
    case Proposal::normal:
      return attempt<Proposal::normal>(plan, words, count, values, rejected);
    case Proposal::uniform:
      return attempt<Proposal::uniform>(plan, words, count, values, rejected);
    case Proposal::exponential:
      return attempt<Proposal::exponential>(plan, words, count, values, rejected);
  }
}

template <class T>
FloatKernels<T> find_floats() {
  return {normal<T>, uniform<T>, exponential<T>, truncated<T>};
}

}  // namespace
}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

template <class T>
FloatKernels<T> float_kernels(Isa isa) {
  return TENSOR_DISPATCH(isa, find_floats<T>)();
}

template FloatKernels<float> float_kernels(Isa);
template FloatKernels<double> float_kernels(Isa);

}  // namespace tensor::kernels
#endif
