#include "kernels/sparse/quotients.h"

#include "support/isas.h"
#include "support/samples.h"

using namespace test;
using namespace tensor::kernels;

Test(quotients, division_is_exact_at_every_tail_length_and_on_both_sides_of_a_multiple) {
  Samples samples(13);
  for (const tensor::Isa isa : isas()) {
    for (int round = 0; round < 31 * 70; ++round) {
      const int64_t power = int64_t{2} << round % 31;
      const auto divisor = static_cast<uint32_t>(
          samples.pick<int64_t>({power, power + 1, samples.integer(2, power)}));
      const auto weight = static_cast<uint32_t>(samples.integer(0, UINT32_MAX)) | 1U;
      const WeightedQuotient term = WeightedQuotient::of(divisor, weight);

      std::vector<uint32_t> inputs(round / 31);
      for (uint32_t& input : inputs) {
        const int64_t any = samples.one_in(3) ? UINT32_MAX : samples.integer(0, UINT32_MAX);
        input = static_cast<uint32_t>(any - any % divisor - samples.integer(0, 1));
      }
      std::vector<uint32_t> expected;
      expected.reserve(inputs.size());
      for (const uint32_t input : inputs)
        expected.push_back(5 + 3 * input + input / divisor * weight);

      std::vector<uint32_t> results(inputs.size());
      quotient_sum_kernel(isa)({5, 3, {&term, 1}}, inputs.data(), count(inputs), results.data());
      cr_assert(results == expected, "divisor %u", divisor);
    }
  }
}
