#pragma once

#include <cstddef>
#include <cstdint>

#include "fft/rescaling.h"
#include "fft/strip_plan.h"
#include "iter/mover.h"

namespace tensor::fft {

// How some signals lie in memory. Steps are in bytes.
struct Signals {
  DType dtype;
  int64_t samples;  // an input with fewer than the transform needs is padded with zeros
  int64_t sample_step;
  int64_t signal_step;

  // Whether sample k of one signal is next to sample k of the next.
  bool are_columns() const { return signal_step == size_of(dtype) && !are_rows(); }
  bool are_rows() const { return sample_step == size_of(dtype); }
};

inline DType complex_of(DType precision) {
  return precision == DType::float32 ? DType::complex64 : DType::complex128;
}

// Presents the input or the output of a transform as strips. Columns are strips already; anything
// else is packed into a buffer, or unpacked from one.
class StripPacker {
 public:
  enum class Side : bool { input, output };

  StripPacker(Isa isa, const StripPlan& plan, const Signals& signals, Side side);

  // Whether these are columns whose rows lie too far apart to be visited one strip at a time.
  bool is_far() const;

  int64_t buffer_bytes(int64_t count) const { return rows_ * ld(count); }

  // The signal `count` places after the one at `start`.
  std::byte* after(std::byte* start, int64_t count) const {
    return start + count * signals_.signal_step;
  }

  // Whether kernels can work on that many signals where they lie.
  bool is_direct(int64_t count) const { return direct_ && count % lanes_ == 0; }

  // `count` signals as strips: where they lie, or in a buffer.
  Strips direct(std::byte* start) const { return strips(start, signals_.sample_step); }
  Strips buffered(std::byte* buffer, int64_t count) const { return strips(buffer, ld(count)); }

  void pack(std::byte* buffer, std::byte* start, int64_t count) const;
  void unpack(std::byte* buffer, std::byte* start, int64_t count) const;

  // Packs some strips of a buffer, and leaves the others.
  void repack(const Strips& strips, std::byte* start, int64_t count) const;

  // One signal of those strips.
  Line line(const Strips& strips, int64_t index) const;

 private:
  int64_t ld(int64_t count) const;  // of a buffer, in bytes
  Strips strips(std::byte* start, int64_t step) const;
  int64_t parts() const { return form_ == Form::split ? 2 : 1; }
  int64_t element_size() const { return form_ == Form::interleaved ? 2 * size_ : size_; }
  kernels::Tile outside(std::byte* start) const {
    return {start, signals_.sample_step / parts(), signals_.signal_step};
  }
  kernels::Tile inside(std::byte* buffer, int64_t count) const {
    return {buffer, ld(count) / parts(), element_size()};
  }

  void move(const kernels::Tile& from, const kernels::Tile& to, int64_t count) const;

  const kernels::fft::RowKernels& kernels_;
  const kernels::fft::TurnKernels* turns_;  // null if the mover packs
  Signals signals_;
  DType precision_;
  int64_t lanes_;
  int64_t size_;
  int64_t rows_;
  Form form_;
  bool direct_ = false;
  Mover mover_;
};

}  // namespace tensor::fft
