#include "mutations.h"

#include <algorithm>

namespace test {
namespace {

using std::to_string;

struct Choice {
  std::string word;
  std::string cause;
};
using Choices = std::vector<Choice>;

// Products of 2^32 with itself and of 2^61 with an element's size wrap to 0.
constexpr auto kAwkwardIntegers =
    std::to_array<int64_t>({INT64_MIN, INT64_MIN + 1, -kHuge, -2, -1, 0, 1, 6, int64_t{1} << 32,
                            kHuge, int64_t{1} << 61, INT64_MAX - 1, INT64_MAX});

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

Choices integers(const Parameter& parameter, std::string_view function = "") {
  const std::string& name = parameter.name;
  Choices choices;
  if (parameter.type.starts_with("int32_t")) {
    const bool is_axis = !parameter.is_count();
    for (const int32_t value : {INT32_MIN, -66, 66, INT32_MAX}) {
      // A long list of pointers is refused for the NULL that pads it.
      const bool is_long_list = value > 0 && is_one_of(name, {"tensor_count", "name_count",
                                                              "input_count", "result_count"});
      choices.push_back({to_string(value), is_long_list ? "NULL" : to_string(value)});
    }
    for (int32_t value = is_axis ? -4 : -1; value <= 4; ++value)
      choices.push_back({to_string(value)});
    if (!is_axis) choices.insert(choices.end(), {{"32"}, {"33"}});
    return choices;
  }
  const bool is_size =
      is_one_of(name, {"shape", "rows", "columns", "count", "length", "first", "n", "below",
                       "above", "trials", "widths", "repetitions", "min_length", "column_count"});
  // The first of some eigenvalues may count from their end.
  const int64_t least = name == "first" && function.starts_with("eig") ? -2 : -1;
  for (const int64_t value : kAwkwardIntegers) {
    choices.push_back({to_string(value), is_size && value < least ? to_string(value) : ""});
  }
  return choices;
}

Choices enum_values(const std::vector<int64_t>& known) {
  Choices choices;
  for (const int64_t value : known) choices.push_back({to_string(value)});
  const auto [least, greatest] = std::ranges::minmax(known);
  // The last two are a known value to whoever keeps only 8 or 16 bits.
  for (const int64_t value : {int64_t{INT32_MIN}, int64_t{-1}, least - 1, greatest + 1,
                              int64_t{INT32_MAX}, known[0] + 256, known[0] + 65536}) {
    choices.push_back({to_string(value), to_string(value)});
  }
  return choices;
}

Choices flags(uint32_t known) {
  Choices choices{{to_string(known)}};
  for (uint32_t bit = 1; bit != 0; bit <<= 1) {
    if ((known & bit) != 0) choices.push_back({to_string(bit)});
    if ((known & bit) == 0) choices.push_back({to_string(bit), "flag"});
  }
  return choices;
}

Choices reals() {
  return {{"nan", "nan"},
          {"inf"},
          {"-inf"},
          {"1.7976931348623157e308"},
          {"-1.7976931348623157e308"},
          {"1e19"},
          {"1e15"},
          {"5e-324"},
          {"0"},
          {"-0"},
          {"-1"},
          {"1"}};
}

Choices tensors(const std::string& word, bool is_result) {
  if (word.starts_with('@')) return {};
  const std::string dtype = word.substr(0, word.find('['));
  const std::string shape(between(word, "[", "]"));
  const std::string huge = to_string(kHuge);
  const std::string root = to_string(kRootOfHuge);
  const std::string tail = shape.empty() ? "" : "," + shape;
  std::string highest_rank = shape.empty() ? "1" : shape;
  while (std::ranges::count(highest_rank, ',') + 1 < TSR_MAX_RANK) highest_rank.insert(0, "1,");

  Choices choices{{dtype + "[]:number"}, {"i8[" + to_string(INT64_MAX) + "]"}};
  for (const char* other : kDTypeWords) choices.push_back({other + word.substr(dtype.size())});
  const std::vector<std::string> shapes{"",
                                        "0",
                                        "1",
                                        "4",
                                        "0,0",
                                        "1,1",
                                        "4,6",
                                        "0" + tail,
                                        "1" + tail,
                                        highest_rank,
                                        huge,
                                        huge + tail,
                                        huge + ",0",
                                        "0," + huge,
                                        huge + ",1",
                                        "1," + huge,
                                        root + "," + root,
                                        huge + ",0" + tail};
  for (const std::string& other : shapes) {
    choices.push_back({std::string(word).replace(dtype.size() + 1, shape.size(), other)});
  }
  for (const char* trait :
       {":zero", ":negative", ":lowest", ":highest", ":nan", ":T", ":flipped"}) {
    choices.push_back({word + trait});
  }
  choices.push_back({word + ":broadcast", is_result ? "read-only" : ""});
  if (dtype[0] == 'i') {
    for (const char* wide : {"i64[", "u64["}) {
      for (const char* trait : {"]:lowest", "]:highest"}) choices.push_back({wide + shape + trait});
    }
  }
  return choices;
}

Choices texts() { return {{""}, {"long"}, {"\xFF\n"}}; }

std::string joined(const std::vector<std::string>& items, char separator) {
  std::string text;
  for (const std::string& item : items) text += item + separator;
  return text.substr(0, text.size() - 1);
}

// Each item in turn takes each of its choices, and then all take the same one.
Choices lists(const Parameter& parameter, const std::string& word) {
  const bool holds_numbers = word.starts_with('[');
  const auto items = holds_numbers ? split(between(word, "[", "]"), ',') : split(word, ';');
  const auto as_word = [&](const std::vector<std::string>& list) {
    return holds_numbers ? "[" + joined(list, ',') + "]" : joined(list, ';');
  };
  Choices choices;
  for (size_t i = 0; i < items.size(); ++i) {
    Choices for_item = holds_numbers                ? integers(parameter)
                       : parameter.type == "char**" ? texts()
                                                    : tensors(items[i], false);
    if (!holds_numbers) for_item.push_back({"NULL", parameter.name + "[" + to_string(i) + "]"});
    for (const auto& [item, cause] : for_item) {
      std::vector<std::string> changed = items;
      changed[i] = item;
      choices.push_back({as_word(changed), cause});
      if (i == 0) choices.push_back({as_word(std::vector(items.size(), item))});
    }
  }
  return choices;
}

Choices choices_for(const Example& example, const Parameter& parameter, const std::string& word) {
  const std::string& type = parameter.type;
  if (parameter.is_out || word == "NULL") return {};
  if (parameter.name == "flags") return flags(example.known_flags);
  if (type == "double") return reals();
  if (type == "tsr_tensor*") {
    return tensors(word,
                   parameter.name == "result" && !example.function->name.ends_with("backend"));
  }
  if (parameter.name == "path")
    return {{"long", "too long"}, {"no/folder", "No such file"}, {".", "folder"}};
  if (type == "char*") return texts();
  if (type.ends_with("**") || word.starts_with('[')) return lists(parameter, word);
  if (parameter.is_pointer()) return {};
  // Nothing could notice that the array is shorter.
  if (example.function->name == "release_many") return {};
  return type.starts_with("tsr_") ? enum_values(values_of_enum(type))
                                  : integers(parameter, example.function->name);
}

}  // namespace

std::vector<Mutation> mutations_of(const Example& example) {
  std::vector<Mutation> mutations;
  for (size_t i = 0; i < example.arguments.size(); ++i) {
    const Parameter& parameter = example.function->parameters[i];
    const auto& [word, mark] = example.arguments[i];
    if (parameter.is_pointer()) {
      // An argument that overlaps this one becomes NULL with it, and either may be named.
      const std::string cause = (example.is_overlapped(i) ? "" : parameter.name) + " is NULL";
      mutations.push_back({i, "NULL", mark == '?' ? "" : cause});
    }
    for (const Choice& choice : choices_for(example, parameter, word)) {
      mutations.push_back({i, choice.word, choice.cause});
    }
  }
  return mutations;
}

}  // namespace test
