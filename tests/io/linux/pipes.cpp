// Loading from pipes and sockets, and saving to them.

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "io/formats.h"
#include "io/linux/descriptors.h"
#include "support/counting_allocator.h"

using namespace test;

TestSuite(pipes, .timeout = 120);

namespace {

enum class Kind : uint8_t { pipe, nonblocking_pipe, socket };

std::array<int, 2> connected(Kind kind) {
  std::array<int, 2> ends{};
  cr_assert_eq(kind == Kind::socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data())
                                    : pipe2(ends.data(), kind == Kind::pipe ? 0 : O_NONBLOCK),
               0);
  return ends;
}

// The first bytes go one by one, as they may through any pipe.
void send_and_close(int end, std::string_view bytes) {
  fcntl(end, F_SETFL, 0);
  for (int piece = 0; !bytes.empty(); ++piece) {
    const ssize_t count = write(end, bytes.data(), piece < 20 ? 1 : bytes.size());
    if (count < 0) break;
    bytes.remove_prefix(count);
  }
  close(end);
}

// A pipe that another thread fills.
class Feed {
 public:
  explicit Feed(std::string bytes, Kind kind = Kind::pipe)
      : ends_(connected(kind)), path_(path_of(ends_[0])) {
    std::signal(SIGPIPE, SIG_IGN);
    writer_ = std::jthread(send_and_close, ends_[1], std::move(bytes));
  }
  ~Feed() { cr_expect_eq(close(ends_[0]), 0, "the host's descriptor was closed"); }
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  operator const char*() const { return path_.c_str(); }

 private:
  std::array<int, 2> ends_;
  std::string path_;
  std::jthread writer_;
};

Context cancelling() {
  return make<tsr_context>(
      tsr_context_watch, nullptr, [](void*, double) { return 1; }, nullptr);
}

}  // namespace

Test(pipes, every_format_loads_from_one) {
  for (const Format& format : kFormats) {
    for (const Tensor& x : {small_matrix(), large_matrix()}) {
      const std::string bytes = format.bytes_for(x);
      for (const Kind kind : {Kind::pipe, Kind::nonblocking_pipe, Kind::socket}) {
        expect_same(make(format.load, nullptr, Feed(bytes, kind)), x, format.name);
      }
    }
  }
}

Test(pipes, every_format_saves_to_one_the_bytes_of_a_file) {
  const Tensor x = large_matrix();
  for (const Format& format : kFormats) {
    const std::string expected = format.bytes_for(x);
    for (const Kind kind : {Kind::pipe, Kind::nonblocking_pipe, Kind::socket}) {
      const auto [in, out] = connected(kind);
      fcntl(in, F_SETFL, 0);
      const int flags = fcntl(out, F_GETFL);
      std::string received;
      std::thread reader([&received, end = in] {
        std::array<char, 4096> piece;
        for (ssize_t size = 0; (size = read(end, piece.data(), piece.size())) > 0;) {
          received.append(piece.data(), size);
        }
      });
      tsr_error* error = format.save(nullptr, path_of(out).c_str(), x);
      cr_expect(fcntl(out, F_GETFL) == flags && close(out) == 0);
      reader.join();
      ok(error);
      cr_assert(received == expected, "%s", format.name);
    }
  }
}

Test(pipes, a_load_waits_for_the_writer_of_a_named_one) {
  const Folder folder;
  const std::string path = folder / "pipe";
  cr_assert_eq(mkfifo(path.c_str(), 0600), 0);
  for (const Format& format : kFormats) {
    // Opening waits for the reader, which is therefore there first.
    const std::jthread writer([&, bytes = format.bytes_for(small_matrix())] {
      send_and_close(open(path.c_str(), O_WRONLY), bytes);
    });
    expect_same(make(format.load, nullptr, path.c_str()), small_matrix(), format.name);
  }
}

Test(pipes, waiting_for_a_writer_or_for_room_can_be_cancelled) {
  const Folder folder;
  const std::string path = folder / "pipe";
  cr_assert_eq(mkfifo(path.c_str(), 0600), 0);
  for (const Format& format : kFormats) {
    refused(attempt(format.load, cancelling(), path.c_str()), TSR_CANCELLED);
    const int idle_reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    refused(format.save(cancelling(), path.c_str(), large_matrix()), TSR_CANCELLED);
    close(idle_reader);
  }
}

