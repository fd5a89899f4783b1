#include "input/bytes/byte_input.hpp"

#include <utility>

#include "base/error.hpp"
#include "input/bytes/tee.hpp"

namespace vkmr {

ByteInput::ByteInput(os::File file) {
  const auto version = file.version();
  if (version) os::wait_for_next_tick(*version);
  // The small files of /proc and /sys misstate their size, so small files are read to their end.
  constexpr std::uint64_t kLargestSmallFile = 64 * kKiB;
  if (version && version->size > kLargestSmallFile) {
    storage_ = file_storage(std::move(file), *version);
    open(storage_source(*storage_, 0));
  } else {
    open(file_source(std::move(file), version));
  }
}

ByteInput::ByteInput(std::unique_ptr<ByteSource> source) { open(std::move(source)); }

ByteInput::ByteInput(std::unique_ptr<Storage> storage) : storage_(std::move(storage)) {
  open(storage_source(*storage_, 0));
}

void ByteInput::open(std::unique_ptr<ByteSource> source) {
  stream_ = std::make_unique<ByteStream>(std::move(source));
  unfiltered_ = stream_.get();
}

void ByteInput::filter(
    const std::function<std::unique_ptr<ByteSource>(std::unique_ptr<ByteSource>)>& wrap) {
  stream_ = std::make_unique<ByteStream>(wrap(std::move(stream_)));
  is_filtered_ = true;
}

ByteInput ByteInput::twin() {
  if (storage() != nullptr) return ByteInput(storage_tail(*storage_, stream_->position()));
  const auto tee = std::make_shared<Tee>();
  filter([&](std::unique_ptr<ByteSource> source) { return tee->tap(std::move(source)); });
  return ByteInput(tee->copy());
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
