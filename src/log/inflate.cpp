#ifdef VKMR_HAS_DEFLATE
#include <libdeflate.h>
#endif

#include <algorithm>

#include "base/text.hpp"
#include "log/log_files.hpp"

namespace vkmr {

#ifdef VKMR_HAS_DEFLATE
void inflate_whole(Bytes gzipped, std::size_t limit, FileBuffer& into) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      ::libdeflate_alloc_decompressor(), ::libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::size_t size = 0;
  std::size_t room = std::min(limit, 8 * gzipped.size());
  // A file may have several members.
  while (!gzipped.empty()) {
    std::size_t taken = 0;
    std::size_t written = 0;
    const auto outcome = ::libdeflate_gzip_decompress_ex(
        inflater.get(), gzipped.data(), gzipped.size(), into.resize(room).data() + size,
        room - size, &taken, &written);
    if (outcome == LIBDEFLATE_SUCCESS) {
      gzipped = gzipped.subspan(taken);
      size += written;
    } else if (outcome != LIBDEFLATE_INSUFFICIENT_SPACE) {
      throw InputError("the gzip data is cut short or damaged");
    } else if (std::exchange(room, std::min(limit, 4 * room)) == limit) {
      throw LargeFileError("it inflates to more than the limit of {}", format_size(limit));
    }
  }
  into.resize(size);
}
#else
void inflate_whole(Bytes /*gzipped*/, std::size_t /*limit*/, FileBuffer& /*into*/) {
  throw InputError("it is gzipped, and this vkmr was built without libdeflate");
}
#endif

}  // namespace vkmr
