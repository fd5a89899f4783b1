#include "dataset/joined_files.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/task_group.hpp"
#include "dataset/named_input.hpp"

namespace vkmr {
namespace {

class JoinedStorage final : public Storage {
 public:
  explicit JoinedStorage(std::vector<FilePart> parts) : parts_(std::move(parts)) {
    for (const FilePart& part : parts_) starts_.push_back(starts_.back() + part.size());
  }

  [[nodiscard]] std::uint64_t size() const override { return starts_.back(); }

  void read_at(std::uint64_t offset, MutableBytes into) const override {
    while (!into.empty()) {
      const auto end = std::upper_bound(starts_.begin(), starts_.end(), offset);
      const FilePart& part = parts_[static_cast<std::size_t>(end - starts_.begin() - 1)];
      const MutableBytes piece =
          into.first(static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), *end - offset)));
      const bool has_added = part.added && offset + piece.size() == *end;
      if (has_added) piece.back() = *part.added;
      part.read_at(part.skipped + offset - *(end - 1),
                   piece.first(piece.size() - (has_added ? 1 : 0)));
      offset += piece.size();
      into = into.subspan(piece.size());
    }
  }

  void check_unchanged() const override {
    for (const FilePart& part : parts_) part.read_at(0, {});
  }

 private:
  std::vector<FilePart> parts_;
  /// Where each part starts, and then where the last one ends.
  std::vector<std::uint64_t> starts_{0};
};

class JoinedSource final : public ByteSource {
 public:
  JoinedSource(std::span<const std::string> names,
               std::function<ByteInput(const std::string&)> open)
      : names_(names), open_(std::move(open)) {}

  std::size_t read(MutableBytes into) override {
    std::size_t count = 0;
    while (count == 0 && !names_.empty()) {
      reading(names_.front(), [&] {
        const ByteInput& input = current();
        count = input.stream().read(into);
        if (count == 0) input.read_unchanged([] {});
      });
      if (count == 0) close_current();
    }
    return count;
  }

  void cancel() override {
    const MutexLock lock(mutex_);
    is_cancelled_ = true;
    if (current_) current_->stream().cancel();
  }

 private:
  const ByteInput& current() {
    MutexLock lock(mutex_);
    if (!current_) {
      // Opening may wait for a pipe.
      lock.unlock();
      ByteInput opened = open_(names_.front());
      lock.lock();
      current_ = std::move(opened);
    }
    if (is_cancelled_) throw Cancelled();
    return *current_;
  }

  void close_current() {
    const MutexLock lock(mutex_);
    current_.reset();
    names_ = names_.subspan(1);
  }

  /// The names of the current input and of those that are still to come.
  std::span<const std::string> names_;
  std::function<ByteInput(const std::string&)> open_;
  Mutex mutex_;
  std::optional<ByteInput> current_ VKMR_GUARDED_BY(mutex_);
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace

std::optional<FilePart> FilePart::of(const std::string& name) {
  if (name == kStandardInput || !os::size_of_separate_file(name)) return std::nullopt;
  const os::File file = os::File::open(name);
  const auto version = file.version();
  if (!version) return std::nullopt;
  os::wait_for_next_tick(*version);
  // The files of /proc and /sys misstate their size.
  std::array<std::uint8_t, 2> end{};
  const std::uint64_t last = std::min<std::uint64_t>(version->size, 1);
  if (file.read_at(version->size - last, end) != last) return std::nullopt;
  return FilePart{name, *version};
}

void FilePart::read_at(std::uint64_t offset, MutableBytes into) const {
  reading(name, [&] {
    const os::File file = os::File::open(name);
    const std::size_t count = file.read_at(offset, into);
    check_file_unchanged(file, version);
    if (count != into.size()) throw InputError("the file shrank while it was read");
  });
}

std::unique_ptr<Storage> joined_storage(std::vector<FilePart> parts) {
  return std::make_unique<JoinedStorage>(std::move(parts));
}

std::unique_ptr<ByteSource> joined_source(std::span<const std::string> names,
                                          std::function<ByteInput(const std::string&)> open) {
  return std::make_unique<JoinedSource>(names, std::move(open));
}

}  // namespace vkmr
