#include "dataset/folder_records.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "base/hex.hpp"
#include "dataset/file_hashes.hpp"
#include "formats/check_list.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// A link's record starts with this. A file's cannot, since these letters are not hex digits.
constexpr std::string_view kLinkMark = "link ";

/// Appends the record of a file or link, with its line end.
void append_record(os::EntryKind kind, const Digest& digest, std::string_view path,
                   std::string& out) {
  std::array<char, kLinkMark.size() + 2 * sizeof(Digest)> marked{};
  write_hex(digest, std::copy(kLinkMark.begin(), kLinkMark.end(), marked.data()));
  const std::string_view text(marked.data(), marked.size());
  append_checksum_line(text.substr(kind == os::EntryKind::link ? 0 : kLinkMark.size()), path, out);
}

class FolderLines final : public PieceSource {
 public:
  explicit FolderLines(const FolderListing& listing)
      : listing_(listing), next_(listing.file_after(nullptr)) {}

 private:
  Bytes next_piece() override {
    lines_.clear();
    std::string path;
    for (; next_ != nullptr && lines_.size() < 16 * kKiB; next_ = listing_.file_after(next_)) {
      path.clear();
      next_->append_path(path);
      append_record(next_->kind, next_->digest, path, lines_);
    }
    return bytes_of(lines_);
  }

  const FolderListing& listing_;
  const FolderEntry* next_;
  std::string lines_;
};

}  // namespace

std::uint64_t read_folder(const std::string& folder, const Dataset& dataset,
                          const ReadOptions& options, DatasetObserver& observer,
                          const RecordConsumer& consume) {
  FolderListing listing(folder, dataset.spec.links, OwnOutputs(dataset.outputs));
  std::atomic<std::uint64_t> bytes = 0;
  if (options.hashes_files) {
    observer.watch([&] { return ReadProgress{bytes}; },
                   [&] { hash_files(listing, options, bytes); });
  } else {
    listing.skip_files();
  }
  listing.check_unchanged(options.hashes_files ? os::threads_within(options.most_threads) : 1);

  bool skipped_links = false;
  for (const auto& [path, kind] : listing.left_out()) {
    observer.on_left_out(folder, path, kind);
    skipped_links = skipped_links || kind == os::EntryKind::link;
  }
  if (listing.file_after(nullptr) == nullptr) {
    throw with_hint(InputError("the folder has no files"),
                    skipped_links
                        ? "its symbolic links were skipped; take a new root with --links follow"
                        : "");
  }
  LineSource lines(ByteInput(std::make_unique<FolderLines>(listing)), {.exact = true});
  consume(lines);
  return bytes;
}

std::string record_of_file(const std::string& folder, std::string_view path, Links links) {
  // The path may start with ./, as `find .` prints it.
  while (path.starts_with("./")) path.remove_prefix(2);
  const std::string whole = formatted("{}{}{}", folder, folder.ends_with('/') ? "" : "/", path);
  return at_place(whole, [&] {
    const os::EntryKind kind = os::kind_at(whole, links == Links::follow);
    if (kind == os::EntryKind::missing)
      throw InputError("there is no such file; a path starts inside the folder");
    const bool is_recorded_link = kind == os::EntryKind::link && links == Links::record;
    if (kind != os::EntryKind::file && !is_recorded_link)
      throw InputError("it is not a regular file, so it has no record");
    std::string line;
    append_record(kind, is_recorded_link ? hash_link(whole) : hash_file(whole), path, line);
    line.pop_back();
    return line;
  });
}

std::string path_in_record(std::string_view record) {
  std::string line(record);
  const std::size_t start = line.starts_with('\\') ? 1 : 0;
  if (record.substr(start).starts_with(kLinkMark)) line.erase(start, kLinkMark.size());
  return parse_check_line(line).names.front();
}

}  // namespace vkmr
