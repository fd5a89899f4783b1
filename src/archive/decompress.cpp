#include "archive/decompress.hpp"

#include <utility>

#include "archive/bgzf.hpp"
#include "archive/decoder.hpp"
#include "archive/read_ahead.hpp"
#include "base/error.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

std::optional<Compression> readable_compression(std::string_view head) {
  const bool is_cut_zstd = head == "\x28\xb5" || head == "\x28\xb5\x2f";
  const auto compression = is_cut_zstd ? Compression::zstd : compression_of(head);
  const bool is_readable = compression == Compression::gzip || compression == Compression::zstd;
  return is_readable ? compression : std::nullopt;
}

/// An archive that is all in memory.
class HeldArchive final : public PieceSource {
 public:
  explicit HeldArchive(Bytes bytes) : bytes_(bytes) {}

 private:
  Bytes next_piece() override { return std::exchange(bytes_, {}); }

  Bytes bytes_;
};

class DecompressedSource final : public ByteSource {
 public:
  DecompressedSource(std::unique_ptr<PieceSource> archive, Compression compression)
      : archive_(std::move(archive)),
        decoder_(decoder_for(compression)),
        compression_(compression) {}

  std::size_t read(MutableBytes into) override {
    while (true) {
      const Bytes ahead = archive_->peek();
      if (ahead.empty() && decoder_->may_end()) return 0;
      const auto [taken, written] = decoder_->decode(ahead, into);
      archive_->skip(taken);
      if (written > 0) return written;
      if (ahead.empty() && !decoder_->may_end())
        throw InputError("the {} data is cut short", name_of(compression_));
    }
  }

  void cancel() override { archive_->cancel(); }

 private:
  std::unique_ptr<PieceSource> archive_;
  std::unique_ptr<Decoder> decoder_;
  Compression compression_;
};

}  // namespace

std::unique_ptr<Decoder> decoder_for(Compression compression) {
#ifdef VKMR_HAS_GZIP
  if (compression == Compression::gzip) return make_gzip_decoder();
#endif
#ifdef VKMR_HAS_ZSTD
  if (compression == Compression::zstd) return make_zstd_decoder();
#endif
  throw InputError("this is {0} data, and this vkmr was built without {0}; unpack it first",
                   name_of(compression));
}

std::optional<std::size_t> decode_whole(Compression compression, Bytes archive, MutableBytes into) {
  DecompressedSource source(std::make_unique<HeldArchive>(archive), compression);
  for (std::size_t size = 0; size < into.size();) {
    const std::size_t count = source.read(into.subspan(size));
    if (count == 0) return size;
    size += count;
  }
  return std::nullopt;
}

void decompress_if_compressed(ByteInput& input, std::optional<unsigned> most_threads) {
  const std::string_view head = input.stream().look_ahead(kBgzfHeaderSize);
  const auto compression = readable_compression(head);
  if (!compression) return;
  const bool has_threads = most_threads != 1U;
  const bool is_bgzf = has_threads && starts_as_bgzf(bytes_of(head));

  const SourceFilter in_order = [&](std::unique_ptr<ByteSource> archive) {
    std::unique_ptr<ByteSource> content = std::make_unique<DecompressedSource>(
        std::make_unique<ReadAhead>(std::move(archive), has_threads), *compression);
    if (has_threads) content = std::make_unique<ReadAhead>(std::move(content), has_threads);
    return content;
  };
  input.filter([&](std::unique_ptr<ByteSource> archive) {
    return is_bgzf ? inflate_bgzf(std::move(archive), os::threads_within(most_threads), in_order)
                   : in_order(std::move(archive));
  });
}

bool is_serial_archive(const std::string& path) {
  try {
    const auto head = os::read_regular_file(path, kBgzfHeaderSize);
    return head && readable_compression(text_of(*head)) && !starts_as_bgzf(*head);
  } catch (const InputError&) {
    return false;  // Reading the file will give the cause.
  }
}

}  // namespace vkmr
