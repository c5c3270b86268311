// What must compile and what must not, after the macros of <windows.h>.
#include <complex>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#ifdef _WIN32
#undef NOMINMAX
#include <windows.h>
#endif
#ifndef max
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
#endif
#ifndef _WIN32
#define near
#define far
#define small char
#define interface struct
#endif

#include <tensor.hpp>

namespace {

using namespace tsr;

template <class... Handles>
constexpr bool kAreLean = ((sizeof(Handles) == sizeof(void*) &&
                            std::is_nothrow_default_constructible_v<Handles> &&
                            std::is_nothrow_move_constructible_v<Handles> &&
                            std::is_nothrow_move_assignable_v<Handles>)&&...);
static_assert(kAreLean<Tensor, Sparse, Factor, Rng, Program, Npz, Context>);

template <class... Handles>
constexpr bool kOnlyMove = (!std::is_copy_constructible_v<Handles> && ...);
static_assert(kOnlyMove<Sparse, Factor, Rng, Program, Npz, Context>);
static_assert(std::is_nothrow_copy_constructible_v<Tensor>);
static_assert(std::is_nothrow_copy_constructible_v<Error>);

static_assert(dtype_of<long> == (sizeof(long) == 4 ? int32 : int64));
static_assert(dtype_of<long long> == int64 && dtype_of<unsigned long long> == uint64);
static_assert(dtype_of<signed char> == int8 && dtype_of<std::uint16_t> == uint16);
static_assert(dtype_of<std::complex<float>> == complex64 && dtype_of<bool> == bool_);
static_assert(!Element<char> && !Element<long double> && !Element<std::complex<long double>>);
static_assert(!Element<DType> && !Element<float*> && !Elements<std::vector<bool>>);
static_assert(Shape{2, 3U}[-1] == 3 && all_axes.count() == TSR_ALL_AXES);

// An expression in `value` compiles for the first type, and not for the second.
#define ONLY(Good, Bad, ...)                                                         \
  static_assert([]<class G, class B>(std::type_identity<G>, std::type_identity<B>) { \
    constexpr bool good = requires(Tensor x, G value) { __VA_ARGS__; };              \
    constexpr bool bad = requires(Tensor x, B value) { __VA_ARGS__; };               \
    return good && !bad;                                                             \
  }(std::type_identity<Good>(), std::type_identity<Bad>()))
#define AS_GIVEN static_cast<decltype(value)>(value)

// Nothing narrows, or stands for something else.
ONLY(std::size_t, double, x.select(0, value));
ONLY(std::size_t, double, zeros(float32, {value, 2}));
ONLY(std::vector<short>, std::vector<float>, zeros(float32, value));
ONLY(int, bool, sum(x, value));
ONLY(int, decltype(TSR_ALL_AXES), sum(x, value));
ONLY(float, long double, linspace(float64, 0, value, 3));
ONLY(ReduceFlag, SortFlag, sum(x, 0, value));
ONLY(MatrixFlag, SaveFlag, adjoint | value);
ONLY(tsr_context*, int, exp(x, value));
ONLY(double, char, x + value);
ONLY(Tensor, Sparse, x - value);
ONLY(Slice, Tensor, x[value]);
ONLY(int, Tensor, static_cast<bool>(value == 1));
ONLY(std::vector<float>, const std::vector<float>, x.to_buffer(value));
ONLY(const char*, std::nullptr_t, load_npy(value));

// Nothing dangles, or is assigned in vain.
ONLY(const Tensor&, Tensor&&, AS_GIVEN.template span<float>());
ONLY(const Tensor&, Tensor&&, AS_GIVEN.template data<float>());
ONLY(Tensor&, Tensor&&, AS_GIVEN = x);
ONLY(Shape&, Shape&&, AS_GIVEN[0] = 1);
ONLY(Context&, Context&&, Scope(AS_GIVEN));
ONLY(Watched<bool (*)(double)>&, Watched<bool (*)(double)>&&, Scope(AS_GIVEN));
ONLY(Tensor&, Operand&&, add(x, AS_GIVEN));
ONLY(Context&, ContextRef&&, exp(x, AS_GIVEN));
ONLY(std::vector<Tensor>&, Tensors&&, concat(AS_GIVEN));

// The operators leave other types alone.
ONLY(Tensor, std::complex<float>, value * 2.0);

}  // namespace
