#include "formats/manifest.hpp"

#include <algorithm>
#include <array>

#include "input/bytes/byte_source.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {
namespace {

/// Whether it is a link, the file's size, and the size of its path.
using EntryHead = std::array<std::uint8_t, 17>;

constexpr std::size_t kManifestBlock = 64 * kKiB;
/// No system opens a longer one.
constexpr std::size_t kLongestPath = 64 * kKiB;

EntryHead head_of_entry(const FolderFile& file) {
  EntryHead head{file.is_link ? std::uint8_t{1} : std::uint8_t{0}};
  store_little_endian_64(file.size, &head[1]);
  store_little_endian_64(file.path.size(), &head[9]);
  return head;
}

bool stays_inside_folder(std::string_view path) {
  const std::vector<std::string> names = split(path, "/");
  return std::none_of(names.begin(), names.end(), [](const std::string& name) {
    return name.empty() || name == "." || name == ".." || name.find('\0') != std::string::npos;
  });
}

}  // namespace

void ManifestWriter::on_count(std::uint64_t files) { files_ = files; }

void ManifestWriter::on_file(const FolderFile& file) {
  const EntryHead head = head_of_entry(file);
  sizes_.update(head);
  add(head);
  add(bytes_of(file.path));
  if (!file.has_chunks(chunk_size_)) add(file.digest);
}

void ManifestWriter::add(Bytes bytes) {
  if (held_.size() + bytes.size() > kManifestBlock) write(std::exchange(held_, {}));
  if (bytes.size() > kManifestBlock) return write(bytes);
  held_.insert(held_.end(), bytes.begin(), bytes.end());
}

void ManifestWriter::write(Bytes bytes) {
  blaming(name_, [&] { file_.write_at(tree_file_size(files_) + written_, bytes); });
  written_ += bytes.size();
}

TreeHead ManifestWriter::finish() {
  write(std::exchange(held_, {}));
  return {.spec = {.chunk_size = chunk_size_},
          .size = files_,
          .manifest = ManifestSeal{written_, sizes_.finish()}};
}

Manifest::Manifest(std::string name, const os::File& file, const TreeHead& head)
    : ExpectedFiles(head.spec.chunk_size),
      name_(std::move(name)),
      file_(file),
      version_(file.version().value()),
      head_(head) {
  os::wait_for_next_tick(version_);
}

void Manifest::refuse(std::string_view cause) const {
  InputError error("damaged tree: {}", cause);
  error.blame(name_);
  throw error;  // NOLINT(misc-throw-by-value-catch-by-reference)
}

void Manifest::read(std::uint64_t offset, MutableBytes into) const {
  const std::uint64_t end = head_.file_size();
  if (offset > end || into.size() > end - offset) refuse("its manifest ends within a file");
  const MutexLock lock(mutex_);
  if (offset < window_offset_ || offset + into.size() > window_offset_ + window_.size()) {
    window_.clear();
    std::vector<std::uint8_t> fresh(static_cast<std::size_t>(
        std::min<std::uint64_t>(end - offset, std::max(into.size(), kManifestBlock))));
    blaming(name_, [&] {
      const std::size_t count = file_.read_at(offset, fresh);
      check_file_unchanged(file_, version_);
      if (count < fresh.size()) throw InputError("it is cut short");
    });
    window_ = std::move(fresh);
    window_offset_ = offset;
  }
  std::copy_n(window_.data() + (offset - window_offset_), into.size(), into.data());
}

std::optional<ExpectedFile> Manifest::file_after(const ExpectedFile* file) const {
  std::uint64_t at = file == nullptr
                         ? tree_file_size(head_.size)
                         : file->leaves_at + file->chunks(chunk_size()) * sizeof(Digest);
  if (at == head_.file_size()) return std::nullopt;
  const auto take = [&](MutableBytes into) { read(std::exchange(at, at + into.size()), into); };

  EntryHead head{};
  take(head);
  const std::uint64_t path_size = load_little_endian_64(&head[9]);
  ExpectedFile next{{.is_link = head[0] == 1, .size = load_little_endian_64(&head[1])}};
  if (head[0] > 1 || path_size > kLongestPath || next.size > kMaxLeaves)
    refuse("its manifest has a bad entry");
  next.path.resize(static_cast<std::size_t>(path_size));
  take({reinterpret_cast<std::uint8_t*>(next.path.data()), next.path.size()});
  if (!next.has_chunks(chunk_size())) take(next.digest);
  if (next.chunks(chunk_size()) > (head_.file_size() - at) / sizeof(Digest))
    refuse("its manifest ends within a file");
  next.leaves_at = at;
  return next;
}

void Manifest::check() const {
  const Scheme& scheme = *head_.spec.scheme;
  CompactRange records(scheme);
  sha256::Stream sizes = sha256::start_stream();
  std::optional<std::string> stray_path;
  std::string last_path;
  for (auto file = file_after(nullptr); file; file = file_after(&*file)) {
    if (!stray_path && (!stays_inside_folder(file->path) || file->path <= last_path))
      stray_path = file->path;
    last_path = file->path;
    sizes.update(head_of_entry(*file));
    records.append(0, scheme.leaf(bytes_of(folder_record(with_digest(*file)))));
  }
  if (records.end() == 0 || records.end() != head_.size || records.root() != head_.root)
    refuse("its manifest does not lead to its root");
  if (sizes.finish() != head_.manifest.value().checksum)
    refuse("the checksum of its files' sizes does not match");
  if (stray_path)
    refuse(formatted("no folder has the path '{}' in that place", excerpt(*stray_path)));
}

}  // namespace vkmr
