#include "dataset/folder_lines.hpp"

#include <algorithm>

#include "dataset/file_hashes.hpp"
#include "formats/check_list.hpp"

namespace vkmr {
namespace {

class FolderLines final : public ByteSource {
 public:
  FolderLines(const FolderListing& listing, std::span<const Digest> digests)
      : listing_(listing), digests_(digests) {}

  std::size_t read(MutableBytes into) override {
    if (unread_.empty() && next_ < digests_.size()) {
      line_ = checksum_line(format_digest(digests_[next_]), listing_.path(next_));
      unread_ = bytes_of(line_);
      ++next_;
    }
    const std::size_t count = std::min(into.size(), unread_.size());
    std::copy_n(unread_.begin(), count, into.begin());
    unread_ = unread_.subspan(count);
    return count;
  }

 private:
  const FolderListing& listing_;
  std::span<const Digest> digests_;
  std::size_t next_ = 0;
  std::string line_;
  Bytes unread_;
};

}  // namespace

std::unique_ptr<ByteSource> folder_lines(const FolderListing& listing,
                                         std::span<const Digest> digests) {
  return std::make_unique<FolderLines>(listing, digests);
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
