#include "call.h"

#include <stdexcept>

#include "injection.h"
#include "io/dlpack_abi.h"

namespace test {
namespace {

// What an out-parameter holds before the call.
constexpr uint64_t kStale = 8;

// Longer than any array of numbers that a function takes. An array that is shorter than its count
// is padded this far, with ones or with NULL, so that a count is never a lie that cannot be
// noticed.
constexpr int64_t kLongestPadding = 2 * TSR_MAX_RANK + 1;

// More than a path may have, and than a block of an archive's directory holds.
constexpr size_t kLongText = 5000;

// A program has no more results, and a call touches no more of their places.
constexpr int64_t kMostOuts = 64;

constexpr int64_t kMostHostBytes = int64_t{1} << 24;

struct Table {
  std::vector<Example> examples;
  std::vector<std::pair<std::string, Example>> fixtures;
};

Example example_from(std::span<const std::string> words, bool passes_flags) {
  Example example{&function_named(words[0])};
  const Function& function = *example.function;
  const auto outs = std::ranges::count_if(function.parameters, &Parameter::is_out);
  size_t next = 1;
  for (const Parameter& parameter : function.parameters) {
    Example::Argument& argument = example.arguments.emplace_back();
    if (parameter.is_out) {
      argument = {"out", outs > 1 ? '?' : '\0'};
    } else if (parameter.name == "context" && function.can_fail()) {
      argument = {"context", '?'};
    } else if (next++ < words.size()) {
      argument.word = words[next - 1];
    }
    if (argument.word.find_first_of("?!+") == 0)
      argument = {argument.word.substr(1), argument.word[0]};
    if (parameter.name != "flags" || passes_flags) continue;
    for (const std::string& flag : split(std::exchange(argument.word, "0"), '|')) {
      example.known_flags |= integer_from(flag, kSmall);
    }
  }
  if (next != words.size()) throw std::logic_error("wrong number of arguments for " + words[0]);
  return example;
}

const Table& table() {
  static const Table read_once = [] {
    Table rows;
    for (const std::string& line : split(read_file(FIXTURES_FILE), '\n')) {
      if (line.empty() || line[0] == '#') continue;
      const std::vector<std::string> words = split(line, ' ');
      rows.fixtures.emplace_back(words[0], example_from(std::span(words).subspan(2), true));
    }
    for (const std::string& row : example_rows()) {
      rows.examples.push_back(example_from(split(row, ' '), false));
    }
    return rows;
  }();
  return read_once;
}

const Example* fixture_named(const std::string& word) {
  for (const auto& [name, fixture] : table().fixtures) {
    if (name == word) return &fixture;
  }
  return nullptr;
}

std::string spelled_out(const std::string& word) {
  return word == "long" ? std::string(kLongText, 'x') : word;
}

template <class Managed>
void delete_export(Word handle) {
  handle.as<Managed*>()->deleter(handle.as<Managed*>());
}

void release_as(std::string_view type, Word handle) {
  if (handle.bits == 0 || handle.bits == kStale || type == "tsr_backend*") return;
  if (type == "DLManagedTensor**") return delete_export<DLManagedTensor>(handle);
  if (type == "DLManagedTensorVersioned**") return delete_export<DLManagedTensorVersioned>(handle);
  const std::string kind(between(type, "tsr_", "*"));
  function_named(kind == "tensor" ? "release" : kind + "_release").call(&handle);
}

uint64_t digest_as(std::string_view type, Word handle) {
  if (handle.bits == 0) return 0;
  if (type.starts_with("tsr_tensor*")) return digest(handle.as<tsr_tensor*>());
  if (type.starts_with("tsr_rng*")) return tsr_rng_position(handle.as<tsr_rng*>());
  if (type.starts_with("tsr_string*")) return digest(tsr_string_text(handle.as<tsr_string*>()));
  if (type.starts_with("tsr_npz*")) return tsr_npz_count(handle.as<tsr_npz*>());
  if (type.starts_with("tsr_sparse*")) {
    const auto* sparse = handle.as<tsr_sparse*>();
    return digest(make(tsr_sparse_indices, sparse)) + digest(make(tsr_sparse_values, sparse));
  }
  if (!type.starts_with("tsr_factor*")) return 0;
  tsr_tensor* upper = nullptr;
  tsr_error_release(tsr_factor_upper(nullptr, handle.as<tsr_factor*>(), &upper));
  return digest(Tensor(upper));
}

}  // namespace

const std::vector<Example>& examples() { return table().examples; }

std::vector<Example> variants(const Lengths& lengths) {
  std::vector<Example> all;
  for (Example example : examples()) {
    if (!example.function->can_fail()) continue;
    example.lengths = lengths;
    all.push_back(example);
    // Only for files does a flag choose a path that depends on the size.
    if (lengths != kSmall && example.find("path") == nullptr) continue;
    for (uint32_t rest = example.known_flags; rest != 0; rest &= rest - 1) {
      example.find("flags")->word = std::to_string(rest & -rest);
      all.push_back(example);
    }
  }
  return all;
}

std::vector<Example> only(std::vector<Example> all, std::initializer_list<const char*> prefixes) {
  std::erase_if(all, [&](const Example& example) {
    return std::ranges::none_of(
        prefixes, [&](const char* prefix) { return example.function->name.starts_with(prefix); });
  });
  return all;
}

Example::Argument* Example::find(std::string_view name) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (function->parameters[i].name == name) return &arguments[i];
  }
  return nullptr;
}

