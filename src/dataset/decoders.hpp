#pragma once

#include <memory>

#include "base/bytes.hpp"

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

  /// Whether a member has ended, all of it is written, and no other has begun.
  [[nodiscard]] virtual bool may_end() const = 0;
};

// Each is defined by the file of its name, which is built only if its library is found.
std::unique_ptr<Decoder> make_gzip_decoder();
std::unique_ptr<Decoder> make_zstd_decoder();

}  // namespace vkmr
