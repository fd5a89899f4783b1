#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <new>

#include "archive/decoder.hpp"
#include "base/error.hpp"

namespace vkmr {
namespace {

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() : context_(::ZSTD_createDCtx()) {
    if (context_ == nullptr) throw std::bad_alloc();
    // Large data sets are published with `zstd --long=31`.
    ::ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                             ::ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  ~ZstdDecoder() override { ::ZSTD_freeDCtx(context_); }

  Step decode(Bytes archive, MutableBytes into) override {
    ZSTD_inBuffer in{archive.data(), archive.size(), 0};
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    const std::size_t status = ::ZSTD_decompressStream(context_, &out, &in);
    if (::ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (::ZSTD_getErrorCode(status) == ZSTD_error_dictionary_wrong) {
      throw with_hint(InputError("the zstd data needs a dictionary"),
                      "unpack it first, with `zstd -d -D DICTIONARY`");
    }
    if (::ZSTD_isError(status) != 0)
      throw InputError("the zstd data is damaged: {}", ::ZSTD_getErrorName(status));
    is_between_frames_ = status == 0;
    return {in.pos, out.pos};
  }

  [[nodiscard]] bool may_end() const override { return is_between_frames_; }

 private:
  ZSTD_DCtx* context_;
  bool is_between_frames_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_zstd_decoder() { return std::make_unique<ZstdDecoder>(); }

}  // namespace vkmr