bool Example::is_overlapped(size_t position) const {
  return std::ranges::count(arguments, "@" + function->parameters[position].name, &Argument::word) >
         0;
}

std::string Example::text() const {
  std::string line = function->name;
  for (const Argument& argument : arguments) line += " " + argument.word;
  for (size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] != kSmall[i])
      line += {' ', kLengthNames[i], '='}, line += std::to_string(lengths[i]);
  }
  return line;
}

// What one argument needs to stay alive.
struct Call::Slot {
  Slot() = default;
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot() {
    tsr_release_many(tensors.size(), tensors.data());
    if (!path.empty()) remove_file(path);
  }

  Word out{kStale};
  std::vector<Word> outs;  // instead, for a list of them
  std::vector<tsr_tensor*> tensors;
  std::vector<std::string> texts;
  std::vector<char> memory;
  std::string path;
  std::unique_ptr<Call> fixture;
  Word* fixture_handle = nullptr;
};

// NOLINTBEGIN(misc-no-recursion): a fixture is a call too
bool Example::mentions(char length) const {
  for (const Argument& argument : arguments) {
    const Example* fixture = fixture_named(argument.word);
    if (fixture != nullptr && fixture->mentions(length)) return true;
    const std::string word = " " + argument.word + " ";
    for (size_t at = 0; (at = word.find(length, at + 1)) != word.npos;) {
      if (std::isalpha(word[at - 1]) == 0 && std::isalnum(word[at + 1]) == 0) return true;
    }
  }
  return false;
}

Call::Call(const Example& example, const Context& context, const Folder& folder)
    : example_(example), context_(context), folder_(folder), slots_(example.arguments.size()) {
  for (size_t i = 0; i < slots_.size(); ++i) {
    const Parameter& parameter = example.function->parameters[i];
    words_.push_back(make(parameter, example.arguments[i].word, slots_[i]));
    if (parameter.is_count()) count_ = words_.back().as<int32_t>();
  }
}

Word Call::make(const Parameter& parameter, const std::string& word, Slot& slot) {
  const std::string& type = parameter.type;
  const Lengths& lengths = example_.lengths;
  if (word == "NULL") return {};
  if (parameter.name == "outs") {
    slot.outs.assign(std::clamp<int64_t>(count_, 0, kMostOuts), {kStale});
    return slot.outs.empty() ? Word::of(&slot.out) : Word::of(slot.outs.data());
  }
  if (parameter.is_out) return Word::of(&slot.out);
  if (word == "context") return Word::of<tsr_context*>(context_);
  if (const Example* fixture = fixture_named(word)) return make_fixture(parameter, *fixture, slot);
  if (type == "double") {
    return Word::of(word == "L" ? integer_from(word, lengths) : std::strtod(word.c_str(), nullptr));
  }
  if (!parameter.is_pointer()) return Word::of(integer_from(word, lengths));
  if (word == "options") return Word::of(&kInjectedOptions);
  if (word == "go_on") return Word::of<tsr_progress>([](void*, double) { return 0; });
  if (word.starts_with("bytes:")) {
    const int64_t bytes = integer_from(between(word, ":", " "), lengths);
    if (bytes < 0 || bytes > kMostHostBytes) throw Impossible{word};
    slot.memory.assign(bytes, 1);
    return Word::of(slot.memory.data());
  }
  if (parameter.name == "path") return make_path(word, slot);
  if (type == "char*") return Word::of(slot.texts.emplace_back(spelled_out(word)).c_str());
  if (word.starts_with('@')) {
    const auto* other =
        words_[example_.find(word.substr(1)) - &example_.arguments[0]].as<tsr_tensor*>();
    tsr_error_release(tsr_flip(other, TSR_ALL_AXES, nullptr, &slot.tensors.emplace_back()));
    return Word::of(slot.tensors[0]);
  }
  if (type != "tsr_tensor*") return make_list(parameter, word, slot);
  return Word::of(slot.tensors.emplace_back(tensor_from(word, lengths, context_)));
}

Word Call::make_fixture(const Parameter& parameter, const Example& fixture, Slot& slot) {
  Example sized = fixture;
  sized.lengths = example_.lengths;
  slot.fixture = std::make_unique<Call>(sized, context_, folder_);
  Call& made = *slot.fixture;
  made.run();
  if (parameter.type == "tsr_error*") return *(slot.fixture_handle = &made.returned_);
  if (made.status() != TSR_OK) throw Impossible{made.message()};
  if (parameter.name == "path") return made.words_[sized.find("path") - &sized.arguments[0]];
  return *(slot.fixture_handle = &made.slots_.back().out);
}

