#include <array>

#include "files.h"
#include "io/zip_records.h"
#include "support/counting_allocator.h"
#include "support/samples.h"

using namespace test;

namespace {

tsr_error* save_one(tsr_context* context, const std::string& path, const tsr_tensor* x,
                    uint32_t flags, const char* name = "x") {
  return tsr_save_npz(context, path.c_str(), 1, &name, 1, &x, flags);
}

}  // namespace

Test(npz, running_out_of_memory_leaks_nothing_and_keeps_the_old_file) {
  const Tensor x = make(tsr_permute, Samples(1).values(TSR_INT8, {70, 90}), TSR_ALL_AXES, nullptr);
  for (const uint32_t flags : {0U, uint32_t{TSR_COMPRESS}}) {
    const Folder folder;
    const std::string path = folder / "a.npz";
    write_file(path, "old");
    CountingAllocator allocator;
    const Context context = allocator.context();
    const auto unchanged = [&] {
      cr_assert(read_file(path) == "old" && folder.names() == Names{"a.npz"});
      tsr_context_trim(context);
    };
    const auto save = [&] { return save_one(context, path, x, flags); };
    cr_assert_gt(allocator.fail_each_allocation(save, unchanged), 3);
    tsr_tensor* loaded = nullptr;
    const auto load = [&] { return tsr_load_npz_entry(context, path.c_str(), "x", &loaded); };
    cr_assert_gt(allocator.fail_each_allocation(load, [&] { tsr_context_trim(context); }), 3);
    expect_same(Tensor(loaded), x);
  }
}

Test(npz, more_than_65535_members_are_counted_in_a_zip64_record) {
  constexpr int32_t kCount = 65'537;
  std::vector<std::string> texts(kCount);
  std::vector<const char*> names(kCount);
  for (int32_t i = 0; i < kCount; ++i) names[i] = (texts[i] = std::to_string(i)).c_str();
  const Tensor x = vector_of<int8_t>({7});
  const std::vector<const tsr_tensor*> tensors(kCount, x);
  const Folder folder;
  const std::string path = folder / "a.npz";
  ok(tsr_save_npz(nullptr, path.c_str(), kCount, names.data(), kCount, tensors.data(), 0));

  using namespace tensor::io::zip;
  const std::string bytes = read_file(path);
  End64 end{};
  std::memcpy(&end, &bytes[bytes.size() - sizeof(End) - sizeof(End64Locator) - sizeof(end)],
              sizeof(end));
  cr_assert(end.signature == End64::kSignature && end.count == kCount);
  const auto archive = make<tsr_npz>(tsr_npz_open, nullptr, path.c_str());
  cr_assert_eq(tsr_npz_count(archive), kCount);
  cr_assert_str_eq(tsr_npz_name(archive, kCount - 1), "65536");
  expect_same(make(tsr_npz_load, nullptr, archive, "65536"), x);

  write_file(path, "other bytes" + bytes);
  expect_same(make(tsr_load_npz_entry, nullptr, path.c_str(), "65536"), x);
}

Test(npz, an_archive_outlives_its_context_and_has_no_names_out_of_range) {
  const Folder folder;
  const Tensor x = vector_of<float>({1, 2});
  ok(save_one(nullptr, folder / "a.npz", x, 0));
  CountingAllocator allocator;
  const auto archive = make<tsr_npz>(tsr_npz_open, allocator.context(), (folder / "a.npz").c_str());
  expect_same(make(tsr_npz_load, nullptr, archive, "x"), x);
  for (const int64_t index : {-1, 1}) cr_assert_str_empty(tsr_npz_name(archive, index));
  cr_assert(tsr_npz_count(nullptr) == 0 && *tsr_npz_name(nullptr, 0) == '\0');
  refused(attempt(tsr_npz_load, nullptr, archive, nullptr), TSR_INVALID_ARGUMENT, "name is NULL");
}

Test(npz, what_cannot_be_saved_is_refused_before_writing) {
  const Folder folder;
  const std::string path = folder / "a.npz";
  const Tensor x = zeros(TSR_INT8, {});
  refused(save_one(nullptr, path, x, 0, "caf\xE9"), TSR_INVALID_ARGUMENT, "is not UTF-8");
  refused(save_one(nullptr, path, x, 0, nullptr), TSR_INVALID_ARGUMENT, "names[0] is NULL");
  refused(save_one(nullptr, path, zeros(TSR_BFLOAT16, {}), 0), TSR_UNSUPPORTED_DTYPE, "\"x\": ");
  const int64_t length = int64_t{1} << 62;
  refused(save_one(nullptr, path, make(tsr_broadcast_to, x, 1, &length), TSR_COMPRESS),
          TSR_IO_FAILED, "the file system has");
  cr_assert(folder.names().empty());
}

Test(npz, the_last_of_several_archives_in_a_file_is_read_unless_it_is_cut) {
  const Folder folder;
  const std::string path = folder / "a.npz";
  std::string both = "#!/bin/sh\n";
  for (const int8_t value : {1, 2}) {
    ok(save_one(nullptr, path, vector_of<int8_t>({value}), 0));
    both += read_file(path);
  }
  write_file(path, both + "done\n");
  expect_same(make(tsr_load_npz_entry, nullptr, path.c_str(), "x"), vector_of<int8_t>({2}));
  write_file(path, both.substr(0, both.size() - 1));
  refused(attempt(tsr_load_npz_entry, nullptr, path.c_str(), "x"), TSR_BAD_FORMAT, "truncated");
}
