#pragma once

#include <utility>

#include "runtime/owned.h"

namespace tensor {

// What a tsr_string points to.
class Text : public HeapObject<Text> {
 public:
  explicit Text(HeapString characters) : characters_(std::move(characters)) {}

  const char* c_str() const { return characters_.c_str(); }

 private:
  HeapString characters_;
};

}  // namespace tensor
