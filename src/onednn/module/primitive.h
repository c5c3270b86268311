#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "onednn/interface.h"

namespace tensor::onednn {

// oneDNN's code for one Binary. Threads may run it at the same time. Failures throw.
class BinaryPrimitive {
 public:
  BinaryPrimitive(dnnl::engine engine, const Binary& binary);

  const Binary& binary() const { return binary_; }
  Support support() const { return support_; }

  void run(const void* a, const void* b, void* result) const;

 private:
  dnnl::engine engine_;
  Binary binary_;
  dnnl::memory::desc a_;
  dnnl::memory::desc b_;
  dnnl::memory::desc result_;
  dnnl::binary primitive_;
  Support support_ = Support::none;
};

}  // namespace tensor::onednn
