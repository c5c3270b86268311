// What a draft takes over from the file that it replaces.

#include <algorithm>
#include <cstring>

#include "platform/windows/handles.h"
#include "platform/windows/wide_path.h"

namespace tensor::platform {
namespace {

using Copied = TemporaryFile::Copied;

constexpr DWORD kSettableAttributes =
    FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;

bool is_unsupported(DWORD code) {
  return code == ERROR_NOT_SUPPORTED || code == ERROR_INVALID_FUNCTION ||
         code == ERROR_INVALID_PARAMETER || code == ERROR_CALL_NOT_IMPLEMENTED;
}

// Why something of the old file's could not be read.
Copied reason(DWORD code = GetLastError()) {
  if (code == ERROR_INSUFFICIENT_BUFFER || code == ERROR_MORE_DATA) {
    return Copied::needs_larger_buffer;
  }
  return is_unsupported(code) ? Copied::all : Copied::not_permitted;
}

// Most files have what their folder gives them, and a server may not let anyone set even that.
Copied copy_security(const File& old, const File& draft, SECURITY_INFORMATION part, DWORD right,
                     std::span<char> buffer) {
  std::ranges::fill(buffer, 0);
  const auto room = static_cast<DWORD>(buffer.size() / 2);
  char* wanted = buffer.data();
  char* present = wanted + room;
  DWORD bytes = 0;
  if (GetKernelObjectSecurity(native(old), part, wanted, room, &bytes) == 0 ||
      GetKernelObjectSecurity(native(draft), part, present, room, &bytes) == 0) {
    return reason();
  }
  if (std::memcmp(wanted, present, room) == 0) return Copied::all;

  // Unless it is asked for again, the list stops following changes to the folder's.
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  GetSecurityDescriptorControl(wanted, &control, &revision);
  if ((control & SE_DACL_AUTO_INHERITED) != 0) {
    SetSecurityDescriptorControl(wanted, SE_DACL_AUTO_INHERIT_REQ, SE_DACL_AUTO_INHERIT_REQ);
  }
  const File changer = open_in(draft, L"", right);
  return changer.is_open() && SetKernelObjectSecurity(native(changer), part, wanted) != 0
             ? Copied::all
             : Copied::not_permitted;
}

bool copy_stream(const File& old, const File& draft, std::wstring_view name) {
  const File from = open_in(old, name, GENERIC_READ);
  const File to = open_in(draft, name, GENERIC_WRITE, kShareAll, FILE_OVERWRITE_IF);
  if (!from.is_open() || !to.is_open()) return false;
  std::array<std::byte, 4096> buffer;
  const int64_t size = from.status().size;
  for (int64_t at = 0; at < size; at += std::ssize(buffer)) {
    const std::span piece = std::span(buffer).first(std::min(std::ssize(buffer), size - at));
    if (!from.read_at(at, piece)) return false;
    to.write_at(at, piece);
  }
  to.sync();
  return true;
}

// Such as the one that says where a file was downloaded from.
Copied copy_named_streams(const File& old, const File& draft, std::span<char> buffer) {
  if (GetFileInformationByHandleEx(native(old), FileStreamInfo, buffer.data(), buffer.size()) ==
      0) {
    return GetLastError() == ERROR_HANDLE_EOF ? Copied::all : reason();
  }
  for (const char* next = buffer.data();;) {
    const auto& stream = *reinterpret_cast<const FILE_STREAM_INFO*>(next);
    const std::wstring_view name(stream.StreamName, stream.StreamNameLength / sizeof(wchar_t));
    if (name != L"::$DATA" && !copy_stream(old, draft, name)) return Copied::not_permitted;
    if (stream.NextEntryOffset == 0) return Copied::all;
    next += stream.NextEntryOffset;
  }
}

bool copy_attributes(const File& old, const File& draft) {
  FILE_BASIC_INFO wanted{};
  FILE_BASIC_INFO present{};
  if (GetFileInformationByHandleEx(native(old), FileBasicInfo, &wanted, sizeof(wanted)) == 0 ||
      GetFileInformationByHandleEx(native(draft), FileBasicInfo, &present, sizeof(present)) == 0) {
    return false;
  }
  // A new file would not be encrypted for the same people.
  if (((wanted.FileAttributes | present.FileAttributes) & FILE_ATTRIBUTE_ENCRYPTED) != 0) {
    return false;
  }
  if (((wanted.FileAttributes ^ present.FileAttributes) & FILE_ATTRIBUTE_COMPRESSED) != 0) {
    USHORT format = (wanted.FileAttributes & FILE_ATTRIBUTE_COMPRESSED) != 0
                        ? COMPRESSION_FORMAT_DEFAULT
                        : COMPRESSION_FORMAT_NONE;
    DWORD unused = 0;
    if (DeviceIoControl(native(draft), FSCTL_SET_COMPRESSION, &format, sizeof(format), nullptr, 0,
                        &unused, nullptr) == 0) {
      return false;
    }
  }
  FILE_BASIC_INFO kept{
      .CreationTime = wanted.CreationTime,
      .FileAttributes = (wanted.FileAttributes & kSettableAttributes) | FILE_ATTRIBUTE_ARCHIVE};
  return SetFileInformationByHandle(native(draft), FileBasicInfo, &kept, sizeof(kept)) != 0 ||
         is_unsupported(GetLastError());
}

}  // namespace

// Streams can be opened apart from the draft, so they come after the access control list.
Copied TemporaryFile::copy_metadata(const char* path, std::span<char> buffer) const {
  const std::wstring full = full_path(path);
  const File old =
      open_patiently([&] { return open_path(full, READ_CONTROL | FILE_READ_ATTRIBUTES); });
  if (!old.is_open()) return is_missing(GetLastError()) ? Copied::all : Copied::not_permitted;

  // Few may give a file away or raise its integrity label, so refusals are no errors.
  for (const SECURITY_INFORMATION part :
       {OWNER_SECURITY_INFORMATION, GROUP_SECURITY_INFORMATION, LABEL_SECURITY_INFORMATION}) {
    const Copied copied = copy_security(old, file, part, WRITE_OWNER, buffer);
    if (copied == Copied::needs_larger_buffer) return copied;
  }
  Copied copied = copy_security(old, file, DACL_SECURITY_INFORMATION, WRITE_DAC, buffer);
  if (copied == Copied::all) copied = copy_named_streams(old, file, buffer);
  return copied == Copied::all && !copy_attributes(old, file) ? Copied::not_permitted : copied;
}

}  // namespace tensor::platform
