#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace vkmr {

/// What a mirror is asked for: some ranges of one file, in order.
class WantedBytes {
 public:
  virtual ~WantedBytes() = default;
  /// The next bytes that are wanted, or nothing.
  [[nodiscard]] virtual std::optional<ByteRange> next() const = 0;
  /// Takes any bytes of the file that begin no later than next(). Returns false if they go on
  /// beyond all that is wanted.
  virtual bool take(std::uint64_t offset, Bytes bytes) = 0;
};

/// Another copy of a file or folder, on disk or on a server. Nothing that it gives is believed.
/// Safe from several threads.
class Mirror {
 public:
  virtual ~Mirror() = default;

  /// Where it has the file at `path`, which is empty if the mirror is of one file.
  [[nodiscard]] virtual std::string place_of(const std::string& path) const = 0;
  /// Gives what is wanted, as far as the file reaches. Throws InputError.
  virtual void read(const std::string& path, WantedBytes& wanted) = 0;
  /// How many bytes it has given.
  [[nodiscard]] virtual std::uint64_t fetched() const = 0;
};

/// `place` is a file, a folder or a URL.
std::unique_ptr<Mirror> open_mirror(const std::string& place);

}  // namespace vkmr
