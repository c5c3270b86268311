#include "kernels/random/gamma.h"

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random/gamma.cpp"
#include <hwy/foreach_target.h>

#include "kernels/random/variates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// One vector at a time, for the few values that are in doubt.
template <class T>
using Few = Variates<T, Variates<T>::kLanes>;

// Near 1, rounding 1 + t first would leave gaps between the values of a large shape.
template <class V>
HWY_INLINE typename V::Vector cube_of(typename V::Vector t) {
  const auto root = V::all(1) + t;
  const auto expanded = V::all(1) + t * (V::all(3) + t * (V::all(3) + t));
  return hn::IfThenElse(t < V::all(-0.25), root * root * root, expanded);
}

// The bound is within a few hundredths of the true chance, so little that it doubts is kept.
template <class V, class T>
HWY_INLINE auto is_doubtful(const CubePlan<T>& plan, typename V::Vector z, typename V::Vector t,
                            typename V::Words word) {
  const auto bound = V::all(plan.squeeze) * ((z * z) * (z * z));
  return bound >= V::uniform(hn::Not(word)) * hn::Min(V::all(1), V::all(1) + t);
}

template <class T>
void squeeze(const CubePlan<T>& shared_plan, const T* normals, const WordOf<T>* words, size_t count,
             T* cubes, uint64_t* doubtful) {
  using V = Variates<T>;
  const CubePlan<T> plan = shared_plan;
  for (size_t group = 0; group < count; group += kRandomGroup) {
    uint64_t marks = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < kRandomGroup; i += V::kLanes) {
      const auto z = hn::LoadU(V::d, normals + group + i);
      const auto t = V::all(plan.spread) * z;
      const auto word = hn::LoadU(V::words, words + group + i);
      mark_rejected(V::d, is_doubtful<V>(plan, z, t, word), i, &marks);
      hn::StoreU(cube_of<V>(t), V::d, cubes + group + i);
    }
    doubtful[group / 64] |= marks << group % 64;
  }
}

template <class T>
void test(const CubePlan<T>& plan, const T* normals, const WordOf<T>* words, size_t count, T* cubes,
          uint64_t* rejected) {
  using V = Few<T>;
  for (size_t at = 0; at < count; at += V::kLanes) {
    const auto z = hn::LoadU(V::d, normals + at);
    const auto t = V::all(plan.spread) * z;
    const auto word = hn::LoadU(V::words, words + at);
    const auto series = t * (V::all(1) + t * (t * V::all(T{1} / 3) - V::all(0.5)));
    const auto cost = V::all(plan.weight) * (series + V::minus_log1p({t})[0]);
    const auto fails = hn::Or(t <= V::all(-1), cost > V::exponential({word})[0]);
    mark_rejected(V::d, hn::And(is_doubtful<V>(plan, z, t, word), fails), at, rejected);
    hn::StoreU(cube_of<V>(t), V::d, cubes + at);
  }
}

template <class T>
void lone_normals(const WordOf<T>* words, size_t count, T* normals) {
  using V = Few<T>;
  for (size_t at = 0; at < count; at += V::kLanes) {
    typename V::WordBatch first;
    typename V::WordBatch second;
    hn::LoadInterleaved2(V::words, words + 2 * at, first[0], second[0]);
    hn::StoreU(V::on_circle(V::template exponential<2>(first), second).x[0], V::d, normals + at);
  }
}

template <class T>
void gamma(const GammaPlan<T>& shared_plan, const T* cubes, const WordOf<T>* words, size_t count,
           T* values) {
  using V = Variates<T>;
  const GammaPlan<T> plan = shared_plan;
  const auto store = [&](typename V::Vector x, size_t at) HWY_ATTR {
    hn::StoreU(hn::IfThenElse(x < V::all(plan.most), x, V::all(plan.most)), V::d, values + at);
  };
  if (words == nullptr) {
    for (size_t at = 0; at < count; at += V::kLanes) {
      store(V::all(plan.factor) * hn::LoadU(V::d, cubes + at), at);
    }
    return;
  }
  // Two passes keep each chain of dependent steps short enough to overlap with the next.
  for (size_t at = 0; at < count; at += V::kBatch) {
    typename V::WordBatch word;
    for (size_t i = 0; i < V::kChains; ++i)
      word[i] = hn::LoadU(V::words, words + at + i * V::kLanes);
    const auto e = V::exponential(word);
    for (size_t i = 0; i < V::kChains; ++i) {
      hn::StoreU(V::all(plan.rate) * e[i], V::d, values + at + i * V::kLanes);
    }
  }
  for (size_t at = 0; at < count; at += V::kBatch) {
    typename V::Batch x;
    typename V::Batch halvings;
    for (size_t i = 0; i < V::kChains; ++i) {
      x[i] = V::all(plan.factor) * hn::LoadU(V::d, cubes + at + i * V::kLanes);
      halvings[i] = hn::LoadU(V::d, values + at + i * V::kLanes);
    }
    x = V::shrink(x, halvings, plan.exponent);
    for (size_t i = 0; i < V::kChains; ++i) store(x[i], at + i * V::kLanes);
  }
}

