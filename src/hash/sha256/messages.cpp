#include "hash/sha256/messages.hpp"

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
