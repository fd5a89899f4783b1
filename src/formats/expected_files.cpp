#include "formats/expected_files.hpp"

#include <algorithm>
#include <vector>

#include "schemes/table.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

ExpectedFile ExpectedFile::of_chunks(std::uint64_t count, std::uint64_t chunk_size, bool ends_short,
                                     std::uint64_t short_size) {
  const bool knows_short_chunk = count > 0 && short_size > 0;
  const std::uint64_t lacking = knows_short_chunk ? chunk_size - short_size : 0;
  return {{.size = count * chunk_size - lacking}, 0, ends_short && !knows_short_chunk};
}

void ExpectedFiles::for_all_leaves(const ExpectedFile& file,
                                   const std::function<void(std::span<Digest>)>& take) const {
  constexpr std::uint64_t kLeavesAtOnce = 4096;
  const std::uint64_t count = file.chunks(chunk_size_);
  std::vector<Digest> leaves;
  for (std::uint64_t first = 0; first < count; first += leaves.size()) {
    leaves.resize(static_cast<std::size_t>(std::min(count - first, kLeavesAtOnce)));
    read_leaves(file, first, leaves);
    take(leaves);
  }
}

FolderFile ExpectedFiles::with_digest(const ExpectedFile& file) const {
  FolderFile whole = file;
  if (!file.has_chunks(chunk_size_)) return whole;
  CompactRange range(rfc6962_scheme());
  for_all_leaves(file, [&](std::span<Digest> leaves) { range.append_all(0, leaves); });
  whole.digest = range.root();
  return whole;
}

void ExpectedFiles::show_to(FileSink& sink) const {
  for (auto file = file_after(nullptr); file; file = file_after(&*file)) {
    sink.on_file(*file);
    for_all_leaves(*file, [&](std::span<Digest> leaves) { sink.on_leaves(leaves); });
  }
}

}  // namespace vkmr