Call::~Call() {
  tsr_error_release(error());
  tsr_context_release(watched_);
  for (size_t i = 0; i < slots_.size(); ++i) {
    release_as(example_.function->parameters[i].type, slots_[i].out);
    for (const Word out : slots_[i].outs) release_as("tsr_tensor**", out);
  }
}
// NOLINTEND(misc-no-recursion)

Word Call::make_list(const Parameter& parameter, const std::string& word, Slot& slot) {
  std::vector<Word> items;
  if (word.starts_with('[')) {
    for (const int64_t item : integers_from(word, example_.lengths))
      items.push_back(Word::of(item));
  } else {
    slot.texts = split(word, ';');
  }
  for (std::string& item : slot.texts) {
    if (item == "NULL") {
      items.emplace_back();
    } else if (parameter.type == "char**") {
      items.push_back(Word::of((item = spelled_out(item)).c_str()));
    } else {
      slot.tensors.push_back(tensor_from(item, example_.lengths, context_));
      items.push_back(Word::of(slot.tensors.back()));
    }
  }
  const Word padding{word.starts_with('[') ? 1U : 0U};
  items.resize(std::max(std::ssize(items), std::min(count_, kLongestPadding)), padding);

  const size_t width = parameter.type == "int32_t*" ? sizeof(int32_t) : sizeof(Word);
  slot.memory.resize(items.size() * width);
  for (size_t i = 0; i < items.size(); ++i) std::memcpy(&slot.memory[i * width], &items[i], width);
  return Word::of(slot.memory.data());
}

Word Call::make_path(const std::string& word, Slot& slot) const {
  slot.path = folder_ / spelled_out(word);
  if (word == "old") write_file(slot.path, "the old contents");
  return Word::of(slot.path.c_str());
}

tsr_error* Call::error() const {
  return example_.function->can_fail() ? returned_.as<tsr_error*>() : nullptr;
}

void Call::run() {
  tsr_error_release(error());
  returned_ = example_.function->call(words_.data());
  for (size_t i = 0; i < slots_.size() && error() == nullptr; ++i) {
    Slot& slot = slots_[i];
    const char mark = example_.arguments[i].mark;
    if (mark == '!') slot.tensors.clear();
    if (mark == '!' && slot.fixture) *slot.fixture_handle = {};
    if (mark == '+') tsr_release(words_[i].as<tsr_tensor*>());
  }
}

bool Call::asks_for_huge_work() const {
  bool has_huge = false;
  for (const Slot& slot : slots_) {
    for (const tsr_tensor* x : slot.tensors) {
      if (x != nullptr && tsr_size(x) == 0) return false;
      has_huge |= tsr_size(x) > kMostStored;
    }
  }
  return has_huge;
}

void Call::watch(tsr_progress progress, void* state) {
  if (example_.arguments[0].word != "context") return;
  ok(tsr_context_watch(context_, progress, state, &watched_));
  words_[0] = Word::of(watched_);
}

bool Call::has_cleared_its_outs() const {
  for (size_t i = 0; i < slots_.size(); ++i) {
    const Parameter& parameter = example_.function->parameters[i];
    if (std::ranges::any_of(slots_[i].outs, &Word::bits)) return false;
    const bool is_handle =
        parameter.is_out && parameter.type.ends_with("**") && parameter.name != "outs";
    if (is_handle && words_[i].bits != 0 && slots_[i].out.bits != 0) return false;
  }
  return true;
}

bool Call::is_destination(size_t position) const {
  const Parameter& parameter = example_.function->parameters[position];
  return parameter.name == "result" || parameter.name == "results" || parameter.is_buffer_to_fill ||
         example_.is_overlapped(position);
}

uint64_t Call::digest_of(bool destinations_too) const {
  uint64_t sum = 0;
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (!destinations_too && is_destination(i)) continue;
    const Slot& slot = slots_[i];
    const Parameter& parameter = example_.function->parameters[i];
    for (const tsr_tensor* x : slot.tensors) sum = 3 * sum + digest(x);
    if (parameter.type == "void*") sum += digest({slot.memory.data(), slot.memory.size()});
    if (slot.fixture_handle != nullptr) sum += digest_as(parameter.type, *slot.fixture_handle);
    if (slot.path.empty()) continue;
    for (const std::string& name : folder_.names()) sum += digest(name + read_file(folder_ / name));
  }
  return sum;
}

uint64_t Call::digest_of_results() const {
  uint64_t sum = digest_of_arguments();
  for (size_t i = 0; i < slots_.size() && example_.function->name != "empty"; ++i) {
    for (const Word out : slots_[i].outs) sum = 3 * sum + digest_as("tsr_tensor**", out);
    if (slots_[i].out.bits == kStale) continue;
    sum = 3 * sum + digest_as(example_.function->parameters[i].type, slots_[i].out);
  }
  return sum;
}

}  // namespace test
