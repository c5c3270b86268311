// Every example, with arguments that are wrong, extreme, empty or huge.

#include <cctype>
#include <random>

#include "injection.h"
#include "isolation.h"
#include "mutations.h"

using namespace test;

namespace {

// Most calls need microseconds, and the rest well under a second.
constexpr int kSeconds = 5;

// Huge results are refused whatever memory and disk the machine has.
constexpr uint64_t kMostBytes = 16 << 20;

// For each example. TENSOR_FAULT_PAIRS asks for more.
constexpr int kPairs = 40;

// Accessors give 0, NULL or "" for what they do not know.
bool returned_nothing(const Function& function, Word returned) {
  if (function.returns == "const char*") return *returned.as<const char*>() == '\0';
  return returned.bits == (function.name == "context_threads" ? 1 : 0);
}

// In capitals or not.
bool mentions(std::string_view text, std::string_view words) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return words.empty() || !std::ranges::search(text, words, {}, lower, lower).empty();
}

class Judge {
 public:
  Judge(Cases& cases, const Folder& folder) : cases_(cases), folder_(folder) {
    limit_file_size(kMostBytes);
  }

  // Whatever the arguments, the call answers, or refuses and changes nothing, or can be cancelled.
  void judge(const Example& example, const std::string& cause = "") {
    if (!cases_.enter(example.text())) return;
    const int64_t held = resources_held();
    try {
      tsr_context_options options = kInjectedOptions;
      options.threads = 1;
      options.memory_limit = kMostBytes;
      const Context context = context_with(options);
      Call call(example, context, folder_);
      examine(*example.function, call, cause);
    } catch (const Impossible& impossible) {
      cases_.expect(cause.empty(), "its arguments cannot be made:", impossible.cause);
    }
    cases_.expect(resources_held() == held, "it leaked");
  }

 private:
  void examine(const Function& function, Call& call, const std::string& cause) {
    const uint64_t arguments = call.digest_of_arguments();
    const uint64_t inputs = call.digest_of_inputs();
    if (cause.empty() && call.asks_for_huge_work()) {
      call.watch([](void*, double) { return 1; }, nullptr);
    }
    call.run();
    if (!function.can_fail()) {
      cases_.expect(cause.empty() || returned_nothing(function, call.returned()),
                    "it gave a value");
    } else if (call.status() == TSR_OK) {
      cases_.expect(cause.empty(), "it was not refused for", cause);
      call.digest_of_results();  // for AddressSanitizer to see them read
    } else {
      const std::string message = call.message();
      cases_.expect(call.status() != TSR_INTERNAL, "the error is internal:", message);
      cases_.expect(message.starts_with(function.name + ": ") &&
                        mentions(message.substr(function.name.size()), cause) &&
                        message.find_first_of("\xFF\n") == message.npos,
                    "the message is unfit:", message);
      cases_.expect(call.has_cleared_its_outs(), "an out-parameter is not NULL");
      cases_.expect(call.status() == TSR_CANCELLED ? call.digest_of_inputs() == inputs
                                                   : call.digest_of_arguments() == arguments,
                    "an argument or a file changed");
    }
  }

  Cases& cases_;
  const Folder& folder_;
};

void judge_each(void (*derive)(Judge&, const Example&)) {
  const Folder folder;
  const std::vector<Example>& all = examples();
  Cases::run(kSeconds, [&](Cases& cases) {
    Judge judge(cases, folder);
    for (const Example& example : all) derive(judge, example);
  });
}

Example with(Example example, const Mutation& mutation) {
  example.arguments[mutation.position].word = mutation.word;
  return example;
}

// Beside a huge operand, nothing could tell that host memory is smaller than `bytes` says, and the
// default context would have no memory limit.
bool removes_a_bound(const Example& example, const Mutation& mutation) {
  const std::string& name = example.function->parameters[mutation.position].name;
  return name == "bytes" || name == "context";
}

}  // namespace

Test(arguments, every_function_has_an_example) {
  for (const Function& function : functions()) {
    cr_expect(std::ranges::count(examples(), &function, &Example::function) > 0,
              "%s has no example", function.name.c_str());
  }
}

Test(arguments, every_example_succeeds) {
  const Folder folder;
  for (const Example& example : examples()) {
    try {
      Call call(example, context_with({}), folder);
      call.run();
      cr_expect(call.status() == TSR_OK, "%s: %s", example.text().c_str(), call.message().c_str());
    } catch (const Impossible& impossible) {
      cr_expect_fail("%s: %s", example.text().c_str(), impossible.cause.c_str());
    }
  }
}

Test(arguments, one_bad_argument_is_answered_or_refused_for_its_cause) {
  judge_each([](Judge& judge, const Example& example) {
    for (const Mutation& mutation : mutations_of(example)) {
      judge.judge(with(example, mutation), mutation.cause);
    }
  });
}

Test(arguments, two_bad_arguments_are_answered_or_refused) {
  judge_each([](Judge& judge, const Example& example) {
    const char* wanted = std::getenv("TENSOR_FAULT_PAIRS");
    std::vector<Mutation> mutations = mutations_of(example);
    // One that must be refused would only hide the other.
    std::erase_if(mutations, [&](const Mutation& mutation) {
      return !mutation.cause.empty() || removes_a_bound(example, mutation);
    });
    std::vector<std::array<size_t, 2>> pairs;
    for (size_t a = 0; a < mutations.size(); ++a) {
      for (size_t b = 0; mutations[b].position < mutations[a].position; ++b)
        pairs.push_back({a, b});
    }
    std::shuffle(pairs.begin(), pairs.end(), std::mt19937_64(1));
    pairs.resize(std::min<size_t>(pairs.size(), wanted != nullptr ? std::stoul(wanted) : kPairs));
    for (const auto [a, b] : pairs) judge.judge(with(with(example, mutations[a]), mutations[b]));
  });
}

// Operands that agree with each other get past the checks that stop a single bad one.
Test(arguments, shapes_that_are_empty_or_huge_throughout_are_answered_or_refused_quickly) {
  judge_each([](Judge& judge, const Example& example) {
    std::vector<Example> all{example};
    for (size_t which = 0; which < kSmall.size(); ++which) {
      if (!example.mentions(kLengthNames[which])) continue;
      for (size_t i = 0, before = all.size(); i < before; ++i) {
        for (const int64_t length : {int64_t{0}, int64_t{1}, kHuge}) {
          all.push_back(all[i]);
          all.back().lengths[which] = length;
        }
      }
    }
    // A matrix cannot be huge along both of its axes.
    all.push_back(example);
    all.back().lengths = {kRootOfHuge, kRootOfHuge, 1, kHuge};
    for (const Example& resized : all) judge.judge(resized);
  });
}
