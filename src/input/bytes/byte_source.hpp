#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "os/file.hpp"

namespace vkmr {

/// Bytes that can be read once, in order.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Waits for some bytes. Returns 0 only at the end.
  virtual std::size_t read(MutableBytes into) = 0;
  /// Passes over up to `count` bytes if that needs no reading, and returns how many.
  virtual std::uint64_t jump(std::uint64_t /*count*/) { return 0; }

  /// Makes a read that waits, now or later, throw Cancelled. Safe from any thread.
  virtual void cancel() {}
  /// Throws if what was read may be a mix of two versions of a file.
  virtual void check_unchanged() const {}
};

/// Bytes that can be read at any offset, again, and from several threads.
class Storage {
 public:
  virtual ~Storage() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Fills `into` or throws.
  virtual void read_at(std::uint64_t offset, MutableBytes into) const = 0;
  /// Throws if what was read may be a mix of two versions.
  virtual void check_unchanged() const {}
};

/// Throws InputError unless the regular file is still the version that was opened.
void check_file_unchanged(const os::File& file, const os::FileVersion& opened);

/// `version` is that of a regular file.
std::unique_ptr<ByteSource> file_source(os::File file, std::optional<os::FileVersion> version);

/// The rest of a regular file, from its current position.
std::unique_ptr<Storage> file_storage(os::File file, os::FileVersion version);

/// `bytes` and then `more`, which must outlive the result.
std::unique_ptr<Storage> memory_storage(Bytes bytes, Bytes more = {});

// These give the bytes from `offset` on. `storage` must outlive the result.
std::unique_ptr<Storage> storage_tail(const Storage& storage, std::uint64_t offset);
std::unique_ptr<ByteSource> storage_source(const Storage& storage, std::uint64_t offset);

}  // namespace vkmr
