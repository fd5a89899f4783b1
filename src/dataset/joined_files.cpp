#include "dataset/joined_files.hpp"

#include <algorithm>
#include <utility>

#include "base/task_group.hpp"
#include "dataset/named_input.hpp"

namespace vkmr {
namespace {

struct FilePart {
  std::string name;
  os::FileVersion version;
  /// The offset after its last byte, among those of all parts.
  std::uint64_t end;
};

/// Returns the file's version, or nothing if it misstates its size, as files in /proc and /sys do.
std::optional<os::FileVersion> true_version(const os::File& file) {
  const auto version = file.version();
  if (!version) return std::nullopt;
  os::wait_for_next_tick(*version);
  std::array<std::uint8_t, 2> end{};
  const std::uint64_t last = std::min<std::uint64_t>(version->size, 1);
  return file.read_at(version->size - last, end) == last ? version : std::nullopt;
}

class JoinedStorage final : public Storage {
 public:
  explicit JoinedStorage(std::vector<FilePart> parts) : parts_(std::move(parts)) {}

  [[nodiscard]] std::uint64_t size() const override { return parts_.back().end; }

  void read_at(std::uint64_t offset, MutableBytes into) const override {
    while (!into.empty()) {
      const FilePart& part = *std::partition_point(
          parts_.begin(), parts_.end(), [&](const FilePart& one) { return one.end <= offset; });
      const MutableBytes piece = into.first(
          static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), part.end - offset)));
      read_part(part, part.version.size - (part.end - offset), piece);
      offset += piece.size();
      into = into.subspan(piece.size());
    }
  }

  void check_unchanged() const override {
    for (const FilePart& part : parts_) read_part(part, 0, {});
  }

 private:
  static void read_part(const FilePart& part, std::uint64_t offset, MutableBytes into) {
    reading(part.name, [&] {
      const os::File file = os::File::open(part.name);
      const std::size_t count = file.read_at(offset, into);
      check_file_unchanged(file, part.version);
      if (count != into.size()) throw InputError("the file shrank while it was read");
    });
  }

  std::vector<FilePart> parts_;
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

std::unique_ptr<Storage> joined_storage(std::span<const std::string> names) {
  std::vector<FilePart> parts;
  for (const std::string& name : names) {
    if (name == kStandardInput || !os::size_of_separate_file(name)) return nullptr;
    std::optional<os::FileVersion> version;
    reading(name, [&] { version = true_version(os::File::open(name)); });
    if (!version) return nullptr;
    parts.push_back({name, *version, (parts.empty() ? 0 : parts.back().end) + version->size});
  }
  return std::make_unique<JoinedStorage>(std::move(parts));
}

std::unique_ptr<ByteSource> joined_source(std::span<const std::string> names,
                                          std::function<ByteInput(const std::string&)> open) {
  return std::make_unique<JoinedSource>(names, std::move(open));
}

}  // namespace vkmr