// Taking the smaller share from 1 reaches every number just below 1.
template <class V>
HWY_INLINE typename V::Vector share_of(typename V::Vector x, typename V::Vector y) {
  const auto smaller = hn::Min(x, y) / (x + y);
  return hn::IfThenElse(x > y, V::all(1) - smaller, smaller);
}

template <class T>
void beta(const BetaPlan<T>& shared_plan, const T* x_cubes, const T* y_cubes,
          const WordOf<T>* words, size_t count, T* values) {
  using V = Variates<T>;
  const BetaPlan<T> plan = shared_plan;
  const auto x_at = [&](size_t at)
                        HWY_ATTR { return V::all(plan.x_factor) * hn::LoadU(V::d, x_cubes + at); };
  const auto y_at = [&](size_t at)
                        HWY_ATTR { return V::all(plan.y_factor) * hn::LoadU(V::d, y_cubes + at); };
  if (words == nullptr) {
    for (size_t at = 0; at < count; at += V::kLanes) {
      hn::StoreU(share_of<V>(x_at(at), y_at(at)), V::d, values + at);
    }
    return;
  }
  // The halvings wait in `values`, negated where they are x's. None is 0.
  for (size_t at = 0; at < count; at += V::kBatch) {
    typename V::WordBatch first;
    typename V::WordBatch second;
    for (size_t i = 0; i < V::kChains; ++i) {
      hn::LoadInterleaved2(V::words, words + 2 * (at + i * V::kLanes), first[i], second[i]);
    }
    const auto e = V::exponential(first);
    for (size_t i = 0; i < V::kChains; ++i) {
      const auto is_x = hn::ShiftRight<1>(second[i]) < hn::Set(V::words, plan.share);
      const auto rate =
          hn::IfThenElse(hn::RebindMask(V::d, is_x), V::all(-plan.x_rate), V::all(plan.y_rate));
      hn::StoreU(rate * e[i], V::d, values + at + i * V::kLanes);
    }
  }
  for (size_t first = 0; first < count; first += V::kBatch) {
    typename V::Batch chosen;
    typename V::Batch halvings;
    for (size_t i = 0, at = first; i < V::kChains; ++i, at += V::kLanes) {
      const auto marked = hn::LoadU(V::d, values + at);
      chosen[i] = hn::IfThenElse(marked < V::all(0), x_at(at), y_at(at));
      halvings[i] = hn::Abs(marked);
    }
    chosen = V::shrink(chosen, halvings, 0);
    for (size_t i = 0, at = first; i < V::kChains; ++i, at += V::kLanes) {
      const auto is_x = hn::LoadU(V::d, values + at) < V::all(0);
      hn::StoreU(share_of<V>(hn::IfThenElse(is_x, chosen[i], x_at(at)),
                             hn::IfThenElse(is_x, y_at(at), chosen[i])),
                 V::d, values + at);
    }
  }
}

template <class T>
GammaKernels<T> find_gamma() {
  return {squeeze<T>, test<T>, lone_normals<T>, gamma<T>, beta<T>};
}

}  // namespace
}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

template <class T>
GammaKernels<T> gamma_kernels(Isa isa) {
  return TENSOR_DISPATCH(isa, find_gamma<T>)();
}

template GammaKernels<float> gamma_kernels(Isa);
template GammaKernels<double> gamma_kernels(Isa);

}  // namespace tensor::kernels
#endif
