// The tests are the servers of named pipes.

#include <thread>

#include "host.h"

using namespace test;

TestSuite(pipes, HOST_SUITE);

namespace {

// Many times what a pipe holds.
constexpr int64_t kCount = 300'000;

std::string pipe_path() { return R"(\\.\pipe\tensor-)" + std::to_string(GetCurrentProcessId()); }

Handle make_pipe(DWORD buffer_bytes = 4096, DWORD type = PIPE_TYPE_BYTE) {
  return checked(CreateNamedPipeA(pipe_path().c_str(), PIPE_ACCESS_DUPLEX, type, 1, buffer_bytes,
                                  buffer_bytes, 0, nullptr));
}

void accept(const Handle& pipe) {
  cr_assert(ConnectNamedPipe(pipe.get(), nullptr) != 0 || GetLastError() == ERROR_PIPE_CONNECTED ||
            GetLastError() == ERROR_NO_DATA);
}

std::string receive_all(const Handle& pipe) {
  accept(pipe);
  std::string bytes;
  std::array<char, 5000> piece;
  for (DWORD count = 0; ReadFile(pipe.get(), piece.data(), piece.size(), &count, nullptr) != 0;) {
    bytes.append(piece.data(), count);
  }
  return bytes;
}

void send(const Handle& pipe, std::string_view bytes) {
  DWORD count = 0;
  cr_assert(WriteFile(pipe.get(), std::to_address(bytes.begin()), bytes.size(), &count, nullptr));
}

std::string saved_bytes(int64_t count) {
  must(save("x", count));
  return read_file(L"x");
}

// Cancels at the given report, which comes only while a call lasts.
tsr_context* cancelling_at(int& reports) {
  tsr_context* context = nullptr;
  const tsr_progress count_down = [](void* left, double) -> int32_t {
    return --*static_cast<int*>(left) == 0;
  };
  must(api().context_watch(nullptr, count_down, &reports, &context));
  return context;
}

}  // namespace

Test(pipes, a_save_sends_the_bytes_of_a_file_whatever_the_buffer) {
  const std::string wanted = saved_bytes(kCount);
  for (const DWORD buffer_bytes : {0, 4096, 1 << 22}) {
    const Handle pipe = make_pipe(buffer_bytes);
    const std::jthread server([&] { cr_expect(receive_all(pipe) == wanted); });
    must(save(pipe_path(), kCount));
  }
}

Test(pipes, a_watched_save_loses_nothing_while_its_reader_pauses) {
  const std::string wanted = saved_bytes(kCount);
  const Handle pipe = make_pipe();
  const std::jthread server([&] {
    accept(pipe);
    Sleep(100);
    cr_expect(receive_all(pipe) == wanted);
  });
  int never = -1;
  must(save(pipe_path(), kCount, cancelling_at(never)));
}

Test(pipes, a_load_waits_for_each_piece_and_an_empty_message_ends_nothing) {
  const std::string bytes = saved_bytes(kCount);
  for (const DWORD type : {PIPE_TYPE_BYTE, PIPE_TYPE_MESSAGE}) {
    const Handle pipe = make_pipe(4096, type);
    const std::jthread server([&] {
      accept(pipe);
      for (const std::string& piece : {bytes.substr(0, 3), std::string(), bytes.substr(3)}) {
        Sleep(10);
        send(pipe, piece);
      }
    });
    cr_expect(is_ramp(load(pipe_path()), kCount));
  }
}

Test(pipes, an_archive_goes_out_and_comes_back) {
  const Tensor x = ramp(kCount);
  const tsr_tensor* member = x.get();
  const char* name = "x";
  Handle pipe = make_pipe();
  // It serves one client at a time, so the load may find it busy.
  const std::jthread server([&] {
    const std::string bytes = receive_all(pipe);
    Sleep(20);
    DisconnectNamedPipe(pipe.get());
    accept(pipe);
    send(pipe, bytes);
    pipe.reset();
  });
  must(api().save_npz(nullptr, pipe_path().c_str(), 1, &name, 1, &member, TSR_COMPRESS));
  tsr_tensor* loaded = nullptr;
  must(api().load_npz_entry(nullptr, pipe_path().c_str(), name, &loaded));
  cr_expect(is_ramp(Tensor(loaded), kCount));
}

Test(pipes, a_save_or_load_that_waits_can_be_cancelled) {
  api();
  const size_t handles = open_handles().size();
  for (const bool saves : {true, false}) {
    const Handle pipe = make_pipe();
    int reports = 3;
    tsr_context* context = cancelling_at(reports);
    tsr_error* error =
        saves ? save(pipe_path(), kCount, context) : try_loading(pipe_path(), context);
    cr_expect_eq(api().error_status(error), TSR_CANCELLED, "%s", api().error_message(error));
  }
  cr_expect_eq(open_handles().size(), handles);
}

Test(pipes, a_reader_that_leaves_is_an_error) {
  Handle pipe = make_pipe();
  const std::jthread server([&] {
    accept(pipe);
    pipe.reset();
  });
  EXPECT_FAILURE(save(pipe_path(), kCount), "cannot write: Broken pipe");
}

Test(pipes, a_writer_that_leaves_has_sent_a_truncated_file) {
  const std::string bytes = saved_bytes(1000);
  Handle pipe = make_pipe();
  const std::jthread server([&] {
    accept(pipe);
    send(pipe, bytes.substr(0, 500));
    pipe.reset();
  });
  cr_expect_eq(api().error_status(try_loading(pipe_path())), TSR_BAD_FORMAT);
}

Test(pipes, one_without_a_server_is_an_error) {
  EXPECT_FAILURE(save(pipe_path(), 1), "No such file");
  EXPECT_FAILURE(try_loading(pipe_path()), "No such file");
}
