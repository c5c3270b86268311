#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/version.hpp>
#include <cmath>
#include <numbers>

#include "peers.h"

namespace bench::generators {
namespace {

template <class T>
using Twister = std::conditional_t<sizeof(T) == 4, boost::mt19937, boost::mt19937_64>;

template <class T>
void box_muller(Twister<T>& engine, T* values, int64_t size) {
  const T step = std::ldexp(T{1}, -8 * static_cast<int>(sizeof(T)));
  const auto uniform = [&] { return (static_cast<T>(engine()) + T{0.5}) * step; };
  for (int64_t i = 0; i < size; i += 2) {
    const T radius = std::sqrt(-2 * std::log(uniform()));
    const T angle = 2 * std::numbers::pi_v<T> * uniform();
    const T sine = std::sin(angle);
    values[i] = radius * std::cos(angle);
    if (i + 1 < size) values[i + 1] = radius * sine;
  }
}

}  // namespace

std::string boost_version() {
  return std::to_string(BOOST_VERSION / 100000) + "." + std::to_string(BOOST_VERSION / 100 % 1000);
}

Peer boost_normal(const Array& result) {
  return with_real_type(result, [&]<class T>(T) -> Peer {
    return {"Boost.Random", [result, engine = Twister<T>()]() mutable {
              boost::random::normal_distribution<T> normal;
              T* values = elements<T>(result);
              for (int64_t i = 0, size = size_of(result); i < size; ++i) values[i] = normal(engine);
            }};
  });
}

Peer box_muller_loop(const Array& result) {
  return with_real_type(result, [&]<class T>(T) -> Peer {
    return {"Box-Muller loop", [result, engine = Twister<T>()]() mutable {
              box_muller(engine, elements<T>(result), size_of(result));
            }};
  });
}

}  // namespace bench::generators
