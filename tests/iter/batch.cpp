#include "iter/batch.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "support/calls.h"

using namespace tensor;

namespace {

constexpr double kLong = 1e9;

Ref<Context> with_threads(int threads) {
  tsr_context_options options{};
  options.struct_size = sizeof options;
  options.threads = threads;
  return Context::from_options(&options);
}

Layout bytes(const Dims& shape) { return Layout::row_major(nullptr, DType::uint8, shape); }

// Where x has the entry at a row-major position of `shape`.
int64_t offset_at(const View& x, const Dims& shape, int64_t position) {
  int64_t offset = 0;
  for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    offset += position % shape[axis] * broadcast_stride(x, axis, shape.size());
  return offset;
}

}  // namespace

Test(batch, every_part_of_every_entry_is_met_once_and_in_place_in_each_operand) {
  const Dims shape{3, 11, 2};
  Layout turned = bytes(shape);
  turned.strides = {-1, 6, 3};
  const std::vector<Layout> operands{bytes(shape),     turned,     bytes({11, 1}),
                                     bytes({3, 1, 2}), bytes({2}), bytes({})};
  const Ref<Context> context = with_threads(3);
  for (const int64_t lanes : {1, 4, 16}) {
    for (const int64_t parts : {1, 3}) {
      Batch batch(shape);
      batch.interleave(lanes);
      batch.cut(parts);
      std::vector<int> visits(66 * parts);
      BatchDriver(*context, batch, {kLong}).run([&](const BatchItem& item, const Team&) {
        for (int64_t lane = 0; lane < item.count(); ++lane) {
          const int64_t position = item.position() + lane * item.position_step();
          const bool in_place = std::ranges::all_of(operands, [&](const View& x) {
            return item.offset(x) + lane * item.step(x) == offset_at(x, shape, position);
          });
          visits[position * parts + item.part()] += in_place ? 1 : 2;
        }
      });
      cr_assert_eq(std::ranges::count(visits, 1), 66 * parts);
    }
  }
}

Test(batch, axes_merge_only_where_every_operand_allows) {
  const Dims shape{3, 5, 2};
  cr_assert_eq(Batch(shape).longest(), 5);
  cr_assert_eq(Batch(shape, bytes(shape), bytes({})).longest(), 30);
  cr_assert_eq(
      Batch(shape, bytes(shape), bytes({}), bytes({1}), bytes(shape), bytes({5, 2})).longest(), 10);
}

Test(batch, few_large_entries_get_a_team_and_many_get_a_worker_each) {
  const Ref<Context> context = with_threads(4);
  const auto team_for = [&](int64_t entries, int largest_team) {
    const Batch batch(Dims{entries});
    std::atomic<int> workers = 0;
    BatchDriver(*context, batch, {kLong, 100, largest_team})
        .run([&](const BatchItem&, const Team& team) { workers = team.workers; });
    return workers.load();
  };
  cr_assert_eq(team_for(2, 8), 4);
  cr_assert_eq(team_for(2, 3), 3);
  cr_assert_eq(team_for(2, 1), 1);
  cr_assert_eq(team_for(4, 8), 1);
  cr_assert_eq(team_for(0, 8), 0);
  cr_assert_eq(BatchDriver::bytes_needed(*context, Batch(Dims{2}), {kLong, 100, 8}), 4 * 128);
  cr_assert_eq(Batch(Dims{2}).parts_wanted(*context, kLong), 2);
}
