#pragma once

#include <memory>
#include <string>
#include <vector>

#include "api.h"
#include "operands.h"
#include "support/calls.h"
#include "support/files.h"

namespace test {

// An example call, with a word for every parameter.
struct Example {
  struct Argument {
    std::string word;
    char mark = 0;
  };

  const Function* function;
  std::vector<Argument> arguments;
  uint32_t known_flags = 0;
  Lengths lengths = kSmall;

  // Null if the function has no such parameter.
  Argument* find(std::string_view name);
  std::string text() const;

  // Whether another argument is a view of this one.
  bool is_overlapped(size_t position) const;

  // Whether it or a fixture of its own has this length in a word.
  bool mentions(char length) const;
};

const std::vector<Example>& examples();

// Each example that can fail, as it stands and with each flag.
std::vector<Example> variants(const Lengths& lengths);

// Those whose functions' names start in one of these ways.
std::vector<Example> only(std::vector<Example> all, std::initializer_list<const char*> prefixes);

// An example's arguments, made afresh, and what calling it gave. It releases them all.
class Call {
 public:
  // Throws Impossible.
  Call(const Example& example, const Context& context, const Folder& folder);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  // Allocates nothing itself. It may be repeated after a failure.
  void run();

  // Whether an operand is huge and none is empty, so that years of work may be the right answer.
  bool asks_for_huge_work() const;

  // Makes the call, if it takes a context, report to `progress`.
  void watch(tsr_progress progress, void* state);

  Word returned() const { return returned_; }
  tsr_status status() const { return tsr_error_status(error()); }
  std::string message() const { return tsr_error_message(error()); }
  bool has_cleared_its_outs() const;

  // Of all that a caller can see: tensors, host memory, positions and files.
  uint64_t digest_of_arguments() const { return digest_of(true); }
  uint64_t digest_of_inputs() const { return digest_of(false); }
  uint64_t digest_of_results() const;

 private:
  struct Slot;

  tsr_error* error() const;
  bool is_destination(size_t position) const;
  uint64_t digest_of(bool destinations_too) const;
  Word make(const Parameter& parameter, const std::string& word, Slot& slot);
  Word make_list(const Parameter& parameter, const std::string& word, Slot& slot);
  Word make_fixture(const Parameter& parameter, const Example& fixture, Slot& slot);
  Word make_path(const std::string& word, Slot& slot) const;

  Example example_;
  Context context_;
  tsr_context* watched_ = nullptr;
  const Folder& folder_;
  std::vector<Slot> slots_;
  std::vector<Word> words_;
  int64_t count_ = 0;  // the last rank or count among the arguments
  Word returned_;
};

}  // namespace test
