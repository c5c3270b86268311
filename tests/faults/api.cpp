#include "api.h"

#include <stdexcept>
#include <utility>

#include "io/files.h"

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

// In the order of tsr_api.
const Entry kEntries[] = {
#include "api_entries.inc"
};

std::string_view header() {
  static const std::string text = read_file(HEADER_FILE);
  return text;
}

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
  for (const std::string& line : split(between(header(), "struct tsr_api {\n", "\n}"), '\n')) {
    Function function{std::string(between(line, "(*", ")")),
                      std::string(between(line, "  ", " ("))};
    for (const std::string& declaration : split(between(line, ")(", ")"), ',')) {
      if (declaration != "void") function.parameters.push_back(parameter_from(declaration));
    }
    all.push_back(function);
  }
  if (all.size() != std::size(kEntries)) throw std::logic_error("tsr_api was misread");
  return all;
}

}  // namespace

Word Function::call(const Word* arguments) const {
  const Entry& entry = kEntries[this - functions().data()];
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

int64_t constant_named(std::string_view name) {
  const std::string_view value = between(header(), "TSR_" + std::string(name) + " = ", "\n");
  if (value.empty()) throw std::logic_error("there is no constant " + std::string(name));
  return std::stoll(std::string(value));
}

std::vector<int64_t> values_of_enum(const std::string& type) {
  std::vector<int64_t> values;
  const auto parts = split(between(header(), "typedef int32_t " + type + ";", "};"), '=');
  for (size_t i = 1; i < parts.size(); ++i) values.push_back(std::stoll(parts[i]));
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
