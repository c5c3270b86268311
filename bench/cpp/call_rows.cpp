// Jobs so small that the cost of a call is most of their time, and sparse ones of every size.
#include <algorithm>
#include <array>

#include "peers.h"

namespace bench {
namespace {

// `make_view` takes an array of pairs of floats, and the same as complex numbers.
template <class Make>
void add_view(Rows& rows, const char* name, View view, const Make& make_view) {
  rows.push_back({"view", name, [=]() -> Race {
                    const Array x = drawn(TSR_FLOAT32, {64, 1, 128, 2});
                    const Array z = make(tsr_view_as_complex, x.get());
                    const auto call = [=](tsr_context*) { return make_view(x.get(), z.get()); };
                    const Array result = make(tsr_copy, nullptr, call(nullptr).get());
                    return {result,
                            allocating(result, call),
                            {libtorch::view(view, x, result)},
                            {.one_allocation = true}};
                  }});
}

void add_views(Rows& rows) {
  static constexpr std::array<int64_t, 2> kFlatter{64, -1};
  static constexpr std::array<int64_t, 5> kLarger{3, 64, 5, 128, 2};
  static constexpr std::array<int32_t, 4> kOrder{2, 0, 1, 3};
  using In = const tsr_tensor*;
  add_view(rows, "view_as_real", View::view_as_real,
           [](In, In z) { return make(tsr_view_as_real, z); });
  add_view(rows, "view_as_complex", View::view_as_complex,
           [](In x, In) { return make(tsr_view_as_complex, x); });
  add_view(rows, "real", View::real, [](In, In z) { return make(tsr_real, z); });
  add_view(rows, "imag", View::imag, [](In, In z) { return make(tsr_imag, z); });
  add_view(rows, "slice", View::slice, [](In x, In) { return make(tsr_slice, x, 2, 1, -1, 2); });
  add_view(rows, "select", View::select, [](In x, In) { return make(tsr_select, x, 0, 5); });
  add_view(rows, "reshape", View::reshape,
           [](In x, In) { return make(tsr_reshape, nullptr, x, 2, kFlatter.data(), 0U); });
  add_view(rows, "permute", View::permute,
           [](In x, In) { return make(tsr_permute, x, 4, kOrder.data()); });
  add_view(rows, "broadcast_to", View::broadcast_to,
           [](In x, In) { return make(tsr_broadcast_to, x, 5, kLarger.data()); });
  add_view(rows, "squeeze", View::squeeze,
           [](In x, In) { return make(tsr_squeeze, x, TSR_ALL_AXES, nullptr); });
  add_view(rows, "unsqueeze", View::unsqueeze, [](In x, In) { return make(tsr_unsqueeze, x, 1); });
}

Race small_add(bool allocates) {
  const Shape shape{4, 4};
  const Array a = drawn(TSR_FLOAT32, shape), b = drawn(TSR_FLOAT32, shape, 1);
  const Array result = empty(TSR_FLOAT32, shape);
  if (!allocates) {
    return {result,
            {[=](tsr_context* context) {
              check(tsr_binary_into(context, TSR_ADD, a.get(), b.get(), result.get()));
            }},
            {libtorch::add(a, b, result), eigen::add(a, b, result)}};
  }
  const auto add = [=](tsr_context* context) {
    return make(tsr_binary, context, TSR_ADD, a.get(), b.get());
  };
  return {result,
          allocating(result, add),
          {libtorch::add_allocating(a, b, result), eigen::add_allocating(a, b, result)},
          {.one_allocation = true}};
}

// In order and without repeats: each entry lies at random in its own stretch of the array.
Array scattered_indices(const Shape& shape, int64_t count) {
  Array indices = empty(TSR_INT64, {count, 3});
  const int64_t stretch = shape[0] * shape[1] * shape[2] / count;
  std::minstd_rand engine;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t at = i * stretch + static_cast<int64_t>(engine() % stretch);
    const std::array index{at / shape[2] / shape[1], at / shape[2] % shape[1], at % shape[2]};
    std::copy(index.begin(), index.end(), elements<int64_t>(indices) + 3 * i);
  }
  return indices;
}

Race sparse_multiply(const Shape& shape, int64_t count) {
  const Array indices = scattered_indices(shape, count), values = drawn(TSR_FLOAT32, {count});
  const Array dense = drawn(TSR_FLOAT32, shape, 1), result = empty(TSR_FLOAT32, {count});
  const std::shared_ptr sparse =
      make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices.get(), values.get(), 3, shape.data());
  const auto multiply = [=](tsr_context* context) {
    return make<tsr_sparse>(tsr_sparse_dense_binary, context, TSR_MULTIPLY, sparse.get(),
                            dense.get());
  };
  const auto deliver = [=](tsr_context* context) {
    const Tensor products = make(tsr_sparse_values, multiply(context).get());
    check(tsr_copy_into(nullptr, products.get(), result.get()));
  };
  return {result, {multiply, deliver}, {libtorch::sparse_multiply(indices, values, dense, result)}};
}

}  // namespace

void add_call_rows(Rows& rows) {
  add_views(rows);
  rows.push_back({"short call", "16-element add, new result", [] { return small_add(true); }});
  rows.push_back({"short call", "16-element add", [] { return small_add(false); }});

  const auto multiplying = [&](const char* work, int64_t count, const Shape& shape) {
    rows.push_back({work, std::to_string(count) + " of " + text(shape),
                    [=] { return sparse_multiply(shape, count); }});
  };
  for (const int64_t count : {32, 256, 1024}) {
    multiplying("sparse with dense, few entries", count, {8, 4, 1 << 18});
    multiplying("sparse with dense, few entries", count, {8, 4, 1 << 20});
  }
  for (const int64_t count : {1 << 15, 1 << 20}) {
    multiplying("sparse with dense", count, {8, 4, 1 << 18});
  }
}

}  // namespace bench
