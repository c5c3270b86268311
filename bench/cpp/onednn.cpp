#include <oneapi/dnnl/dnnl.hpp>

#include "peers.h"

namespace bench::onednn {
namespace {

constexpr const char* kName = "oneDNN";

dnnl::memory::desc describe(const Array& x) {
  return {shape_of(x), dnnl::memory::data_type::f32, dnnl::memory::format_tag::ab};
}

// The primitive is made once, outside the timed call.
template <class Primitive>
Peer running(const typename Primitive::primitive_desc& plan, int second_role, const Array& a,
             const Array& b, const Array& result) {
  const dnnl::engine engine = plan.get_engine();
  const auto share = [&](const Array& x) {
    return dnnl::memory(describe(x), engine, elements<void>(x));
  };
  const std::unordered_map<int, dnnl::memory> operands{
      {DNNL_ARG_SRC, share(a)}, {second_role, share(b)}, {DNNL_ARG_DST, share(result)}};
  return {kName, [primitive = Primitive(plan), stream = dnnl::stream(engine), operands, a, b,
                  result]() mutable {
            primitive.execute(stream, operands);
            stream.wait();
          }};
}

// Version 3 folded each operation's descriptor into its primitive's.
template <class Primitive, class... Arguments>
typename Primitive::primitive_desc plan(const Arguments&... arguments) {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
#if DNNL_VERSION_MAJOR < 3
  return {typename Primitive::desc(arguments...), engine};
#else
  return {engine, arguments...};
#endif
}

}  // namespace

std::string version() {
  const dnnl::version_t& loaded = *dnnl::version();
  return std::to_string(loaded.major) + "." + std::to_string(loaded.minor) + "." +
         std::to_string(loaded.patch);
}

Peer add(const Array& a, const Array& b, const Array& result) {
  return running<dnnl::binary>(
      plan<dnnl::binary>(dnnl::algorithm::binary_add, describe(a), describe(b), describe(result)),
      DNNL_ARG_SRC_1, a, b, result);
}

Peer matmul(const Array& a, const Array& b, const Array& result) {
  return running<dnnl::matmul>(plan<dnnl::matmul>(describe(a), describe(b), describe(result)),
                               DNNL_ARG_WEIGHTS, a, b, result);
}

}  // namespace bench::onednn