Test(pipes, arrays_follow_one_another_on_standard_input) {
  const Format& npy = kFormats[0];
  const Feed feed(npy.bytes_for(large_matrix()) + npy.bytes_for(small_matrix()));
  const int end = open(feed, O_RDONLY | O_NONBLOCK);
  cr_assert_eq(dup2(end, STDIN_FILENO), STDIN_FILENO);
  expect_same(load("/dev/stdin"), large_matrix());
  expect_same(load("/dev/stdin"), small_matrix());
  refused(attempt(tsr_load_npy, nullptr, "/dev/stdin"), TSR_BAD_FORMAT, "empty");
}

Test(pipes, a_large_array_takes_an_eighth_more_in_either_order_of_bytes_and_axes) {
  const Tensor stored = Samples(2).values(TSR_INT16, {2501, 2003});
  std::string data = raw_elements(stored);
  for (size_t at = 0; at < data.size(); at += 2) std::swap(data[at], data[at + 1]);
  const Feed feed(npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2003, 2501)}", data));
  CountingAllocator allocator;
  const Context context = allocator.context();
  Tensor x;
  const int64_t peak = allocator.peak_bytes_in([&] { x = make(tsr_load_npy, context, feed); });
  cr_assert_lt(peak, count(data) + count(data) / 8 + 1024);
  cr_assert(strides_of(x) == (Shape{1, 2003}));
  cr_assert(std::memcmp(tsr_data(x), tsr_data(stored), data.size()) == 0);
}

Test(pipes, memory_follows_what_arrives_and_not_what_a_header_claims) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const auto peak_of = [&](const Format& format, const std::string& bytes, const char* words) {
    return allocator.peak_bytes_in(
        [&] { refused(attempt(format.load, context, Feed(bytes)), TSR_BAD_FORMAT, words); });
  };
  const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000000,)}";
  cr_assert_lt(peak_of(kFormats[0], npy_file(header, "abc"), "8000000000000 bytes, but 3 follow"),
               1'100'000);
  cr_assert_lt(peak_of(kFormats[0], npy_file(header, std::string(2'000'000, 'x')), "but 2000000"),
               19'000'000);
  cr_assert_lt(peak_of(kFormats[3], "%%MatrixMarket matrix array real general\n1e6 1e6\n1\n",
                       "ends after 1 of the 1000000000000 entries"),
               1'100'000);
}

Test(pipes, one_that_ends_early_is_refused) {
  for (const Format& format : kFormats) {
    const std::string whole = format.bytes_for(small_matrix());
    for (size_t size = 0; size + 1 < whole.size(); size += 1 + size / 8) {
      refused(attempt(format.load, nullptr, Feed(whole.substr(0, size))), TSR_BAD_FORMAT);
    }
  }
}

Test(pipes, running_out_of_memory_leaks_nothing) {
  for (const Format& format : kFormats) {
    const std::string bytes = format.bytes_for(large_matrix());
    CountingAllocator allocator;
    const Context context = allocator.context();
    tsr_tensor* loaded = nullptr;
    const auto call = [&] { return format.load(context, Feed(bytes), &loaded); };
    cr_assert_gt(allocator.fail_each_allocation(call, [&] { tsr_context_trim(context); }), 1);
    expect_same(Tensor(loaded), large_matrix(), format.name);
  }
}

Test(pipes, a_cell_given_with_its_mirror_is_found_without_reading_again) {
  const Feed feed("%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n2 1 5\n1 1 1\n1 2 5\n");
  refused(attempt<tsr_sparse>(tsr_load_mtx, nullptr, feed), TSR_BAD_FORMAT,
          "data line 3: entry (1, 2) mirrors the one on data line 1");
}

Test(pipes, the_wrong_end_is_refused) {
  const auto [in, out] = connected(Kind::pipe);
  refused(attempt(tsr_load_npy, nullptr, path_of(out).c_str()), TSR_IO_FAILED, "not open for read");
  refused(save(path_of(in), small_matrix()), TSR_IO_FAILED, "not open for writing");
}
