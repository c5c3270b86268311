#include <algorithm>
#include <numeric>

#include "ops/sort/key_sorter.h"
#include "ops/sort/orderer.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;

namespace {

using Indices = std::vector<int64_t>;

template <class Less>
Indices stable_order(int64_t count, const Less& less) {
  Indices order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), less);
  return order;
}

// Keys of every width, with the extremes among them, so that some lanes are full of repeats.
template <class Key>
std::vector<Key> keys_of(Samples& samples, int64_t count) {
  const int64_t shift = samples.integer(0, 8 * sizeof(Key) - 1);
  std::vector<Key> keys(count);
  for (Key& key : keys) key = static_cast<Key>(samples.integer(INT64_MIN, INT64_MAX)) >> shift;
  for (const Key extreme : {std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max()}) {
    if (samples.one_in(2)) keys[samples.integer(0, count - 1)] = extreme;
  }
  return keys;
}

template <class Key>
void expect_sorted_at_every_length(int patience) {
  Samples samples(1);
  for (const tensor::Isa isa : isas()) {
    const tensor::KeySorter<Key> sorter(isa, patience);
    for (int64_t count = 1; count < 6000; count += count < 700 ? 1 : 197) {
      std::vector<Key> keys = keys_of<Key>(samples, count);
      std::vector<Key> reordered = keys;
      std::vector<Key> expected = keys;
      std::sort(expected.begin(), expected.end());
      sorter.sort(keys.data(), count);
      cr_assert(keys == expected, "%s, %jd keys", isa_name(isa), count);
      const int64_t place = samples.integer(0, count - 1);
      cr_assert(sorter.select(reordered.data(), count, place) == expected[place]);
    }
  }
}

std::array<Tensor, 2> top_k(tsr_context* context, const Tensor& x, int64_t k, uint32_t flags) {
  tsr_tensor* values = nullptr;
  tsr_tensor* indices = nullptr;
  ok(tsr_top_k(context, x, k, -1, flags, &values, &indices));
  return {Tensor(values), Tensor(indices)};
}

}  // namespace

Test(sorting, keys_are_sorted_and_selected_at_every_length) {
  expect_sorted_at_every_length<int32_t>(2);
  expect_sorted_at_every_length<int64_t>(2);
}

Test(sorting, halving_the_range_sorts_when_samples_have_failed) {
  expect_sorted_at_every_length<int32_t>(0);
  expect_sorted_at_every_length<int64_t>(0);
}

Test(sorting, the_order_is_exact_however_few_bits_of_a_key_fit_beside_its_index) {
  Samples samples(2);
  for (const tensor::Isa isa : isas()) {
    for (const int index_bits : {10, 33, 50, 62}) {
      Indices keys(1000);
      for (int64_t& key : keys)
        key = samples.integer(INT64_MIN, INT64_MAX) >> samples.integer(0, 63);
      Indices order(keys.size());
      Indices work(tensor::Orderer::work_for(count(keys)));
      tensor::Orderer(isa, int64_t{1} << index_bits)
          .order({keys.data(), nullptr, count(keys)}, order.data(), work.data(), nullptr);
      cr_assert(order ==
                stable_order(count(keys), [&](auto a, auto b) { return keys[a] < keys[b]; }));
    }
  }
}

Test(sorting, every_instruction_set_gives_the_same_answers_for_every_dtype) {
  Samples samples(3);
  const Context portable = context_for(tensor::Isa::baseline);
  for (const tsr_dtype dtype : all_dtypes()) {
    for (int64_t length = 1; length < 700; length += length < 70 ? 1 : 211) {
      const Context context = context_for(isas()[length % isas().size()]);
      const Tensor x = samples.awkward_values(dtype, {samples.pick<int64_t>({2, 19}), length});
      const uint32_t flags = samples.one_in(2) ? TSR_DESCENDING : 0;
      const Tensor order = make(tsr_argsort, portable, x, 1, flags);
      expect_same(make(tsr_argsort, context, x, 1, flags), order, describe(x));

      const Tensor sorted = make(tsr_take_along_axis, context, x, order, 1);
      const auto truths = [&](const Tensor& y) { return make(tsr_cast, context, y, TSR_INT8); };
      const Tensor got = make(tsr_sort, context, x, 1, flags);
      cr_assert(dtype == TSR_BOOL ? bytes_of(truths(got)) == bytes_of(truths(sorted))
                                  : bytes_of(got) == bytes_of(sorted),
                "%s", describe(x).c_str());

      const int64_t k = samples.integer(1, (length + 3) / 4);
      expect_same(top_k(context, x, k, flags == 0 ? TSR_SMALLEST : 0)[1],
                  make(tsr_slice, order, 1, 0, k, 1), describe(x));
    }
  }
}

Test(sorting, isin_agrees_with_equal_for_sets_of_any_size_on_every_instruction_set) {
  Samples samples(7);
  const int32_t axis = 1;
  for (const tsr_dtype dtype : all_dtypes()) {
    for (const int64_t members : {0, 1, 5, 30, 600}) {
      const int64_t length = samples.integer(600, 1300);
      const Tensor x = samples.awkward_values(dtype, {length, 1});
      const Tensor set = make(tsr_reshape, nullptr,
                              make(tsr_slice, x, 0, length - members, length, 1), 1, &members, 0U);
      const Tensor expected =
          make(tsr_reduce, nullptr, TSR_ANY, make(tsr_binary, nullptr, TSR_EQUAL, x, set), 1, &axis,
               uint32_t{TSR_KEEP_DIMS});
      for (const tensor::Isa isa : isas()) {
        expect_same(make(tsr_isin, context_for(isa), x, set), expected, describe(x));
      }
    }
  }
}

