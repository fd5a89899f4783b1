#include "dataset/folder_lines.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "dataset/file_hashes.hpp"
#include "formats/check_list.hpp"

namespace vkmr {
namespace {

class FolderLines final : public ByteSource {
 public:
  explicit FolderLines(const FolderListing& listing)
      : listing_(listing), next_(listing.file_after(nullptr)) {}

  std::size_t read(MutableBytes into) override {
    if (unread_.empty()) write_lines();
    const std::size_t count = std::min(into.size(), unread_.size());
    std::copy_n(unread_.begin(), count, into.begin());
    unread_ = unread_.subspan(count);
    return count;
  }

 private:
  void write_lines() {
    lines_.clear();
    std::string path;
    for (; next_ != nullptr && lines_.size() < 16 * kKiB; next_ = listing_.file_after(next_)) {
      std::array<char, 2 * sizeof(Digest)> digits{};
      write_hex(next_->digest, digits.data());
      path.clear();
      next_->append_path(path);
      append_checksum_line({digits.data(), digits.size()}, path, lines_);
    }
    unread_ = bytes_of(lines_);
  }

  const FolderListing& listing_;
  const FolderEntry* next_;
  std::string lines_;
  Bytes unread_;
};

}  // namespace

std::unique_ptr<ByteSource> folder_lines(const FolderListing& listing) {
  return std::make_unique<FolderLines>(listing);
}

std::string record_of_file(const std::string& folder, std::string_view path) {
  // As `find .` prints it.
  while (path.starts_with("./")) path.remove_prefix(2);
  const std::string whole = formatted("{}{}{}", folder, folder.ends_with('/') ? "" : "/", path);
  return at_place(whole, [&] {
    const os::EntryKind kind = os::kind_at(whole, false);
    if (kind == os::EntryKind::missing)
      throw InputError("there is no such file; a path starts inside the folder");
    if (kind != os::EntryKind::file)
      throw InputError("it is not a regular file, so it has no record");
    std::string line = checksum_line(format_digest(hash_file(whole)), path);
    line.pop_back();
    return line;
  });
}

}  // namespace vkmr
