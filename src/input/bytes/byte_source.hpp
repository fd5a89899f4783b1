#pragma once

#include <cstdint>
#include <functional>
#include <memory>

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

/// Makes a source that reads from another.
using SourceFilter = std::function<std::unique_ptr<ByteSource>(std::unique_ptr<ByteSource>)>;

/// A source that makes its bytes a piece at a time, in memory of its own.
class PieceSource : public ByteSource {
 public:
  std::size_t read(MutableBytes into) final;

  /// Some of the bytes that come next. The result is empty only at the end.
  Bytes peek();
  /// Passes over bytes that peek() has shown.
  void skip(std::size_t count) { unread_ = unread_.subspan(count); }

 private:
  /// The result must stay valid until the next call. An empty piece ends the source.
  virtual Bytes next_piece() = 0;

  Bytes unread_;
  bool has_ended_ = false;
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

/// `bytes` and then `more`, which must outlive the result.
std::unique_ptr<Storage> memory_storage(Bytes bytes, Bytes more = {});

/// The bytes of `storage` from `offset` on. `storage` must outlive the result.
std::unique_ptr<ByteSource> storage_source(const Storage& storage, std::uint64_t offset);

}  // namespace vkmr
