// NumPy's .npz archives. An array's name leaves out ".npy".
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tensors.hpp"
#include "text.hpp"

namespace tsr {

/// An open archive, which any thread may use.
class Npz : public detail::Handle<Npz, tsr_npz> {
 public:
  Npz() = default;

  explicit Npz(const Text& path, ContextRef context = {}) {
    check(tsr_npz_open(context.get(), path.c_str(), &raw_));
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all(static_cast<std::size_t>(tsr_npz_count(raw_)));
    std::int64_t index = 0;
    for (std::string& name : all) name = tsr_npz_name(raw_, index++);
    return all;
  }

  [[nodiscard]] Tensor load(const Text& name, ContextRef context = {}) const {
    tsr_tensor* out = nullptr;
    check(tsr_npz_load(context.get(), raw_, name.c_str(), &out));
    return Tensor::adopt(out);
  }
};

/// Reads one array.
[[nodiscard]] inline Tensor load_npz_entry(const Text& path, const Text& name,
                                           ContextRef context = {}) {
  tsr_tensor* out = nullptr;
  check(tsr_load_npz_entry(context.get(), path.c_str(), name.c_str(), &out));
  return Tensor::adopt(out);
}

/// Writes pairs of a name and a tensor, in braces or from a range such as a map. It takes
/// `compress`.
template <class Pairs = std::initializer_list<std::pair<Text, Tensor>>>
void save_npz(const Text& path, const Pairs& arrays, SaveFlag flags = {}, ContextRef context = {}) {
  std::vector<Text> names;
  std::vector<Tensor> tensors;
  for (const auto& [name, x] : arrays) {
    names.emplace_back(name);
    tensors.push_back(x);
  }
  const Int32 count = names.size();
  check(tsr_save_npz(context.get(), path.c_str(), count, detail::c_strings(names).data(), count,
                     detail::handles(tensors.data()), static_cast<std::uint32_t>(flags)));
}

}  // namespace tsr
