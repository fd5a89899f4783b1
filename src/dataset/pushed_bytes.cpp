#include "dataset/pushed_bytes.hpp"

#include <algorithm>
#include <utility>

#include "dataset/read_input.hpp"
#include "input/header.hpp"
#include "input/lines.hpp"

namespace vkmr {

void PushedBytes::push(Bytes piece, const RecordConsumer& consume) {
  for (; awaits_mark() && !piece.empty(); piece = piece.subspan(1)) {
    held_.push_back(piece.front());
    if (held_.size() == ByteOrderMark::kLongest) strip_byte_order_mark();
  }
  if (!utf16_) return gather(piece, consume);

  std::vector<std::uint8_t> converted;
  while (!piece.empty()) {
    const Bytes units = piece.first(std::min(piece.size(), kGatheredBytes));
    piece = piece.subspan(units.size());
    converted.clear();
    utf16_->feed(units, converted);
    gather(converted, consume);
  }
}

void PushedBytes::flush(const RecordConsumer& consume) {
  if (awaits_mark() || is_document_ == true) return;
  const std::size_t whole =
      spec_.chunk_size ? whole_records_with({}) : whole_lines_in(held_, spec_.framing());
  pass_on(whole, {}, consume);
}

void PushedBytes::finish(const RecordConsumer& consume) {
  if (awaits_mark()) strip_byte_order_mark();
  if (utf16_) utf16_->finish();
  pass_on(held_.size(), {}, consume);
  check_header(lines_, spec_);
}

void PushedBytes::strip_byte_order_mark() {
  mark_ = ByteOrderMark::of(text_of(held_));
  held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(mark_->size));
  if (mark_->utf16) utf16_.emplace(*mark_->utf16).feed(std::exchange(held_, {}), held_);
  look_for_document(held_);
}

void PushedBytes::look_for_document(Bytes piece) {
  for (; !is_document_ && !piece.empty(); piece = piece.subspan(1)) {
    if (unseen_header_ > 0) {
      unseen_header_ -= piece.front() == spec_.framing().separator ? 1U : 0U;
    } else if (!is_space(piece.front())) {
      is_document_ = is_one_document(spec_, piece.front());
    }
  }
}

std::size_t PushedBytes::whole_records_with(Bytes piece) const {
  if (spec_.chunk_size) {
    const std::size_t size = held_.size() + piece.size();
    return size - static_cast<std::size_t>(size % *spec_.chunk_size);
  }
  // Searching what is held again for each piece of a long line would take quadratic time.
  const std::size_t whole = whole_lines_in(piece, spec_.framing());
  return whole > 0 ? held_.size() + whole : 0;
}

void PushedBytes::gather(Bytes piece, const RecordConsumer& consume) {
  look_for_document(piece);
  const bool is_enough = is_document_ != true && held_.size() + piece.size() >= kGatheredBytes;
  pass_on(is_enough ? whole_records_with(piece) : 0, piece, consume);
}

void PushedBytes::pass_on(std::size_t size, Bytes piece, const RecordConsumer& consume) {
  const std::size_t from_held = std::min(size, held_.size());
  if (size > 0) {
    LineSource source(
        ByteInput(memory_storage(Bytes(held_).first(from_held), piece.first(size - from_held))),
        spec_);
    if (lines_ == 0) {
      const std::string_view head = source.input().stream().look_ahead(kHeadSize);
      refuse_other_kinds(head, spec_);
      refuse_addresses_as_text(head, spec_);
      refuse_data_in_header(head, spec_);
    }
    source.count_outside_batches({.lines = lines_});
    source.skip_lines(spec_.header_lines - std::min(lines_, spec_.header_lines));
    if (is_document_ == true) {
      read_records(source, spec_, consume);
    } else {
      consume(source);
    }
    lines_ = source.tally().lines;
  }
  held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(from_held));
  piece = piece.subspan(size - from_held);
  held_.insert(held_.end(), piece.begin(), piece.end());
}

}  // namespace vkmr
