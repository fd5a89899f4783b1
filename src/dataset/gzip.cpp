#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>
#include <vector>

#include "base/error.hpp"
#include "dataset/decompress.hpp"

namespace vkmr {
namespace {

/// Each extra field of a header has two letters, a size of 16 bits, and that many bytes.
bool has_bgzf_field(Bytes extra) {
  for (std::size_t at = 0; at + 4 <= extra.size();
       at += 4U + extra[at + 2] + 256U * extra[at + 3]) {
    if (extra[at] == 'B' && extra[at + 1] == 'C') return true;
  }
  return false;
}

[[noreturn]] void refuse_cut_bgzf() {
  throw InputError("the gzip data is cut short: it is BGZF, and lacks its end block");
}

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() {
    constexpr int kOnlyGzip = 16;
    if (::inflateInit2_(&stream_, MAX_WBITS + kOnlyGzip, ZLIB_VERSION, sizeof stream_) != Z_OK)
      throw std::bad_alloc();
    watch_header();
  }

  ~GzipDecoder() override { ::inflateEnd(&stream_); }

  Step decode(Bytes archive, MutableBytes into) override {
    if (place_ != Place::in_member && archive.empty()) refuse_cut_bgzf();
    if (place_ != Place::in_member && !start_member(archive)) return {archive.size(), 0};
    stream_.next_in = archive.data();
    stream_.avail_in = static_cast<uInt>(archive.size());
    stream_.next_out = into.data();
    stream_.avail_out = static_cast<uInt>(into.size());
    const int status = ::inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_STREAM_END) {
      end_member();
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      throw InputError("the gzip data is damaged: {}",
                       stream_.msg != nullptr ? stream_.msg : ::zError(status));
    }
    return {archive.size() - stream_.avail_in, into.size() - stream_.avail_out};
  }

  [[nodiscard]] bool may_end() const override {
    return place_ != Place::in_member && !awaits_end_block_;
  }

 private:
  enum class Place { in_member, after_member, in_padding };

  /// Returns false if only zeros follow, which gzip allows at the end of an archive.
  bool start_member(Bytes archive) {
    if (place_ == Place::after_member && archive.front() == 0x1f) {
      ::inflateReset(&stream_);
      watch_header();
      place_ = Place::in_member;
      return true;
    }
    if (std::any_of(archive.begin(), archive.end(), [](std::uint8_t byte) { return byte != 0; })) {
      throw InputError("the gzip data is damaged: other bytes follow it");
    }
    place_ = Place::in_padding;
    return false;
  }

  /// BGZF, as bgzip and samtools write it, is a row of small members. One that is cut between two
  /// of them is valid gzip, so the format ends with an empty member.
  void end_member() {
    place_ = Place::after_member;
    const bool is_bgzf =
        header_.extra != nullptr && has_bgzf_field(Bytes(extra_).first(header_.extra_len));
    if (awaits_end_block_ && !is_bgzf) refuse_cut_bgzf();
    awaits_end_block_ = is_bgzf && stream_.total_out > 0;
  }

  void watch_header() {
    header_ = {.extra = extra_.data(), .extra_max = static_cast<uInt>(extra_.size())};
    ::inflateGetHeader(&stream_, &header_);
  }

  z_stream stream_{};
  gz_header header_{};
  std::vector<std::uint8_t> extra_ = std::vector<std::uint8_t>(UINT16_MAX);
  bool awaits_end_block_ = false;
  Place place_ = Place::in_member;
};

}  // namespace

std::unique_ptr<Decoder> make_gzip_decoder() { return std::make_unique<GzipDecoder>(); }

}  // namespace vkmr
