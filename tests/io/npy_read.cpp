#include "files.h"
#include "io/npy_header.h"
#include "support/counting_allocator.h"
#include "support/samples.h"
#include "support/system.h"

using namespace test;

namespace {

std::string header(const std::string& descr, const std::string& shape, bool fortran = false) {
  return "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
         ", 'shape': " + shape + ", }\n";
}

std::string tuple_of(const Shape& shape) {
  std::string text = "(";
  for (const int64_t length : shape) text += std::to_string(length) + ",";
  return text + ")";
}

Tensor load_bytes(const std::string& bytes) {
  const Folder folder;
  write_file(folder / "x.npy", bytes);
  return load(folder / "x.npy");
}

// The error must also name the path, and come before any allocation.
void expect_path_refused(const std::string& path, tsr_status status, std::string_view words) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  tsr_error* error = nullptr;
  const auto call = [&] { error = attempt(tsr_load_npy, context, path.c_str()); };
  cr_assert_eq(allocator.allocations_in(call), 0);
  const std::string_view message = tsr_error_message(error);
  cr_assert(message.starts_with("load_npy: \"" + path + "\": "), "%s",
            std::string(message).c_str());
  refused(error, status, words);
}

void expect_refused(const std::string& bytes, tsr_status status, std::string_view words = "") {
  const Folder folder;
  write_file(folder / "x.npy", bytes);
  expect_path_refused(folder / "x.npy", status, words);
}

void expect_header_refused(const std::string& text, tsr_status status, std::string_view words) {
  expect_refused(npy_file(text, std::string(64, '\0')), status, words);
}

}  // namespace

Test(npy_read, every_dtype_loads_in_each_version_byte_order_and_axis_order) {
  const Names codes{"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4",
                    "u8", "f2", "",   "f4", "f8", "c8", "c16"};
  Samples samples(1);
  for (const tsr_dtype dtype : all_dtypes()) {
    if (dtype == TSR_BFLOAT16) continue;
    const int64_t width = size_of(component_of(static_cast<tensor::DType>(dtype)));
    for (int form = 0; form < 12; ++form) {
      const bool big_endian = form % 2 == 1;
      const bool fortran = form % 4 >= 2;
      const Tensor x = samples.awkward_values(dtype, samples.shape(200));
      std::string data = raw_elements(fortran ? make(tsr_permute, x, TSR_ALL_AXES, nullptr) : x);
      for (auto at = data.begin(); big_endian && at != data.end(); at += width) {
        std::reverse(at, at + width);
      }
      const std::string descr = (big_endian ? ">" : "<") + codes[dtype - 1];
      const std::string text = header(descr, tuple_of(shape_of(x)), fortran);
      expect_same(load_bytes(npy_file(text, data, 1 + form / 4)), x, text);
    }
  }
}

Test(npy_read, rank_0_empty_and_rank_32_arrays_load) {
  expect_same(load_bytes(npy_file(header(">i2", "()", true), "\1\2")),
              tensor_of<int16_t>({}, {258}));
  expect_same(load_bytes(npy_file(header("<f4", "(3, 0, 1000000000000)"), "")),
              zeros(TSR_FLOAT32, {3, 0, 1'000'000'000'000}));
  expect_same(load_bytes(npy_file(header("|u1", tuple_of(Shape(32, 1))), "\7")),
              tensor_of<uint8_t>(Shape(32, 1), {7}));
}

Test(npy_read, a_large_big_endian_fortran_array_is_held_only_once) {
  const Tensor stored = Samples(2).values(TSR_INT16, {701, 500});
  std::string data = raw_elements(stored);
  for (size_t at = 0; at < data.size(); at += 2) std::swap(data[at], data[at + 1]);
  const Folder folder;
  write_file(folder / "x.npy", npy_file(header(">i2", "(500, 701)", true), data));

  CountingAllocator allocator;
  const Context context = allocator.context();
  Tensor x;
  const auto call = [&] { x = make(tsr_load_npy, context, (folder / "x.npy").c_str()); };
  cr_assert_lt(allocator.peak_bytes_in(call), count(data) + 1024);
  cr_assert(strides_of(x) == (Shape{1, 500}) && tsr_is_writable(x));
  expect_same(x, make(tsr_permute, stored, TSR_ALL_AXES, nullptr));
}

