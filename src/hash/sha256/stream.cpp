#include "hash/sha256/stream.hpp"

#include <algorithm>

namespace vkmr::sha256 {
namespace {

const Kernel& with_checked_lanes(const Kernel& kernel) {
  check_batch_functions(kernel, Construction::doubled);
  return kernel;
}

/// A block in every lane costs about as much as 1 + lanes / 4 blocks of a single stream.
std::size_t cost_of(std::size_t streams, const Kernel& kernel) {
  return divide_up(streams, kernel.lanes) * (4 + kernel.lanes);
}

}  // namespace

Digest digest_of(const State& state) {
  Digest digest;
  for (std::size_t i = 0; i < state.size(); ++i) store_big_endian(state[i], &digest[4 * i]);
  return digest;
}

void Stream::update(Bytes piece) {
  const std::size_t held = size_ % kBlockSize;
  size_ += piece.size();
  if (held > 0) {
    const std::size_t taken = std::min(piece.size(), kBlockSize - held);
    std::copy_n(piece.data(), taken, pending_.data() + held);
    if (held + taken < kBlockSize) return;
    kernel_->stream(state_, pending_.data(), 1);
    piece = piece.subspan(taken);
  }
  if (piece.size() >= kBlockSize) kernel_->stream(state_, piece.data(), piece.size() / kBlockSize);
  const Bytes rest = piece.last(piece.size() % kBlockSize);
  std::copy(rest.begin(), rest.end(), pending_.begin());
}

void Stream::update_all(std::span<Stream> streams, std::span<const Bytes> pieces,
                        const Kernel& wide) {
  const std::size_t size = pieces.front().size();
  const std::size_t head =
      std::min<std::size_t>(size, (kBlockSize - streams.front().size_ % kBlockSize) % kBlockSize);
  const std::size_t blocks = (size - head) / kBlockSize;
  for (std::size_t i = 0; i < streams.size(); ++i) streams[i].update(pieces[i].first(head));

  std::array<State, kMostLanes> states{};
  std::array<const std::uint8_t*, kMostLanes> sources{};
  for (std::size_t lane = 0; lane < wide.lanes; ++lane) {
    // Lanes without a stream of their own repeat one.
    states[lane] = streams[lane % streams.size()].state_;
    sources[lane] = pieces[lane % streams.size()].data() + head;
  }
  wide.streams(states.data(), sources.data(), blocks);

  for (std::size_t i = 0; i < streams.size(); ++i) {
    streams[i].state_ = states[i];
    streams[i].size_ += blocks * kBlockSize;
    streams[i].update(pieces[i].subspan(head + blocks * kBlockSize));
  }
}

Digest Stream::finish() {
  const std::size_t held = size_ % kBlockSize;
  const std::size_t blocks = padded_blocks(held);
  std::uint8_t* const length = pending_.data() + blocks * kBlockSize - 8;
  pending_[held] = kEndMark;
  std::fill(pending_.data() + held + 1, length, std::uint8_t{0});
  store_big_endian(static_cast<std::uint32_t>(size_ >> 29), length);
  store_big_endian(static_cast<std::uint32_t>(size_ << 3), length + 4);
  kernel_->stream(state_, pending_.data(), blocks);

  const Digest digest = digest_of(state_);
  state_ = kInitialState;
  size_ = 0;
  return digest;
}

Digest hash(Bytes message) {
  Stream stream = start_stream();
  stream.update(message);
  return stream.finish();
}

Stream start_stream() {
  static const Stream checked = [] {
    check_stream_function(fastest_stream_kernel());
    return Stream(fastest_stream_kernel());
  }();
  return checked;
}

std::size_t stream_lanes() { return fastest_batch_kernel().lanes; }

void update_streams(std::span<Stream> streams, std::span<const Bytes> pieces) {
  static const Kernel& wide = with_checked_lanes(fastest_batch_kernel());
  static const Kernel& narrow = with_checked_lanes(fastest_stream_kernel());
  const Kernel& kernel =
      cost_of(streams.size(), wide) < cost_of(streams.size(), narrow) ? wide : narrow;
  for (std::size_t first = 0; first < streams.size(); first += kernel.lanes) {
    const std::size_t count = std::min(kernel.lanes, streams.size() - first);
    if (count == 1) {
      streams[first].update(pieces[first]);
    } else {
      Stream::update_all(streams.subspan(first, count), pieces.subspan(first, count), kernel);
    }
  }
}

}  // namespace vkmr::sha256
