#include "formats/folder_files.hpp"

#include <algorithm>
#include <array>

#include "base/hex.hpp"
#include "formats/check_list.hpp"

namespace vkmr {
namespace {

/// A link's record starts with this. A file's cannot, since these letters are not hex digits.
constexpr std::string_view kLinkMark = "link ";

}  // namespace

void append_folder_record(const FolderFile& file, std::string& out) {
  std::array<char, kLinkMark.size() + 2 * sizeof(Digest)> marked{};
  write_hex(file.digest, std::copy(kLinkMark.begin(), kLinkMark.end(), marked.data()));
  const std::string_view text(marked.data(), marked.size());
  append_checksum_line(text.substr(file.is_link ? 0 : kLinkMark.size()), file.path, out);
}

std::string folder_record(const FolderFile& file) {
  std::string line;
  append_folder_record(file, line);
  line.pop_back();
  return line;
}

std::string_view path_as_recorded(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return path;
}

std::string path_in_record(std::string_view record) {
  std::string line(record);
  const std::size_t start = line.starts_with('\\') ? 1 : 0;
  if (record.substr(start).starts_with(kLinkMark)) line.erase(start, kLinkMark.size());
  return parse_check_line(line).names.front();
}

}  // namespace vkmr
