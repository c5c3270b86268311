#include "iter/chain.h"

namespace tensor {

void run_chain(std::span<const Link> links, int64_t count, int64_t strip,
               NonTemporalWriter* writer) {
  const Link* streamed = writer != nullptr ? &links.back() : nullptr;
  for (int64_t done = 0, length = 0; done < count; done += length) {
    // Kernels are slow on less than a vector, so the last two strips share what is left.
    const int64_t left = count - done;
    length = left <= strip ? left : left < strip + strip / 2 ? strip / 2 : strip;
    for (const Link& link : links) {
      const std::byte* first = link.inputs[0] + done * link.input_sizes[0];
      if (link.kernel == nullptr) {
        prefetch_ahead(first, length * link.input_sizes[0]);
        continue;
      }
      const std::array inputs{first, link.inputs[1] + done * link.input_sizes[1],
                              link.inputs[2] + done * link.input_sizes[2]};
      std::byte* result = link.result + done * link.result_size;
      if (&link != streamed) {
        link.kernel(inputs.data(), result, length);
      } else {
        link.kernel(inputs.data(), writer->stage(result), length);
        writer->send(length * link.result_size);
      }
    }
  }
}

}  // namespace tensor
