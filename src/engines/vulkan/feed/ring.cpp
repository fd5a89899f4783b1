#include "engines/vulkan/feed/ring.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstring>
#include <iterator>
#include <vector>

#include "engines/vulkan/api/shader_layout.hpp"

namespace vkmr::vulkan {
namespace {

using shader::kMaxDeviceLine;

constexpr std::uint32_t kAlignment = 256;
constexpr auto kMargin = static_cast<std::uint32_t>(kRecordMargin);
constexpr auto kLeafSize = static_cast<std::uint32_t>(sizeof(Digest));

/// Shaders load the bitmap 16 bytes at a time.
std::uint32_t marks_size(std::uint32_t bytes) { return divide_up(bytes, 128U) * 16; }

std::uint32_t marks_offset(const SlotLayout& layout, std::uint32_t bytes) {
  return round_up(layout.bytes_offset + bytes + kMargin, 16U);
}

/// Strides by kMaxDeviceLine bytes, so it need not look at every line.
std::vector<Extent> find_long_lines(const std::uint8_t* bytes, Extent lines, Framing framing) {
  const std::string_view text = text_of({bytes, lines.end});
  const auto separator = static_cast<char>(framing.separator);
  std::vector<Extent> records;
  for (std::uint32_t start = lines.begin; lines.end - start > kMaxDeviceLine;) {
    const auto end = static_cast<std::uint32_t>(text.find(separator, start + kMaxDeviceLine));
    // Only the line that ends there can be long: the others end within the stride.
    const std::size_t before = text.substr(start, kMaxDeviceLine).rfind(separator);
    if (before != std::string_view::npos) start += static_cast<std::uint32_t>(before) + 1;
    if (end - start > kMaxDeviceLine) {
      records.push_back({start, framing.drops_cr && text[end - 1] == '\r' ? end - 1 : end});
    }
    start = end + 1;
  }
  return records;
}

std::vector<Extent> find_long_records(std::span<const Extent> all) {
  std::vector<Extent> records;
  std::copy_if(all.begin(), all.end(), std::back_inserter(records),
               [](Extent record) { return record.size() > kMaxDeviceLine; });
  return records;
}

void hash_long_records(std::uint8_t* slot, const std::uint8_t* bytes,
                       const std::vector<Extent>& records, const Hasher& hasher) {
  if (records.empty()) return;
  std::vector<Digest> leaves(records.size());
  hasher.hash_leaves(bytes, records, leaves.data());
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::uint32_t place = records[i].begin / kMaxDeviceLine;
    std::memcpy(slot + shader::kLongLeavesOffset + place * kLeafSize, &leaves[i], kLeafSize);
  }
}

/// SlotHeader::period, or 0 if the records need a bitmap. That would add an eighth to the upload.
std::uint32_t period_of(const Batch& batch) {
  if (batch.content == Content::leaves) return kLeafSize;
  if (batch.content != Content::chunks || batch.records.empty()) return 0;
  const std::uint32_t size = batch.records.front().size();
  const auto has_size = [&](Extent record) { return record.size() == size; };
  const bool is_even = std::all_of(batch.records.begin(), batch.records.end() - 1, has_size) &&
                       batch.records.back().size() <= size && batch.bytes.begin == 0;
  return is_even && size >= 32 ? size : 0;
}

void mark_ends(MutableBytes marks, std::span<const Extent> records, bool marks_last_byte) {
  std::fill(marks.begin(), marks.end(), std::uint8_t{0});
  for (const Extent record : records) {
    const std::uint32_t marked = record.end - (marks_last_byte ? 1 : 0);
    marks[marked / 8] |= static_cast<std::uint8_t>(1U << marked % 8);
  }
}

/// Writes whole cache lines without loading them first, since only the device will read them. `to`
/// and the size are multiples of 16.
void copy_past_cache(Bytes from, std::uint8_t* to) {
#ifdef __SSE2__
  for (std::size_t at = 0; at < from.size(); at += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[at])));
  }
  _mm_sfence();
#else
  std::memcpy(to, from.data(), from.size());
#endif
}

}  // namespace

SlotLayout::SlotLayout(std::size_t bytes_in_batch)
    : batch_size(static_cast<std::uint32_t>(bytes_in_batch)),
      bytes_offset(round_up(
          shader::kLongLeavesOffset + divide_up(batch_size, kMaxDeviceLine) * kLeafSize + kMargin,
          kAlignment)),
      size(round_up(marks_offset(*this, batch_size) + marks_size(batch_size), kAlignment)),
      tile_entries(divide_up(batch_size, shader::kTileSize) + 1) {}

