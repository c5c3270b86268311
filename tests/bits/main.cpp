// test_bits GOLDEN_FILE [INSTRUCTION_SET] checks that results have their golden hashes with any
// threads and backend. If the library does not use that instruction set, it exits with kSkipped.
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string>

#include "random/golden.h"
#include "trial.h"

namespace bits {
namespace {

constexpr int kSkipped = 77;

struct Setting {
  int32_t threads;
  tsr_backend backend;
  const char* name;
};

constexpr Setting kSettings[] = {{1, TSR_BACKEND_BUILT_IN, "1 thread, built-in"},
                                 {2, TSR_BACKEND_AUTOMATIC, "2 threads, automatic"},
                                 {3, TSR_BACKEND_ONEDNN, "3 threads, oneDNN"},
                                 {7, TSR_BACKEND_BUILT_IN, "7 threads, built-in"}};

std::string text_of(const char* path) {
  std::string text;
  if (std::FILE* file = std::fopen(path, "r")) {
    for (int letter = 0; (letter = std::fgetc(file)) != EOF;) text += static_cast<char>(letter);
    std::fclose(file);
  }
  return text;
}

// Both print what is wrong, and count it. This one prints a line as the golden file would have it.
int wrong_groups(tsr_context* context, const std::string& golden_lines) {
  int wrong = 0;
  for (const Group& group : groups()) {
    for (const tsr_dtype dtype : group.dtypes) {
      Trial trial(context, dtype);
      group.run(trial);
      char line[100];
      std::snprintf(line, sizeof(line), "%016" PRIx64 " %s %s\n", trial.hash(), group.name,
                    tsr_dtype_name(dtype));
      if (golden_lines.find(line) != std::string::npos) continue;
      std::fputs(line, stdout);
      ++wrong;
    }
  }
  return wrong;
}

int wrong_fills(tsr_context* context) {
  int wrong = 0;
  for (const golden::Case& known : golden::kCases) {
    Trial trial(context, known.dtype);
    tsr_tensor* result = trial.zeros(known.dtype, {golden::kCount});
    tsr_rng* rng = nullptr;
    must(tsr_rng_create(context, golden::kSeed, golden::kStream, &rng));
    must(tsr_rng_seek(rng, golden::kPosition));
    must(known.fill(context, rng, result));
    tsr_rng_release(rng);
    if (golden::hash(tsr_data(result), golden::kCount * tsr_dtype_size(known.dtype)) !=
        known.hash) {
      std::printf("the random fill that should give 0x%016" PRIX64 "\n", known.hash);
      ++wrong;
    }
  }
  return wrong;
}

}  // namespace
}  // namespace bits

int main(int count, char** arguments) {
  using namespace bits;
  const std::string golden_lines = count == 2 || count == 3 ? text_of(arguments[1]) : "";
  if (golden_lines.empty()) {
    std::fputs("usage: test_bits GOLDEN_FILE [INSTRUCTION_SET]\n", stderr);
    return 2;
  }
  if (count == 3 && std::strcmp(arguments[2], tsr_instruction_set()) != 0) {
    std::printf("The library uses %s, not %s\n", tsr_instruction_set(), arguments[2]);
    return kSkipped;
  }

  int all_wrong = 0;
  for (const Setting& setting : kSettings) {
    const tsr_context_options options{sizeof(options), setting.threads, setting.backend};
    tsr_context* context = nullptr;
    must(tsr_context_create(&options, &context));
    const int wrong = wrong_groups(context, golden_lines) + wrong_fills(context);
    tsr_context_release(context);
    std::printf("%s: %d hashes differ\n", setting.name, wrong);
    all_wrong += wrong;
  }
  return all_wrong == 0 ? 0 : 1;
}
