#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <new>

#include "archive/decoder.hpp"
#include "base/error.hpp"
#include "os/shared_library.hpp"

namespace vkmr {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here.
struct Libzstd {
#ifdef VKMR_LOADS_ZSTD
#define VKMR_ZSTD_FUNCTION(name) VKMR_FUNCTION_OF(library, name)
  os::SharedLibrary library{"zstd data needs libzstd", {"libzstd.so.1", "libzstd.1.dylib"}};
#else
#define VKMR_ZSTD_FUNCTION(name) decltype(&::name) name = &::name
#endif
  VKMR_ZSTD_FUNCTION(ZSTD_createDCtx);
  VKMR_ZSTD_FUNCTION(ZSTD_freeDCtx);
  VKMR_ZSTD_FUNCTION(ZSTD_DCtx_setParameter);
  VKMR_ZSTD_FUNCTION(ZSTD_dParam_getBounds);
  VKMR_ZSTD_FUNCTION(ZSTD_decompressStream);
  VKMR_ZSTD_FUNCTION(ZSTD_isError);
  VKMR_ZSTD_FUNCTION(ZSTD_getErrorCode);
  VKMR_ZSTD_FUNCTION(ZSTD_getErrorName);
};
// NOLINTEND(bugprone-macro-parentheses)

const Libzstd& libzstd() {
  static const Libzstd functions;
  return functions;
}

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() : context_(zstd_.ZSTD_createDCtx()) {
    if (context_ == nullptr) throw std::bad_alloc();
    // Large data sets are published with `zstd --long=31`.
    zstd_.ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                                 zstd_.ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  ~ZstdDecoder() override { zstd_.ZSTD_freeDCtx(context_); }

  Step decode(Bytes archive, MutableBytes into) override {
    ZSTD_inBuffer in{archive.data(), archive.size(), 0};
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    const std::size_t status = zstd_.ZSTD_decompressStream(context_, &out, &in);
    if (zstd_.ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (zstd_.ZSTD_getErrorCode(status) == ZSTD_error_dictionary_wrong) {
      throw with_hint(InputError("the zstd data needs a dictionary"),
                      "unpack it first, with `zstd -d -D DICTIONARY`");
    }
    if (zstd_.ZSTD_isError(status) != 0)
      throw InputError("the zstd data is damaged: {}", zstd_.ZSTD_getErrorName(status));
    is_between_frames_ = status == 0;
    return {in.pos, out.pos};
  }

  [[nodiscard]] bool may_end() const override { return is_between_frames_; }

 private:
  const Libzstd& zstd_ = libzstd();
  ZSTD_DCtx* context_;
  bool is_between_frames_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_zstd_decoder() { return std::make_unique<ZstdDecoder>(); }

}  // namespace vkmr