std::uint32_t pack_slot(std::uint8_t* slot, const SlotLayout& layout, const Batch& batch,
                        const Hasher& hasher) {
  std::uint8_t* const bytes = slot + layout.bytes_offset;
  const Framing framing = batch.framing;
  const Content content = batch.content;
  shader::SlotHeader header{.begin = batch.bytes.begin,
                            .end = batch.bytes.end,
                            .has_last_leaf = batch.last_leaf ? 1U : 0U,
                            .separator = framing.separator};
  std::uint32_t used = layout.bytes_offset + batch.bytes.end;

  if (content == Content::lines) {
    header.flags = (framing.drops_cr ? shader::kDropsCr : 0) |
                   (framing.keeps_empty ? shader::kKeepsEmpty : 0) |
                   (framing.refuses_nul ? shader::kRefusesNul : 0);
    *(bytes + batch.bytes.begin - 1) = framing.separator;
    hash_long_records(slot, bytes, find_long_lines(bytes, batch.bytes, framing), hasher);
  } else {
    const bool marks_last_byte = content != Content::decoded;
    header.flags = (marks_last_byte ? shader::kMarksLastByte : 0) |
                   (content == Content::leaves ? shader::kHoldsLeaves : 0);
    header.period = period_of(batch);
    if (header.period == 0) {
      header.marks = marks_offset(layout, batch.bytes.end);
      used = header.marks + marks_size(batch.bytes.end);
      mark_ends({slot + header.marks, slot + used}, batch.records, marks_last_byte);
    }
    if (content != Content::leaves)
      hash_long_records(slot, bytes, find_long_records(batch.records), hasher);
  }

  std::memcpy(slot, &header, sizeof header);
  if (batch.last_leaf) {
    std::memcpy(slot + shader::kLastLeafOffset, batch.last_leaf().data(), kLeafSize);
  }
  return used;
}

Ring::Ring(Device& device, std::size_t batch_size, std::uint32_t slot_count, bool times_uploads)
    : layout(batch_size),
      slots(slot_count),
      bytes(device, std::uint64_t{slots} * layout.size,
            device.has_unified_memory() ? Memory::host : Memory::uploaded),
      tiles(device, std::uint64_t{slots} * layout.tile_entries * sizeof(shader::TileEntry),
            Memory::device),
      sums(device, slots * sizeof(shader::TileEntry), Memory::host) {
  const QueueFamily family = device.upload_queue().family();
  if (times_uploads && !device.has_unified_memory() && family.timestamp_bits > 0) {
    upload_times.emplace(device, family, 2 * slots);
  }
}

void Ring::reset_upload_times(const Commands& commands, std::uint32_t first_slot,
                              std::uint32_t count) const {
  if (upload_times) upload_times->reset(commands, 2 * first_slot, 2 * count);
}

void Ring::upload(const Commands& commands, const Buffer& staging, std::uint32_t slot,
                  std::uint32_t size) const {
  const vk::BufferCopy region{.dstOffset = offset_of(slot),
                              .size = round_up<std::uint64_t>(size, Buffer::kMappingAlignment)};
  commands.copy(staging, bytes, {&region, 1});
}

shader::TileEntry Ring::sums_of(std::uint32_t slot) const {
  shader::TileEntry entry{};
  std::memcpy(&entry, sums.data() + slot * sizeof entry, sizeof entry);
  return entry;
}

BatchRoom& SlotFiller::room_for(std::uint32_t slot, const Buffer* staging) {
  mapped_ = staging != nullptr ? staging : &ring_.bytes;
  offset_ = staging != nullptr ? 0 : ring_.offset_of(slot);
  if (!cached_ && (readers_.take_turns || !mapped_->is_cached()))
    cached_.emplace(ring_.layout.size);
  room_.buffer = {draft() + ring_.layout.bytes_offset, readers_.batch_size};
  return room_;
}

std::uint32_t SlotFiller::publish(const Batch& batch) {
  const std::uint32_t size = pack_slot(draft(), ring_.layout, batch, *room_.hasher);
  if (cached_) copy_past_cache({draft(), round_up(size, kAlignment)}, mapped_->data() + offset_);
  mapped_->publish(offset_, size);
  return size;
}

std::uint8_t* SlotFiller::draft() const {
  return cached_ ? cached_->data() : mapped_->data() + offset_;
}

}  // namespace vkmr::vulkan
