#pragma once

#include <cstddef>
#include <cstdint>

#include "base/small_vector.h"
#include "fft/methods.h"
#include "fft/table_writer.h"
#include "kernels/fft/passes.h"
#include "kernels/fft/rows.h"

namespace tensor::fft {

using kernels::fft::Direction;
using kernels::fft::Form;
using kernels::fft::Strips;

// What a call asks of a plan, besides where its data lies.
struct Sense {
  Direction direction;
  double scale;
};

// The complex transform of strips whose length has only small prime factors.
class CooleyTukey {
 public:
  // A halved transform is of a real signal, and skips the blocks that mirror others.
  CooleyTukey(TableWriter& writer, int64_t length, bool halved);

  int64_t length() const { return length_; }

  // Only frequencies whose remainder by this is at most half of it are written.
  int64_t halving_radix() const { return live_rows_ < length_ ? stages_[0].pass.radix : 1; }

  // `work` holds `strips` packed strips. `from` and `to` may overlap in any way.
  void run(const Strips& from, const Strips& to, int64_t strips, Sense sense,
           const Strips& work) const;

  // The same for signals that are in `work` already. `to` lies elsewhere.
  void run_packed(const Strips& work, const Strips& to, int64_t strips, Sense sense) const {
    const Stage& first = stages_[0];
    const kernels::fft::Blocks whole{work.start, 1, strips, work.jump};
    if (stages_.size() == 1) {
      return first.kernels->last[static_cast<size_t>(to.form)](
          first.pass, whole, to, {frequencies_, length_, sense.direction, sense.scale});
    }
    first.kernels->middle(first.pass, whole);
    finish(work, to, strips, sense);
  }

 private:
  struct Stage {
    kernels::fft::Pass pass;
    const kernels::fft::PassKernels* kernels;
    int64_t blocks;  // that it takes at once: one, or those of a leaf
    int64_t leaves;  // that those cover, which is a period of the leaves' numbers
  };

  void finish(const Strips& work, const Strips& to, int64_t strips, Sense sense) const;
  const int64_t* write_frequencies(TableWriter& writer) const;

  const kernels::fft::RowKernels* rows_;
  int64_t length_;
  int64_t live_rows_;
  int64_t leaf_rows_;
  const int64_t* frequencies_;
  SmallVector<Stage, kMostPasses> stages_;
};

}  // namespace tensor::fft
