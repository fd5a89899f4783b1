#include "store/spool.hpp"

#include "base/error.hpp"

namespace vkmr {

std::uint8_t* PageStore::page_to_write(std::uint64_t page) {
  Frame& frame = load(page);
  frame.is_unsaved = true;
  return frame.bytes.data();
}

PageStore::Frame& PageStore::load(std::uint64_t page) {
  const auto place = static_cast<std::size_t>(page % most_frames_);
  if (frames_.size() <= place) frames_.resize(place + 1);
  Frame& frame = frames_[place];
  if (frame.page == page && !frame.bytes.empty()) return frame;

  os::on_temporary_file([&] {
    if (frame.is_unsaved) {
      if (!file_) file_.emplace(os::File::temporary());
      file_->write_at(frame.page * kPageSize, frame.bytes);
      pages_in_file_ = std::max(pages_in_file_, frame.page + 1);
      frame.is_unsaved = false;
    }
    frame.bytes.assign(kPageSize, 0);
    frame.page = page;
    if (page < pages_in_file_ && file_->read_at(page * kPageSize, frame.bytes) != kPageSize) {
      throw InputError("a file in it has shrunk");
    }
  });
  return frame;
}

}  // namespace vkmr
