#include "repair/file_mender.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "store/tile.hpp"

namespace vkmr {
namespace {

/// The file cannot be written, so no other mirror would help. It is no InputError, which a mirror
/// is blamed for.
struct UnwritableFile : std::runtime_error {
  explicit UnwritableFile(const Error& error) : std::runtime_error(describe(error)) {}
};

class FileMender final : private WantedBytes {
 public:
  FileMender(const FileChange& change, RepairSite& site)
      : change_(change),
        file_(change.expected),
        site_(site),
        chunk_size_(site.expected.chunk_size().value()),
        end_(file_.size) {
    for (const auto [begin, end] : change.bytes) {
      if (begin < file_.size) wanted_.push_back({begin, std::min(end, file_.size)});
    }
  }

  MendedFile mend() && {
    try {
      on_file([&] {
        if (file_.is_link)
          throw with_hint(InputError("it should be a symbolic link, and vkmr makes none"),
                          "make it with `ln -s`");
        refuse_shortening();
      });
      for (const std::unique_ptr<Mirror>& mirror : site_.mirrors) {
        if (!wanted_.empty()) fetch_from(*mirror);
      }
      on_file([&] { finish(); });
    } catch (const UnwritableFile& error) {
      result_.refusal = error.what();
    }
    return std::move(result_);
  }

  bool has_start_of_next_chunk() && {
    const std::uint64_t whole = change_.found_size - change_.found_size % chunk_size_;
    if (change_.found_size >= file_.size || wanted_.front().begin != whole) return false;
    if (change_.found_size == whole) return true;
    wanted_ = {{whole, std::min(whole + chunk_size_, file_.size)}};
    found_start_.resize(static_cast<std::size_t>(change_.found_size - whole));
    found_start_.resize(
        os::File::open(site_.folder + file_.path + site_.only_name).read_at(whole, found_start_));
    for (const std::unique_ptr<Mirror>& mirror : site_.mirrors) {
      if (!wanted_.empty() && !found_start_.empty()) fetch_from(*mirror);
    }
    return has_found_start_;
  }

 private:
  template <class Action>
  static void on_file(const Action& action) {
    try {
      action();
    } catch (const InputError& error) {
      throw UnwritableFile(error);
    }
  }

  void refuse_shortening() const {
    if (change_.found_size <= end_ || site_.forces) return;
    throw with_hint(InputError("it has {} more than the tree's file",
                               counted(change_.found_size - end_, "byte")),
                    "--force cuts them off");
  }

  void fetch_from(Mirror& mirror) {
    const auto complain = [&](std::string_view cause) {
      result_.complaints.push_back(
          formatted("{}: {}", printable(mirror.place_of(file_.path)), cause));
    };
    try {
      mirror.read(file_.path, *this);
      if (file_.has_unknown_end && !held_.empty() && chunk_end() == file_.size) settle_chunk();
      if (!wanted_.empty()) complain(formatted("it ends before byte {}", next()->begin));
    } catch (const InputError& error) {
      complain(describe(error));
    }
    if (!bad_.empty()) {
      complain(formatted("{} did not match the tree, the first at byte {}",
                         counted(bad_chunks_, "chunk"), bad_.front().begin));
    }
    wanted_.insert(wanted_.begin(), bad_.begin(), bad_.end());
    bad_.clear();
    bad_chunks_ = 0;
    held_.clear();
  }

  [[nodiscard]] std::uint64_t chunk_end() const {
    return std::min(wanted_.front().begin + chunk_size_, wanted_.front().end);
  }

  [[nodiscard]] std::optional<ByteRange> next() const override {
    if (wanted_.empty()) return std::nullopt;
    return ByteRange{wanted_.front().begin + held_.size(), wanted_.front().end};
  }

  bool take(std::uint64_t offset, Bytes bytes) override {
    const std::uint64_t end = offset + bytes.size();
    if (!wanted_.empty() && offset > next()->begin)
      throw InputError("it sends other bytes than were asked for");
    std::uint64_t used = offset;
    while (!wanted_.empty() && next()->begin < end) {
      const std::uint64_t begin = next()->begin;
      used = std::min(end, chunk_end());
      held_.insert(held_.end(), bytes.data() + (begin - offset), bytes.data() + (used - offset));
      if (used == chunk_end()) settle_chunk();
    }
    return !wanted_.empty() || used == end;
  }

  /// Writes the held bytes if they are the first wanted chunk, and moves on to the next.
  void settle_chunk() {
    const ByteRange chunk{wanted_.front().begin, chunk_end()};
    on_file([&] {
      if (site_.scheme.leaf(held_) == leaf_of(chunk.begin / chunk_size_)) return write_chunk(chunk);
      if (bad_.empty() || bad_.back().end != chunk.begin) bad_.push_back(chunk);
      bad_.back().end = chunk.end;
      ++bad_chunks_;
    });
    held_.clear();
    wanted_.front().begin = chunk.end;
    if (chunk.end == wanted_.front().end) wanted_.pop_front();
  }

  const Digest& leaf_of(std::uint64_t index) {
    if (index - first_leaf_ >= leaves_.size()) {
      first_leaf_ = index;
      const std::uint64_t wanted = divide_up(wanted_.front().end, chunk_size_) - index;
      leaves_.resize(static_cast<std::size_t>(std::min<std::uint64_t>(wanted, kTileWidth)));
      site_.expected.read_leaves(file_, index, leaves_);
    }
    return leaves_[static_cast<std::size_t>(index - first_leaf_)];
  }

  void write_chunk(ByteRange chunk) {
    if (!found_start_.empty()) {
      has_found_start_ = text_of(held_).starts_with(text_of(found_start_));
      return;
    }
    if (chunk.end == file_.size) {
      end_ = chunk.begin + held_.size();
      refuse_shortening();
    }
    target().write_at(chunk.begin, held_);
    site_.written += held_.size();
  }

  const os::File& target() {
    if (!opened_) {
      using enum os::Opening;
      const os::Opening opening = change_.change != Change::missing ? existing
                                  : site_.forces                    ? clearing_the_way
                                                                    : fresh;
      opened_.emplace(os::open_beneath(site_.folder, file_.path + site_.only_name, opening));
      result_.before = opened_->version;
    }
    return opened_->file;
  }

  void finish() {
    if (wanted_.empty() && (change_.found_size > end_ || !opened_)) target().resize(end_);
    if (opened_) opened_->file.flush_to_disk();
    if (wanted_.empty()) result_.after = opened_->file.version();
  }

  const FileChange& change_;
  const ExpectedFile& file_;
  RepairSite& site_;
  std::uint64_t chunk_size_;
  /// The size that the file must get. If the tree does not know it, the last chunk tells.
  std::uint64_t end_;

  /// The chunks that this mirror is still to give, and the first bytes of the first of them.
  std::deque<ByteRange> wanted_;
  std::vector<std::uint8_t> held_;
  /// The chunks that it has given wrongly.
  std::vector<ByteRange> bad_;
  std::uint64_t bad_chunks_ = 0;

  /// If this has the bytes after the file's last whole chunk, they are compared and not replaced.
  std::vector<std::uint8_t> found_start_;
  bool has_found_start_ = false;

  std::vector<Digest> leaves_;
  std::uint64_t first_leaf_ = 0;
  std::optional<os::OpenedBeneath> opened_;
  MendedFile result_;
};

}  // namespace

bool is_partial_download(const FileChange& change, RepairSite& site) {
  return FileMender(change, site).has_start_of_next_chunk();
}

MendedFile mend_file(const FileChange& change, RepairSite& site) {
  return FileMender(change, site).mend();
}

}  // namespace vkmr
