#include "dataset/decompress.hpp"

#include <utility>

#include "base/error.hpp"
#include "input/bytes/read_ahead.hpp"
#include "input/sniff.hpp"

namespace vkmr {
namespace {

class DecompressedSource final : public ByteSource {
 public:
  DecompressedSource(std::unique_ptr<ByteSource> archive, std::unique_ptr<Decoder> decoder,
                     std::string_view format)
      : archive_(std::move(archive)), decoder_(std::move(decoder)), format_(format) {}

  std::size_t read(MutableBytes into) override {
    while (true) {
      const Bytes ahead = archive_.peek();
      if (ahead.empty() && decoder_->may_end()) return 0;
      const auto [taken, written] = decoder_->decode(ahead, into);
      archive_.skip(taken);
      if (written > 0) return written;
      if (ahead.empty() && !decoder_->may_end())
        throw InputError("the {} data is cut short", format_);
    }
  }

  void cancel() override { archive_.cancel(); }

 private:
  ReadAhead archive_;
  std::unique_ptr<Decoder> decoder_;
  std::string_view format_;
};

std::unique_ptr<Decoder> decoder_for([[maybe_unused]] Compression compression) {
#ifdef VKMR_HAS_GZIP
  if (compression == Compression::gzip) return make_gzip_decoder();
#endif
#ifdef VKMR_HAS_ZSTD
  if (compression == Compression::zstd) return make_zstd_decoder();
#endif
  return nullptr;
}

}  // namespace

void decompress_if_compressed(ByteInput& input) {
  const std::string_view head = input.stream().look_ahead(4);
  const bool is_cut_zstd = head == "\x28\xb5" || head == "\x28\xb5\x2f";
  const auto compression = is_cut_zstd ? Compression::zstd : compression_of(head);
  if (compression != Compression::gzip && compression != Compression::zstd) return;
  const std::string_view format = name_of(*compression);
  std::unique_ptr<Decoder> decoder = decoder_for(*compression);
  if (!decoder)
    throw InputError("this is {0} data, and this vkmr was built without {0}; unpack it first",
                     format);
  input.filter([&](std::unique_ptr<ByteSource> archive) {
    return std::make_unique<ReadAhead>(
        std::make_unique<DecompressedSource>(std::move(archive), std::move(decoder), format));
  });
}

}  // namespace vkmr
