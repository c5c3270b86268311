#pragma once

// The API as data, and a way to call any of its functions.

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace test {

// Any argument or return value, in the low bytes.
struct Word {
  template <class T>
  static Word of(T value) {
    Word word;
    std::memcpy(&word.bits, static_cast<const void*>(&value), sizeof(T));
    return word;
  }

  template <class T>
  T as() const {
    T value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    return value;
  }

  uint64_t bits = 0;
};

struct Parameter {
  std::string type;  // without "const" or "struct"
  std::string name;
  bool is_out = false;
  bool is_buffer_to_fill = false;

  bool is_pointer() const {
    return type.ends_with('*') || type == "tsr_deleter" || type == "tsr_progress";
  }
  bool is_count() const { return type == "int32_t" && (name == "rank" || name.ends_with("count")); }
};

struct Function {
  std::string name;  // without "tsr_"
  std::string returns;
  std::vector<Parameter> parameters;

  bool can_fail() const { return returns == "tsr_error*"; }
  Word call(const Word* arguments) const;
};

const std::vector<Function>& functions();
const Function& function_named(std::string_view name);

// Each is a function's name and a valid call's arguments, with all the flags that it knows.
const std::vector<std::string>& example_rows();

// The name leaves out "TSR_".
int64_t constant_named(std::string_view name);

// None if the type is not one of the header's enums.
std::vector<int64_t> values_of_enum(const std::string& type);

// None for an empty text.
std::vector<std::string> split(std::string_view text, char separator);

// What lies between the first `open` and the next `close`.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

}  // namespace test
