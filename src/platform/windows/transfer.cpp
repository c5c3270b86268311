#include "platform/windows/transfer.h"

#include <algorithm>

namespace tensor::platform {
namespace {

DWORD limited(size_t bytes) { return static_cast<DWORD>(std::min(bytes, kMostBytesInOneTransfer)); }

}  // namespace

Transfer::Transfer(const File& file) : file_(native(file)) {
  state_.hEvent = CreateEventW(nullptr, /*bManualReset=*/TRUE, /*bInitialState=*/FALSE, nullptr);
  if (state_.hEvent == nullptr) fail("use the file");
}

Transfer::~Transfer() {
  cancel();
  finish();
  CloseHandle(state_.hEvent);
}

void Transfer::start_reading(std::span<std::byte> bytes, int64_t offset) {
  state_.Offset = static_cast<DWORD>(offset);
  state_.OffsetHigh = static_cast<DWORD>(offset >> 32);
  note_start(ReadFile(file_, bytes.data(), limited(bytes.size()), nullptr, &state_));
}

void Transfer::start_writing(std::span<const std::byte> bytes) {
  note_start(WriteFile(file_, bytes.data(), limited(bytes.size()), nullptr, &state_));
}

bool Transfer::wait(int milliseconds) const {
  const DWORD limit = milliseconds < 0 ? INFINITE : milliseconds;
  return !is_started_ || WaitForSingleObject(state_.hEvent, limit) == WAIT_OBJECT_0;
}

void Transfer::cancel() {
  if (!wait(0)) CancelIoEx(file_, &state_);
}

Transfer::Outcome Transfer::finish() {
  if (!std::exchange(is_started_, false)) return {0, refusal_};
  DWORD bytes = 0;
  const bool is_done = GetOverlappedResult(file_, &state_, &bytes, /*bWait=*/TRUE) != 0;
  return {bytes, is_done ? ERROR_SUCCESS : GetLastError()};
}

void Transfer::note_start(BOOL is_done) {
  refusal_ = is_done != 0 ? ERROR_SUCCESS : GetLastError();
  is_started_ = is_done != 0 || refusal_ == ERROR_IO_PENDING;
}

}  // namespace tensor::platform
