#include "input/bytes/byte_source.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "base/task_group.hpp"

namespace vkmr {
namespace {

class MemoryStorage : public Storage {
 public:
  MemoryStorage(Bytes first, Bytes second) : first_(first), second_(second) {}

  [[nodiscard]] std::uint64_t size() const override { return first_.size() + second_.size(); }

  void read_at(std::uint64_t offset, MutableBytes into) const override {
    for (const Bytes part : {first_, second_}) {
      const std::uint64_t skipped = std::min<std::uint64_t>(offset, part.size());
      const std::size_t count = std::min<std::size_t>(into.size(), part.size() - skipped);
      std::copy_n(part.data() + skipped, count, into.data());
      into = into.subspan(count);
      offset -= skipped;
    }
  }

 private:
  Bytes first_;
  Bytes second_;
};

class StorageSource : public ByteSource {
 public:
  StorageSource(const Storage& storage, std::uint64_t offset)
      : storage_(storage), offset_(offset) {}

  std::size_t read(MutableBytes into) override {
    if (cancelled_) throw Cancelled();
    into = into.first(std::min<std::uint64_t>(into.size(), storage_.size() - offset_));
    storage_.read_at(offset_, into);
    offset_ += into.size();
    return into.size();
  }

  std::uint64_t jump(std::uint64_t count) override {
    count = std::min(count, storage_.size() - offset_);
    offset_ += count;
    return count;
  }
  void cancel() override { cancelled_ = true; }
  void check_unchanged() const override { storage_.check_unchanged(); }

 private:
  const Storage& storage_;
  std::uint64_t offset_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

std::size_t PieceSource::read(MutableBytes into) {
  const std::size_t count = std::min(into.size(), peek().size());
  std::copy_n(unread_.begin(), count, into.begin());
  skip(count);
  return count;
}

Bytes PieceSource::peek() {
  if (unread_.empty() && !has_ended_) unread_ = next_piece();
  has_ended_ = unread_.empty();
  return unread_;
}

void check_file_unchanged(const os::File& file, const os::FileVersion& opened) {
  const os::FileVersion now = file.version().value_or(os::FileVersion{});
  if (now.size < opened.size) throw InputError("the file shrank while it was read");
  if (now.size != opened.size || now.modified != opened.modified) {
    throw InputError("the file changed while it was read");
  }
  // Removing a file, or renaming another over it, is the safe way to update it under a reader.
  // Anything else could hide an overwrite that has set the modification time back.
  const bool was_removed = opened.has_name && !now.has_name;
  if (now.changed != opened.changed && !was_removed) {
    throw InputError("the file changed while it was read, or its names or permissions did");
  }
}

std::unique_ptr<Storage> memory_storage(Bytes bytes, Bytes more) {
  return std::make_unique<MemoryStorage>(bytes, more);
}

std::unique_ptr<ByteSource> storage_source(const Storage& storage, std::uint64_t offset) {
  return std::make_unique<StorageSource>(storage, offset);
}

}  // namespace vkmr
