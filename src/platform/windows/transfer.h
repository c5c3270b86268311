#pragma once

#include "platform/windows/handles.h"

namespace tensor::platform {

// Its pages may be locked in memory meanwhile, and the system refuses to lock very many.
inline constexpr size_t kMostBytesInOneTransfer = size_t{16} << 20;

// One read or write at a time, which may go on after it is started. Its bytes must outlive it.
class Transfer {
 public:
  explicit Transfer(const File& file);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  // Either may move only some of the bytes.
  void start_reading(std::span<std::byte> bytes, int64_t offset = 0);
  void start_writing(std::span<const std::byte> bytes);  // to a pipe

  // Whether it is over. A negative time has no limit.
  bool wait(int milliseconds) const;

  // It may be too late, and then the outcome is as usual.
  void cancel();

  // Waits until it is over.
  struct Outcome {
    size_t bytes;
    DWORD error;
  };
  Outcome finish();

 private:
  void note_start(BOOL is_done);

  HANDLE file_;
  OVERLAPPED state_{};
  bool is_started_ = false;
  DWORD refusal_ = ERROR_SUCCESS;
};

}  // namespace tensor::platform
