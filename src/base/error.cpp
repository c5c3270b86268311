#include "base/error.h"

namespace tensor {

void append(std::string& text, std::string_view part) { text += part; }

void throw_error(tsr_status status, std::string& message) {
  throw Error(status, std::move(message));
}

void append(std::string& text, std::span<const int64_t> list) {
  std::string_view separator;
  text += '[';
  for (const int64_t item : list) {
    text += std::exchange(separator, ", ");
    append(text, item);
  }
  text += ']';
}

}  // namespace tensor
