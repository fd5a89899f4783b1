#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "base/error.hpp"
#include "dataset/decoders.hpp"

namespace vkmr {
namespace {

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() {
    constexpr int kOnlyGzip = 16;
    if (::inflateInit2_(&stream_, MAX_WBITS + kOnlyGzip, ZLIB_VERSION, sizeof stream_) != Z_OK)
      throw std::bad_alloc();
  }

  ~GzipDecoder() override { ::inflateEnd(&stream_); }

  Step decode(Bytes archive, MutableBytes into) override {
    if (place_ != Place::in_member && !start_member(archive)) return {archive.size(), 0};
    stream_.next_in = archive.data();
    stream_.avail_in = static_cast<uInt>(archive.size());
    stream_.next_out = into.data();
    stream_.avail_out = static_cast<uInt>(into.size());
    const int status = ::inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_STREAM_END) {
      place_ = Place::after_member;
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      throw InputError("the gzip data is damaged: {}",
                       stream_.msg != nullptr ? stream_.msg : ::zError(status));
    }
    return {archive.size() - stream_.avail_in, into.size() - stream_.avail_out};
  }

  [[nodiscard]] bool may_end() const override { return place_ != Place::in_member; }

 private:
  enum class Place { in_member, after_member, in_padding };

  /// Returns false for zeros, which gzip also allows at the end.
  bool start_member(Bytes archive) {
    if (place_ == Place::after_member && archive.front() == 0x1f) {
      ::inflateReset(&stream_);
      place_ = Place::in_member;
      return true;
    }
    if (std::any_of(archive.begin(), archive.end(), [](std::uint8_t byte) { return byte != 0; })) {
      throw InputError("the gzip data is damaged: other bytes follow it");
    }
    place_ = Place::in_padding;
    return false;
  }

  z_stream stream_{};
  Place place_ = Place::in_member;
};

}  // namespace

std::unique_ptr<Decoder> make_gzip_decoder() { return std::make_unique<GzipDecoder>(); }

}  // namespace vkmr
