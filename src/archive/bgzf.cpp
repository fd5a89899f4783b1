#include "archive/bgzf.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "archive/decoder.hpp"
#include "archive/read_ahead.hpp"
#include "base/error.hpp"
#include "input/bytes/byte_stream.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kEndBlock(
    "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\x03\0\0\0\0\0\0\0\0\0", 28);

/// One thread takes members up to this size, and up to this much content, at a time.
constexpr std::size_t kGroupSize = 256 * kKiB;
constexpr std::size_t kGroupContent = kMiB;
/// More threads than this would only wait for the one that copies their output into batches.
constexpr unsigned kMostInflaters = 16;

struct MemberGroup {
  std::size_t size = 0;
  /// The sum of the sizes that the members state for their content.
  std::size_t content = 0;
};

/// The whole members at the start of `bytes` that another member follows.
MemberGroup group_at(Bytes bytes) {
  MemberGroup group;
  while (starts_as_bgzf(bytes)) {
    const std::size_t size = 1U + bytes[kBgzfHeaderSize - 2] + 256U * bytes[kBgzfHeaderSize - 1];
    if (size < kEndBlock.size() || size > bytes.size() || !starts_as_bgzf(bytes.subspan(size)))
      break;
    const std::uint64_t content = load_little_endian_64(&bytes[size - 8]) >> 32;
    if (group.content + content > kGroupContent) break;
    group = {group.size + size, group.content + static_cast<std::size_t>(content)};
    bytes = bytes.subspan(size);
  }
  return group;
}

/// The content of a stream's members, up to the first that group_at() does not take.
class ParallelMembers final : public PieceSource {
 public:
  ParallelMembers(ByteStream& archive, unsigned threads) : archive_(archive), threads_(threads) {}

  void cancel() override {
    archive_.cancel();
    queue_.cancel();
  }

 private:
  struct Slot {
    std::vector<std::uint8_t> members;
    MadePiece content;
  };

  Bytes next_piece() override {
    if (!std::exchange(has_begun_, true)) {
      const bool is_short = archive_.look_ahead(kGroupSize).size() < kGroupSize;
      if (is_short || !tasks_.try_start([this] { inflate_all(); })) return {};
    }
    if (!current_.failure) queue_.take(current_);
    return current_.get();
  }

  void inflate_all() {
    std::vector<Slot> slots(threads_ + threads_ / 2);
    MadePiece last;
    try {
      run_in_order(threads_, slots.size(), [&](std::size_t slot) { return take(slots[slot]); });
    } catch (...) {
      last.failure = std::current_exception();
    }
    queue_.put(last);
  }

  OrderedTask take(Slot& slot) {
    slot.members.resize(kGroupSize + kEndBlock.size());
    const MutableBytes room = MutableBytes(slot.members).first(kGroupSize);
    const Bytes read = room.first(archive_.fill(room));
    const MemberGroup group = group_at(read);
    archive_.unread(read.subspan(group.size));
    if (group.size == 0) return nullptr;
    return [this, &slot, group] {
      inflate(slot, group);
      // A failure goes to the reader at once, since another thread may be waiting for a pipe.
      return [this, &slot] {
        if (slot.content.size > 0 || slot.content.failure) queue_.put(slot.content);
      };
    };
  }

  static void inflate(Slot& slot, MemberGroup group) noexcept {
    MadePiece& content = slot.content;
    try {
      // With an end block, the group is a whole archive.
      std::copy(kEndBlock.begin(), kEndBlock.end(), &slot.members[group.size]);
      content.bytes.resize(kGroupContent + 1);
      const auto size =
          decode_whole(Compression::gzip, Bytes(slot.members).first(group.size + kEndBlock.size()),
                       content.bytes);
      if (size != group.content)
        throw InputError("the gzip data is damaged: a BGZF block misstates its size");
      content.size = group.content;
    } catch (...) {
      content.failure = std::current_exception();
    }
  }

  ByteStream& archive_;
  unsigned threads_;
  bool has_begun_ = false;
  SwapQueue<MadePiece> queue_{4};
  MadePiece current_;
  /// This member comes last, so that the threads end before anything that they use is destroyed.
  TaskGroup tasks_{[this] { cancel(); }};
};

class BgzfSource final : public ByteSource {
 public:
  BgzfSource(std::unique_ptr<ByteSource> rest, ByteStream& archive, unsigned threads)
      : rest_(std::move(rest)), members_(archive, threads) {}

  std::size_t read(MutableBytes into) override {
    const std::size_t count = members_.read(into);
    return count > 0 ? count : rest_->read(into);
  }

  void cancel() override {
    members_.cancel();
    rest_->cancel();
  }

 private:
  /// It owns the stream that both read.
  std::unique_ptr<ByteSource> rest_;
  ParallelMembers members_;
};

}  // namespace

bool starts_as_bgzf(Bytes head) {
  // The time and the system lie between these two parts.
  return head.size() >= kBgzfHeaderSize && text_of(head).starts_with(kEndBlock.substr(0, 4)) &&
         text_of(head).substr(10, 6) == kEndBlock.substr(10, 6);
}

std::unique_ptr<ByteSource> inflate_bgzf(std::unique_ptr<ByteSource> archive, unsigned threads,
                                         const SourceFilter& in_order) {
  auto owned = std::make_unique<ByteStream>(std::move(archive));
  ByteStream& stream = *owned;
  return std::make_unique<BgzfSource>(in_order(std::move(owned)), stream,
                                      std::min(threads, kMostInflaters));
}

}  // namespace vkmr