Test(npy_read, headers_of_other_writers_load_like_numpys) {
  const Tensor x = tensor_of<int16_t>({2, 3}, {1, 2, 3, 4, 5, 6});
  const std::string tight = "{'descr':'<i2','fortran_order':False,'shape':(2,3)}";
  for (const std::string& text : Names{
           tight,
           tight + std::string(18, ' ') + "\n",
           tight + std::string(10'000 - tight.size(), ' '),
           tight + " # written by a script\r\n",
           R"({"shape": (2, 3,), "fortran_order": False, "descr": "<i2"})",
           "{u'descr': u'<i2', u'fortran_order': False, u'shape': (2L, 3L), }\n",
           " {\n\t'fortran_order' : False ,\r\n\t'descr' : '=i2' ,\n\t'shape' : ( 2 , 3 )\n}\n",
       }) {
    expect_same(load_bytes(npy_file(text, raw_elements(x))), x, text.substr(0, 80));
  }
}

Test(npy_read, numpys_other_spellings_of_a_dtype_are_known) {
  const std::vector<std::pair<const char*, tsr_dtype>> spellings{
      {"?", TSR_BOOL},      {"bool", TSR_BOOL},       {"b", TSR_INT8},
      {"<b1", TSR_BOOL},    {"B", TSR_UINT8},         {"<u1", TSR_UINT8},
      {"<l", TSR_INT64},    {"int", TSR_INT64},       {"intc", TSR_INT32},
      {"Q", TSR_UINT64},    {"half", TSR_FLOAT16},    {"f4", TSR_FLOAT32},
      {"|f4", TSR_FLOAT32}, {"float32", TSR_FLOAT32}, {"float", TSR_FLOAT64},
      {">d", TSR_FLOAT64},  {"=F", TSR_COMPLEX64},    {"cdouble", TSR_COMPLEX128}};
  for (const auto& spelling : spellings) {
    const Tensor x = load_bytes(npy_file(header(spelling.first, "(0,)"), ""));
    cr_expect_eq(tsr_dtype_of(x), spelling.second, "%s", spelling.first);
  }
}

Test(npy_read, bytes_after_the_array_are_ignored) {
  const std::string first = npy_file(header("|u1", "(2,)"), "\1\2");
  expect_same(load_bytes(first + first), vector_of<uint8_t>({1, 2}));
}

Test(npy_read, a_file_cut_anywhere_is_refused) {
  for (const char version : {1, 2}) {
    const std::string whole = npy_file(header("<i2", "(2,)"), "abcd", version);
    for (size_t size = 1; size < whole.size(); ++size) {
      expect_refused(whole.substr(0, size), TSR_BAD_FORMAT,
                     size < whole.size() - 4 ? "header is truncated" : "data is truncated");
    }
  }
}

Test(npy_read, declared_sizes_are_not_trusted) {
  expect_header_refused(header("<f8", "(1000000, 1000000)"), TSR_BAD_FORMAT,
                        "[1000000, 1000000] of float64 needs 8000000000000 bytes, but 64 follow");
  expect_header_refused(header("<f8", "(4294967296, 4294967296)"), TSR_LIMIT_EXCEEDED, "2^63");
  expect_header_refused(header("<f8", "(18446744073709551617,)"), TSR_LIMIT_EXCEEDED, "64 bits");
  expect_header_refused(header("<f8", "(-1,)"), TSR_BAD_FORMAT, "negative length");
  expect_header_refused(header("<f8", tuple_of(Shape(33, 1))), TSR_LIMIT_EXCEEDED, "rank 33");
  expect_header_refused(std::string(10'001, ' '), TSR_LIMIT_EXCEEDED, "the limit of 10000");
  expect_refused(std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12), TSR_LIMIT_EXCEEDED,
                 "4294967295 bytes");
}

Test(npy_read, unsupported_dtypes_are_named) {
  const auto expect = [](const std::string& descr, std::string_view words) {
    expect_header_refused(header(descr, "(1,)"), TSR_UNSUPPORTED_DTYPE, words);
  };
  expect("|O", "\"|O\" is not supported: pickled");
  expect("<U5", "strings");
  expect("|S3", "strings");
  expect("<M8[ns]", "dates");
  expect("<V2", "raw bytes");
  expect("<f16", "long double");
  expect("<i3", "known size");
  expect("", "known size");
  expect_header_refused("{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': (1,)}",
                        TSR_UNSUPPORTED_DTYPE, "structured");
}

Test(npy_read, a_malformed_header_is_shown_where_it_goes_wrong) {
  const auto expect = [](const std::string& text, std::string_view words) {
    expect_header_refused(text, TSR_BAD_FORMAT, words);
  };
  expect("", R"(expected "{" at its end)");
  expect("{'descr", "closing quote");
  expect("{descr: 1}", R"(expected a quoted string at "descr: 1}")");
  expect("{'fortran_order': false}   \n", R"(expected True or False at "false}")");
  expect("{'shape': (2.5,)}", "expected a comma or \")\" at \".5,)}\"");
  expect("{'shape': (,)}", "expected the length of an axis");
  expect("{'descr': '<f4', 'shape': ()}", R"(has no "fortran_order")");
  expect("{'size': 1}", R"(unknown key, "size")");
  expect(header("<f4", "()") + "x", "expected nothing more");
}

Test(npy_read, a_file_written_in_text_mode_is_refused) {
  std::string bytes = npy_file(header("|u1", "(2,)"), "ab");
  bytes.insert(bytes.rfind('\n'), "\r");
  expect_refused(bytes, TSR_BAD_FORMAT, "binary mode");
}

Test(npy_read, other_files_are_recognised) {
  expect_refused("", TSR_BAD_FORMAT, "empty");
  expect_refused("PK\3\4 and so on", TSR_BAD_FORMAT, ".npz");
  expect_refused("1,2\n3,4\n", TSR_BAD_FORMAT, R"(not a .npy file: it starts with "1,2\x0a3,")");
  expect_refused(npy_file(header("<f4", "(0,)"), "", 4), TSR_BAD_FORMAT, "version 4.0");
}

Test(npy_read, a_shape_with_leading_zeros_or_thousands_separators_is_refused) {
  const auto file = [](const char* shape, size_t bytes) {
    return npy_file(header("|u1", shape), std::string(bytes, 'x'));
  };
  for (const char* shape : {"(1,024,)", "(1,000,)", "(1, 024)", "(010,)", "(2, 00)", "(03L,)"}) {
    expect_refused(file(shape, 1024), TSR_BAD_FORMAT, "leading zero");
  }
  expect_refused(file("(12,345,)", 12'345), TSR_BAD_FORMAT, "that of [12345]; write lengths");
  expect_refused(file("(1,500, 2)", 3000), TSR_BAD_FORMAT, "that of [1500, 2]");
  cr_assert(shape_of(load_bytes(file("(12,345,)", 4140))) == (Shape{12, 345}));
  cr_assert(shape_of(load_bytes(file("(12, 345)", 12'345))) == (Shape{12, 345}));
  cr_assert(shape_of(load_bytes(file("(0,100)", 0))) == (Shape{0, 100}));
}

Test(npy_read, what_is_no_file_or_pipe_is_refused) {
  const Folder folder;
  expect_path_refused(kDevice, TSR_IO_FAILED, "it is a device");
  expect_path_refused(folder.path(), TSR_IO_FAILED, "it is a folder");
  expect_path_refused(folder / "é.npy", TSR_IO_FAILED, "No such file");
  refused(attempt(tsr_load_npy, nullptr, nullptr), TSR_INVALID_ARGUMENT, "path is NULL");
}

Test(npy_read, a_damaged_header_parses_or_gives_a_short_printable_error) {
  Samples samples(3);
  int parsed = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text = header("<f4", "(12, 3L)");
    for (int64_t edits = samples.integer(1, 3); edits > 0; --edits) {
      const char byte = samples.one_in(2) ? text[samples.integer(0, count(text) - 1)]
                                          : static_cast<char>(samples.integer(0, 255));
      text.replace(samples.integer(0, count(text) - 1), samples.integer(0, 2),
                   samples.integer(0, 2), byte);
    }
    // With no terminator, so that AddressSanitizer sees an overrun.
    const std::vector<char> exact(text.begin(), text.end());
    try {
      tensor::io::parse_npy_header({exact.data(), exact.size()});
      ++parsed;
    } catch (const tensor::Error& error) {
      const std::string_view message = error.what();
      const bool has_control =
          std::any_of(message.begin(), message.end(), [](uint8_t byte) { return byte < ' '; });
      if (has_control || message.size() > 300) cr_assert_fail("%s", error.what());
    }
  }
  cr_assert(parsed > 100 && parsed < 10'000, "%d parsed", parsed);
}
