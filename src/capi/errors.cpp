#include <algorithm>
#include <cstdlib>
#include <exception>
#include <new>
#include <string_view>

#include "capi/boundary.h"

// Its message follows it in one block from malloc, so an error depends on no context.
struct tsr_error {
  tsr_status status;
  const char* message;
};

namespace tensor::capi {
namespace {

// For when not even the error can be allocated.
constinit tsr_error out_of_memory{TSR_OUT_OF_MEMORY, "out of memory"};

tsr_error* make_error(tsr_status status, std::string_view function, std::string_view cause) {
  constexpr std::string_view kPrefix = "tsr_";
  constexpr std::string_view kSeparator = ": ";
  if (function.starts_with(kPrefix)) function.remove_prefix(kPrefix.size());
  void* block =
      std::malloc(sizeof(tsr_error) + function.size() + kSeparator.size() + cause.size() + 1);
  if (block == nullptr) return &out_of_memory;

  char* message = static_cast<char*>(block) + sizeof(tsr_error);
  char* end = message;
  for (const std::string_view part : {function, kSeparator, cause}) {
    end = std::copy(part.begin(), part.end(), end);
  }
  *end = '\0';
  return new (block) tsr_error{status, message};
}

}  // namespace

tsr_error* current_error(const char* function) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return make_error(error.status(), function, error.what());
  } catch (const std::bad_alloc&) {
    return make_error(TSR_OUT_OF_MEMORY, function, "out of memory");
  } catch (const std::exception& error) {
    return make_error(TSR_INTERNAL, function, error.what());
  } catch (...) {
    return make_error(TSR_INTERNAL, function, "a callback threw an exception");
  }
}

}  // namespace tensor::capi

tsr_status tsr_error_status(const tsr_error* error) {
  return error != nullptr ? error->status : TSR_OK;
}

const char* tsr_error_message(const tsr_error* error) {
  return error != nullptr ? error->message : "";
}

void tsr_error_release(tsr_error* error) {
  if (error != &tensor::capi::out_of_memory) std::free(error);
}