Test(sorting, bfloat16_goes_as_the_float32_that_it_stands_for) {
  const Tensor x = Samples(4).awkward_values(TSR_BFLOAT16, {3000});
  const Tensor wide = make(tsr_cast, nullptr, x, TSR_FLOAT32);
  expect_same(make(tsr_argsort, nullptr, x, 0, 0U), make(tsr_argsort, nullptr, wide, 0, 0U));
  const Tensor sorted = make(tsr_sort, nullptr, x, 0, 0U);
  expect_same(make(tsr_searchsorted, nullptr, sorted, x, 0U),
              make(tsr_searchsorted, nullptr, sorted, wide, 0U));
}

Test(sorting, long_lanes_of_narrow_elements_are_counted_into_the_stable_order) {
  Samples samples(8);
  for (const tsr_dtype dtype : {TSR_INT8, TSR_UINT8, TSR_UINT16, TSR_FLOAT16}) {
    const Tensor some = samples.awkward_values(dtype, {3000});
    Indices picks(tsr_dtype_size(dtype) == 1 ? 2100 : 530'000);
    for (int64_t& pick : picks) pick = samples.integer(0, 2999);
    const Tensor x = make(tsr_take, nullptr, some, vector_of(picks), 0);
    for (const uint32_t flags : {0U, uint32_t{TSR_DESCENDING}}) {
      cr_assert(bytes_of(make(tsr_sort, nullptr, x, 0, flags)) ==
                bytes_of(make(tsr_take, nullptr, x, make(tsr_argsort, nullptr, x, 0, flags), 0)));
    }
  }
}

Test(sorting, threads_change_nothing) {
  Samples samples(5);
  const Context threaded = context_with({.threads = 5});
  for (const Shape& shape : {Shape{60000, 1}, Shape{30000, 2}, Shape{500, 120}, Shape{9, 7000}}) {
    const Tensor x = samples.awkward_values(TSR_FLOAT64, shape);
    for (const auto function : {tsr_sort, tsr_argsort}) {
      cr_assert(bytes_of(make(function, threaded, x, 0, 0U)) ==
                bytes_of(make(function, nullptr, x, 0, 0U)));
    }
  }
}

Test(sorting, runs_and_repeats_keep_their_order) {
  constexpr int64_t kCount = 5000;
  for (const int64_t period : {1, 2, 63, 64, 2500, 5000}) {
    for (const int64_t step : {-1000, 1000}) {
      Indices keys(kCount);
      for (int64_t i = 0; i < kCount; ++i) keys[i] = i % period * step;
      const Indices order = stable_order(kCount, [&](auto a, auto b) { return keys[a] < keys[b]; });
      const Tensor x = vector_of(keys);
      expect_same(make(tsr_argsort, nullptr, x, 0, 0U), vector_of(order));
      expect_same(top_k(nullptr, x, 16, TSR_SMALLEST)[1],
                  vector_of(Indices(order.begin(), order.begin() + 16)));
      std::sort(keys.begin(), keys.end());
      expect_same(make(tsr_sort, nullptr, x, 0, 0U), vector_of(keys));
    }
  }
}

Test(sorting, unique_works_out_only_what_is_asked_for) {
  const Tensor x = vector_of<float>({2, -0.0F, NAN, 0, 2, NAN});
  tsr_tensor* out = nullptr;
  ok(tsr_unique(nullptr, x, nullptr, nullptr, nullptr, &out));
  expect_same(Tensor(out), vector_of<int64_t>({2, 2, 2}));
  ok(tsr_unique(nullptr, x, nullptr, nullptr, &out, nullptr));
  expect_same(Tensor(out), vector_of<int64_t>({1, 0, 2, 0, 1, 2}));

  const Tensor huge = make(tsr_broadcast_to, x, 2, Shape{int64_t{1} << 40, 6}.data());
  ok(tsr_unique(nullptr, huge, &out, nullptr, nullptr, nullptr));
  expect_same(Tensor(out), vector_of<float>({-0.0F, 2, NAN}));
}

Test(sorting, running_out_of_memory_anywhere_leaks_nothing) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor x = Samples(6).values(TSR_FLOAT32, {3000});
  std::array<tsr_tensor*, 4> out{};
  const auto survives = [&](const auto& call) {
    tsr_context_trim(context);
    cr_assert(allocator.fail_each_allocation(call, [&] { cr_assert(out[0] == nullptr); }) > 1);
    tsr_release_many(out.size(), out.data());
    out = {};
  };
  survives([&] { return tsr_argsort(context, x, 0, 0, out.data()); });
  survives([&] { return tsr_top_k(context, x, 5, 0, 0, out.data(), &out[1]); });
  survives([&] { return tsr_searchsorted(context, x, x, 0, out.data()); });
  survives([&] { return tsr_unique(context, x, out.data(), &out[1], &out[2], &out[3]); });
}
