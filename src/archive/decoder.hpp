#pragma once

#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "input/sniff.hpp"

namespace vkmr {

/// Decompresses an archive of one or more members that arrives in pieces.
class Decoder {
 public:
  struct Step {
    std::size_t taken;
    std::size_t written;
  };

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Throws InputError if the archive is damaged.
  virtual Step decode(Bytes archive, MutableBytes into) = 0;

  /// Whether the archive would be complete if it ended here, with all its content written.
  [[nodiscard]] virtual bool may_end() const = 0;
};

// These are in gzip.cpp and zstd.cpp, which a cross build without their libraries leaves out.
std::unique_ptr<Decoder> make_gzip_decoder();
std::unique_ptr<Decoder> make_zstd_decoder();

/// For gzip or zstd. Throws InputError if this build lacks it.
std::unique_ptr<Decoder> decoder_for(Compression compression);

/// Returns the size of a whole archive's content, or nothing if that fills all of `into`. Throws
/// InputError if the archive is cut short or damaged.
std::optional<std::size_t> decode_whole(Compression compression, Bytes archive, MutableBytes into);

}  // namespace vkmr
