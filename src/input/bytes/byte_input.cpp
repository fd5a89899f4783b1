#include "input/bytes/byte_input.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/error.hpp"
#include "input/bytes/tee.hpp"

namespace vkmr {
namespace {

class FileSource : public ByteSource {
 public:
  FileSource(os::File file, std::optional<os::FileVersion> version)
      : file_(std::move(file)), version_(version) {
    file_.widen_pipe();
  }

  std::size_t read(MutableBytes into) override {
    const std::size_t count = file_.read(into, &cancelled_);
    if (cancelled_) throw Cancelled();
    return count;
  }
  void cancel() override { cancelled_ = true; }
  void check_unchanged() const override {
    if (version_) check_file_unchanged(file_, *version_);
  }

 private:
  os::File file_;
  std::optional<os::FileVersion> version_;
  std::atomic<bool> cancelled_ = false;
};

class FileStorage : public Storage {
 public:
  /// A disk has no version.
  FileStorage(os::File file, std::uint64_t end, std::optional<os::FileVersion> version)
      : file_(std::move(file)),
        version_(version),
        start_(std::min(file_.position(), end)),
        end_(end) {
    // Whoever shares the descriptor finds it consumed, as after any other filter.
    file_.seek(end);
  }

  [[nodiscard]] std::uint64_t size() const override { return end_ - start_; }
  void read_at(std::uint64_t offset, MutableBytes into) const override {
    if (file_.read_at(start_ + offset, into) != into.size()) {
      throw InputError("the file shrank while it was read");
    }
  }
  void check_unchanged() const override {
    if (version_) check_file_unchanged(file_, *version_);
  }

 private:
  os::File file_;
  std::optional<os::FileVersion> version_;
  std::uint64_t start_;
  std::uint64_t end_;
};

}  // namespace

ByteInput::ByteInput(os::File file) {
  const auto version = file.version();
  if (version) os::wait_for_next_tick(*version);
  // The small files of /proc and /sys misstate their size, so small files are read to their end.
  constexpr std::uint64_t kLargestSmallFile = 64 * kKiB;
  const std::uint64_t size = version ? version->size : file.disk_size().value_or(0);
  if (size > kLargestSmallFile) {
    storage_ = std::make_shared<FileStorage>(std::move(file), size, version);
    open(storage_source(*storage_, 0));
  } else {
    open(std::make_unique<FileSource>(std::move(file), version));
  }
}

ByteInput::ByteInput(std::unique_ptr<ByteSource> source) { open(std::move(source)); }

ByteInput::ByteInput(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {
  open(storage_source(*storage_, 0));
}

void ByteInput::open(std::unique_ptr<ByteSource> source) {
  stream_ = std::make_unique<ByteStream>(std::move(source));
  unfiltered_ = stream_.get();
}

void ByteInput::filter(const SourceFilter& wrap) {
  stream_ = std::make_unique<ByteStream>(wrap(std::move(stream_)));
  is_filtered_ = true;
}

ByteInput ByteInput::twin() {
  if (storage() != nullptr) {
    ByteInput second(storage_);
    second.stream().discard(stream_->position());
    return second;
  }
  auto tee = std::make_unique<Tee>(std::move(stream_));
  ByteInput second(std::make_unique<Tee::Copy>(*tee));
  stream_ = std::make_unique<ByteStream>(std::move(tee));
  is_filtered_ = true;
  return second;
}

void ByteInput::read_unchanged(const std::function<void()>& read) const {
  try {
    read();
  } catch (const Error&) {
    unfiltered_->check_unchanged();
    throw;
  }
  unfiltered_->check_unchanged();
}

}  // namespace vkmr
