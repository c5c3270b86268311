#include "api.h"

#include <tensor.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace test {
namespace {

using Address = void (*)();

template <class Result, class... Arguments, size_t... kPositions>
Word unpack(Result (*function)(Arguments...), [[maybe_unused]] const Word* words,
            std::index_sequence<kPositions...>) {
  if constexpr (std::is_void_v<Result>) {
    function(words[kPositions].template as<Arguments>()...);
    return {};
  } else {
    return Word::of(function(words[kPositions].template as<Arguments>()...));
  }
}

struct Entry {
  template <class Result, class... Arguments>
  Entry(Result (*function)(Arguments...)) noexcept
      : address(reinterpret_cast<Address>(function)), call([](Address erased, const Word* words) {
          return unpack(reinterpret_cast<Result (*)(Arguments...)>(erased), words,
                        std::index_sequence_for<Arguments...>());
        }) {}

  Address address;
  Word (*call)(Address, const Word*);
};

struct Prototype {
  Entry entry;
  const char* name;
  const char* returns;
  std::vector<const char*> parameters;
};

struct Constant {
  std::string_view type;
  std::string_view name;
  int64_t value;
};

// NOLINTBEGIN(bugprone-throwing-static-initialization): a test may as well end there
#include "api.inc"
// NOLINTEND(bugprone-throwing-static-initialization)

Parameter parameter_from(std::string_view declaration) {
  const std::vector<std::string> words = split(declaration, ' ');
  Parameter parameter{.name = words.back()};
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] == "const*") {
      parameter.type += '*';
    } else if (words[i] != "const" && words[i] != "struct") {
      parameter.type += words[i];
    }
  }
  parameter.is_out = declaration.find("**") != declaration.npos || parameter.type == "tsr_backend*";
  parameter.is_buffer_to_fill =
      parameter.type == "void*" && declaration.find("const") == declaration.npos;
  return parameter;
}

std::vector<Function> read_functions() {
  std::vector<Function> all;
  for (const Prototype& prototype : kPrototypes) {
    Function function{prototype.name, prototype.returns};
    for (const char* declaration : prototype.parameters) {
      function.parameters.push_back(parameter_from(declaration));
    }
    all.push_back(function);
  }
  return all;
}

}  // namespace

Word Function::call(const Word* arguments) const {
  const Entry& entry = kPrototypes[this - functions().data()].entry;
  return entry.call(entry.address, arguments);
}

const std::vector<Function>& functions() {
  static const std::vector<Function> all = read_functions();
  return all;
}

const Function& function_named(std::string_view name) {
  for (const Function& function : functions()) {
    if (function.name == name) return function;
  }
  throw std::logic_error("there is no function " + std::string(name));
}

const std::vector<std::string>& example_rows() { return kExamples; }

int64_t constant_named(std::string_view name) {
  const auto found = std::ranges::find(kConstants, name, &Constant::name);
  if (found == kConstants.end()) throw std::logic_error("there is no TSR_" + std::string(name));
  return found->value;
}

std::vector<int64_t> values_of_enum(const std::string& type) {
  std::vector<int64_t> values;
  for (const Constant& constant : kConstants) {
    if (constant.type == type) values.push_back(constant.value);
  }
  return values;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const size_t start = text.find(open);
  if (start == text.npos) return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

}  // namespace test
