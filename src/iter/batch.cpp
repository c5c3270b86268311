#include "iter/batch.h"

#include <numeric>

namespace tensor {

std::string matrix_name(Extents batch, int64_t position) {
  Dims index(batch);
  for (size_t axis = batch.size(); axis-- > 0; position /= batch[axis]) {
    index[axis] = position % batch[axis];
  }
  return batch.empty() ? "the matrix" : concatenate("matrix ", index, " of the batch");
}

void Batch::interleave(int64_t lanes) {
  if (lanes == 1) return;
  lanes_ = lanes;
  grouped_level_ = loops_.longest();
  across_lanes_ = loops_.take(grouped_level_);
  loops_.insert(grouped_level_, across_lanes_.blocks(lanes));
}

int64_t Batch::parts_wanted(const Context& context, double nanoseconds, int64_t pieces) const {
  // With this many each, one more item makes little difference to a worker.
  constexpr int64_t kAmple = 4;
  const int64_t workers = context.split(context.threads(), nanoseconds).workers;
  const int64_t whole = loops_.iterations() * pieces;
  return workers > 1 && whole < kAmple * workers ? workers / std::gcd(whole, workers) : 1;
}

int64_t BatchItem::position() const {
  int64_t position = 0;
  for (size_t level = batch_.loops_.size(); level-- > 0;) {
    const bool is_grouped = lanes() > 1 && level == batch_.grouped_level_;
    position *= is_grouped ? batch_.across_lanes_.length : batch_.loops_[level].length;
    position += cursor_.index(level) * (is_grouped ? lanes() : 1);
  }
  return position;
}

int64_t BatchItem::position_step() const {
  int64_t step = 1;
  for (size_t level = 0; level < batch_.grouped_level_; ++level)
    step *= batch_.loops_[level].length;
  return step;
}

BatchDriver::Staff::Staff(const Context& context, const Batch& batch, const BatchCost& cost)
    : teams(context.split(batch.items(), cost.nanoseconds).workers),
      share(round_up(cost.scratch_bytes, kCacheLine)),
      common(round_up(cost.common_bytes, kCacheLine)) {
  const int together = context.split(cost.largest_team, cost.nanoseconds).workers;
  if (together <= teams) return;
  teams = 1;
  team_size = together;
  checked_add(checked_multiply(static_cast<int64_t>(share), team_size),
              static_cast<int64_t>(common));
}

BatchDriver::BatchDriver(Context& context, const Batch& batch, const BatchCost& cost,
                         std::byte* lent)
    : context_(context),
      batch_(batch),
      staff_(context, batch, cost),
      own_(context.heap(), lent == nullptr ? staff_.team_bytes() : 0, staff_.teams),
      scratch_(lent == nullptr ? own_.of() : lent) {}

size_t BatchDriver::bytes_needed(const Context& context, const Batch& batch,
                                 const BatchCost& cost) {
  const Staff staff(context, batch, cost);
  return checked_multiply(static_cast<int64_t>(staff.team_bytes()), staff.teams);
}

}  // namespace tensor
