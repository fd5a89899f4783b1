#include "repair/mirror.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/text.hpp"
#include "input/batch.hpp"
#include "net/http_client.hpp"
#include "os/file_common.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

class MirrorOnDisk final : public Mirror {
 public:
  explicit MirrorOnDisk(std::string place) : place_(std::move(place)) {}

  [[nodiscard]] std::string place_of(const std::string& path) const override {
    return path.empty() ? place_ : os::path_below(place_, path);
  }

  void read(const std::string& path, WantedBytes& wanted) override {
    constexpr std::size_t kPieceSize = 256 * kKiB;
    const os::File file = os::open_listed_file(place_of(path), /*follows_links=*/true);
    const BatchBuffer buffer(kPieceSize);
    while (const std::optional<ByteRange> range = wanted.next()) {
      const auto size =
          static_cast<std::size_t>(std::min<std::uint64_t>(range->end - range->begin, kPieceSize));
      const std::size_t count = file.read_at(range->begin, {buffer.data(), size});
      if (count == 0) return;
      fetched_ += count;
      wanted.take(range->begin, {buffer.data(), count});
    }
  }

  [[nodiscard]] std::uint64_t fetched() const override { return fetched_; }

 private:
  std::string place_;
  std::atomic<std::uint64_t> fetched_ = 0;
};

class MirrorOnServer final : public Mirror {
 public:
  // A large file may take any time.
  explicit MirrorOnServer(std::string url)
      : url_(std::move(url)), client_(url_, {.whole_reply = std::chrono::seconds(0)}) {}

  [[nodiscard]] std::string place_of(const std::string& path) const override {
    if (path.empty()) return url_;
    const std::size_t query = std::min(url_.find('?'), url_.size());
    return os::path_below(url_.substr(0, query),
                          percent_encoded(path, R"(!"#$&'()*+,:;<=>?@[\]^`{|})")) +
           url_.substr(query);
  }

  void read(const std::string& path, WantedBytes& wanted) override {
    // Each of many files would otherwise wait for a server that is down.
    constexpr int kMostFailuresInARow = 3;
    if (failures_in_a_row_ >= kMostFailuresInARow)
      throw InputError("not tried, since the server cannot be reached");
    try {
      for (std::optional<ByteRange> range, last; (range = wanted.next()) && range != last;
           last = range) {
        client_.get({place_of(path), [&] { return wanted.next().value_or(*range); },
                     std::bind_front(&WantedBytes::take, &wanted)});
        failures_in_a_row_ = 0;
      }
    } catch (const UnreachableError&) {
      ++failures_in_a_row_;
      throw;
    }
  }

  [[nodiscard]] std::uint64_t fetched() const override { return client_.received(); }

 private:
  std::string url_;
  HttpClient client_;
  std::atomic<int> failures_in_a_row_ = 0;
};

}  // namespace

std::unique_ptr<Mirror> open_mirror(const std::string& place) {
  if (is_url(place)) return std::make_unique<MirrorOnServer>(place);
  return std::make_unique<MirrorOnDisk>(place);
}

}  // namespace vkmr
