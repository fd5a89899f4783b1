#include "formats/verity_file.hpp"

#include <algorithm>
#include <utility>

#include "base/hex.hpp"
#include "input/bytes/byte_input.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kSuperblockMark("verity\0\0", 8);

void put_bytes(std::vector<std::uint8_t>& out, std::size_t offset, Bytes bytes) {
  std::copy(bytes.begin(), bytes.end(), &out[offset]);
}

/// Fields must be put in order, since all eight bytes are written.
void put_number(std::vector<std::uint8_t>& out, std::size_t offset, std::uint64_t number) {
  store_little_endian_64(number, &out[offset]);
}

std::vector<std::uint8_t> superblock(const Spec& spec, std::uint64_t data_blocks,
                                     const Digest& root) {
  const std::vector<std::uint8_t> salt = from_hex(spec.salt);
  std::vector<std::uint8_t> block(static_cast<std::size_t>(spec.chunk_size.value()));
  put_bytes(block, 0, bytes_of(kSuperblockMark));
  put_number(block, 8, 1);   // The version.
  put_number(block, 12, 1);  // The format.
  // The UUID comes from the root, so that equal trees are equal files. It is marked as of
  // version 8.
  put_bytes(block, 16, Bytes(root).first(16));
  block[22] = static_cast<std::uint8_t>((block[22] & 0x0f) | 0x80);
  block[24] = static_cast<std::uint8_t>((block[24] & 0x3f) | 0x80);
  put_bytes(block, 32, bytes_of("sha256"));
  put_number(block, 64, block.size());
  put_number(block, 68, block.size());
  put_number(block, 72, data_blocks);
  put_number(block, 80, salt.size());
  put_bytes(block, 88, salt);
  return block;
}

/// Whether a file of that size is all dm-verity's, and has no data after its hashes.
bool is_only_hash_file(Bytes start, std::uint64_t size) {
  if (start.size() < 88 || !text_of(start).starts_with(kSuperblockMark)) return false;
  const std::uint64_t block_size = load_little_endian_64(&start[68]) & UINT32_MAX;
  if (block_size < 2 * sizeof(Digest)) return false;
  std::uint64_t blocks = 1;
  for (std::uint64_t hashes = load_little_endian_64(&start[72]); hashes > 1; blocks += hashes)
    hashes = divide_up<std::uint64_t>(hashes, block_size / sizeof(Digest));
  return divide_up(size, block_size) <= blocks;
}

}  // namespace

std::vector<std::uint8_t> block_prefix(const Spec& spec) {
  std::vector<std::uint8_t> salt = from_hex(spec.salt);
  if (spec.scheme->verity() == Verity::fs) salt.resize(round_up<std::size_t>(salt.size(), 64));
  return salt;
}

std::vector<std::uint8_t> fsverity_descriptor(const Spec& spec, std::uint64_t file_size,
                                              const Digest& root) {
  const std::vector<std::uint8_t> salt = from_hex(spec.salt);
  std::vector<std::uint8_t> descriptor(256);
  put_number(descriptor, 0, 1);  // The version.
  put_number(descriptor, 1, 1);  // SHA-256.
  put_number(descriptor, 2, floor_log2(spec.chunk_size.value()));
  put_number(descriptor, 3, salt.size());
  put_number(descriptor, 8, file_size);
  put_bytes(descriptor, 16, root);
  put_bytes(descriptor, 80, salt);
  return descriptor;
}

VerityFile::VerityFile(std::string path, std::function<void()> before_waiting, Spec spec)
    : Output(std::move(path), std::move(before_waiting)),
      spec_(std::move(spec)),
      block_size_(static_cast<std::size_t>(spec_.chunk_size.value())) {
  lock();
  at_place(path_, [&] {
    os::check_replaceable(target_);
    draft_.emplace(target_, Bytes{}, os::Durability::survives_power_loss);
  });
}

void VerityFile::lock() {
  at_place(path_, [&] {
    acquire_lock();
    // A slip such as `--save-tree *.img` must not cost the data.
    const auto start = os::read_regular_file(target_, 2 * block_size_);
    if (start && !start->empty() && !may_replace(*start))
      throw InputError("it is not known to be a hash file of {}, so it is not replaced",
                       spec_.scheme->name);
  });
}

bool VerityFile::may_replace(Bytes start) const {
  if (spec_.scheme->verity() == Verity::dm)
    return is_only_hash_file(start, os::status_at(target_).version.size);
  // fs-verity's file has no mark. A lone block has hashes, of which none is zeros, and then zeros.
  if (start.size() == block_size_) {
    const std::size_t end = text_of(start).find(text_of(Digest{}));
    return end != std::string_view::npos && end >= 2 * sizeof(Digest) - 2 &&
           text_of(start).find_first_not_of('\0', end) == std::string_view::npos &&
           round_up(end, sizeof(Digest)) - end <= 2 && utf8_prefix_size(text_of(start)) < end;
  }
  // Otherwise the first hash is that of the second block.
  if (start.size() < 2 * block_size_) return false;
  std::vector<std::uint8_t> second = block_prefix(spec_);
  second.insert(second.end(), &start[block_size_], start.data() + start.size());
  return spec_.scheme->leaf(second) == digest_from_bytes(start.first(sizeof(Digest)));
}

void VerityFile::begin(std::optional<std::uint64_t> data_blocks) {
  if (data_blocks) place_levels(*data_blocks);
}

void VerityFile::place_levels(std::uint64_t data_blocks) {
  std::vector<std::uint64_t>& offsets = offsets_.emplace();
  for (std::uint64_t hashes = data_blocks; hashes > 1;) {
    hashes = divide_up<std::uint64_t>(hashes, block_size_ / sizeof(Digest));
    // This level comes before all those so far.
    for (std::uint64_t& offset : offsets) offset += hashes * block_size_;
    offsets.push_back(spec_.scheme->verity() == Verity::dm ? block_size_ : 0);
  }
}

void VerityFile::write(std::uint64_t offset, Bytes bytes) const {
  blaming(path_, [&] { draft_->file().write_at(offset, bytes); });
}

void VerityFile::append(std::size_t level, Bytes blocks) {
  if (offsets_) {
    write(offsets_->at(level), blocks);
    offsets_->at(level) += blocks.size();
    return;
  }
  if (level == waiting_levels_.size()) waiting_levels_.push_back(os::File::temporary());
  os::on_temporary_file([&] { waiting_levels_[level].write(blocks); });
}

void VerityFile::end(std::uint64_t data_blocks, const Digest& root) {
  if (!offsets_) place_levels(data_blocks);
  for (std::size_t level = 0; level < waiting_levels_.size(); ++level) {
    waiting_levels_[level].seek(0);
    const ByteInput waiting(std::move(waiting_levels_[level]));
    waiting.stream().read_count(UINT64_MAX, [&](Bytes piece) { append(level, piece); });
  }
  if (spec_.scheme->verity() == Verity::dm) write(0, superblock(spec_, data_blocks, root));
  at_place(path_, [&] { draft_->file().flush_to_disk(); });
}

bool VerityFile::save(const SavedState& /*state*/, const std::function<void()>& next) {
  std::optional<os::Backup> backup;
  at_place(path_, [&] {
    backup.emplace(target_);
    draft_->install();
  });
  run_or_undo(next, [&] { backup->restore(); });
  return true;
}

}  // namespace vkmr
