#include "input/input.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/batch_buffer.hpp"
#include "input/streamed_record.hpp"
#include "input/utf16.hpp"

namespace vkmr {
namespace {

using namespace std::string_view_literals;

/// How much is read to see what kind of file this is.
constexpr std::size_t kHeadSize = 64 * kKiB;

std::string_view peek_head(ByteStream& stream) {
  const BatchBuffer head(kHeadSize);
  stream.unread({head.data(), stream.fill({head.data(), kHeadSize})});
  return text_of(stream.buffered());
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kCompressors{
    {{"\x1f\x8b\x08", "gzip"}, {"\x28\xb5\x2f\xfd", "zstd"}, {"\xfd\x37zXZ", "xz"}}};

/// Whether every other one of the first bytes is NUL, as in Latin text.
bool looks_like_utf16(std::string_view head) {
  constexpr std::size_t kSample = 8;
  if (head.size() < kSample) return false;
  for (std::size_t i = 1; i < kSample; ++i) {
    if ((head[i] == '\0') == (head[i - 1] == '\0')) return false;
  }
  return true;
}

std::optional<std::string> diagnose(std::string_view head, const InputFormat& format) {
  if (format.chunk_size) return std::nullopt;
  for (const auto& [signature, program] : kCompressors) {
    if (!head.starts_with(signature)) continue;
    return formatted("this is {0} data; to hash the records inside, pipe it through `{0} -dc`",
                     program);
  }
  const bool has_lf = head.find('\n') != std::string_view::npos;
  const bool has_nul = head.find('\0') != std::string_view::npos;
  if (format.nul_separated && has_lf && !has_nul) {
    return "it has line ends and no NUL; leave out -z to hash its lines";
  }
  if (format.forgiving() && has_nul && !has_lf) {
    return "it has NULs and no line end; if they separate the records, use -z";
  }
  if (format.forgiving() && looks_like_utf16(head)) {
    return "this looks like UTF-16 without a byte order mark; pipe it through `iconv -f UTF-16LE` "
           "or `UTF-16BE`";
  }
  // The LF of a CRLF may lie just past the head.
  if (format.has_text_lines() && !has_lf && head.find('\r') < kHeadSize - 1) {
    return "its lines end in CR alone, which does not end a record; "
           "pipe it through `tr '\\r' '\\n'`";
  }
  return std::nullopt;
}

}  // namespace

Input::Input(os::File file, const InputFormat& format) : format_(format) {
  const auto version = file.version();
  if (version) os::wait_for_next_tick(*version);
  // The small files of /proc and /sys misstate their size, so small files are read to their end.
  if (version && version->size > kHeadSize) {
    storage_ = file_storage(std::move(file), *version);
    open(storage_source(*storage_, 0));
  } else {
    open(file_source(std::move(file), version));
  }
}

Input::Input(std::unique_ptr<Source> source, const InputFormat& format) : format_(format) {
  open(std::move(source));
}

Input::Input(std::unique_ptr<Storage> storage, const InputFormat& format)
    : format_(format), storage_(std::move(storage)) {
  open(storage_source(*storage_, 0));
}

Input::Input(const Input& original, std::unique_ptr<Source> copy)
    : format_(original.format_),
      stream_(std::make_unique<ByteStream>(std::move(copy))),
      raw_(stream_.get()),
      tally_(original.tally_) {}

void Input::open(std::unique_ptr<Source> source) {
  stream_ = std::make_unique<ByteStream>(std::move(source));
  raw_ = stream_.get();
  std::string_view head = peek_head(*stream_);
  if (format_.forgiving()) {
    undo_byte_order_mark(head);
    if (was_utf16_) head = peek_head(*stream_);
  }
  warning_ = diagnose(head, format_);
}

void Input::undo_byte_order_mark(std::string_view head) {
  if (head.starts_with("\xff\xfe\0\0"sv) || head.starts_with("\0\0\xfe\xff"sv)) {
    throw InputError(
        "this is UTF-32 text; pipe it through `iconv -f UTF-32 -t UTF-8`, "
        "or use --exact to hash its bytes as they are");
  }
  had_utf8_mark_ = head.starts_with(kByteOrderMark);
  if (had_utf8_mark_) stream_->skip(kByteOrderMark.size());

  const bool big_endian = head.starts_with("\xfe\xff");
  was_utf16_ = big_endian || head.starts_with("\xff\xfe");
  if (!was_utf16_) return;
  stream_->skip(2);
  filter([&](std::unique_ptr<Source> units) {
    return utf16_as_utf8(std::move(units), big_endian ? std::endian::big : std::endian::little);
  });
}

std::optional<std::string> Input::notice() const {
  std::vector<std::string> dropped;
  if (had_utf8_mark_) dropped.emplace_back("a UTF-8 byte order mark");
  if (tally_.dropped_crs > 0) {
    dropped.push_back("the CR of " + counted(tally_.dropped_crs, "CRLF line end"));
  }
  if (const std::uint64_t blank = tally_.lines - tally_.records - header_lines_; blank > 0) {
    dropped.push_back(counted(blank, format_.nul_separated ? "empty record" : "blank line"));
  }
  std::vector<std::string> changes;
  if (was_utf16_) changes.emplace_back("converted UTF-16 to UTF-8");
  if (!dropped.empty()) changes.push_back(formatted("dropped {}", joined(dropped, ", ")));
  if (changes.empty()) return std::nullopt;
  return joined(changes, "; ");
}

void Input::skip_header() {
  for (; header_lines_ < format_.header_lines && !stream_->peek().empty(); ++header_lines_) {
    stream_->read_line(format_.framing().separator, [](Bytes) {});
    ++tally_.lines;
  }
  if (header_lines_ < format_.header_lines) {
    throw InputError("it has {}, fewer than its header of {}", counted(header_lines_, "line"),
                     format_.header_lines);
  }
}

bool Input::skip_record() {
  while (!stream_->peek().empty()) {
    if (hash_next_record(*stream_, format_, nullptr, tally_, cancelled_)) return true;
  }
  return false;
}

void Input::filter(const std::function<std::unique_ptr<Source>(std::unique_ptr<Source>)>& wrap) {
  stream_ = std::make_unique<ByteStream>(wrap(std::move(stream_)));
  in_order_ = true;
}

std::optional<Input::Bookmark> Input::bookmark() const {
  if (storage() == nullptr) return std::nullopt;
  return Bookmark{claimed_, tally_};
}

void Input::rewind(const Bookmark& bookmark) {
  claimed_ = bookmark.claimed;
  tally_ = bookmark.tally;
  cancelled_ = false;
}

std::optional<std::uint64_t> Input::remaining() const {
  if (storage() != nullptr) return storage_->size() - offset();
  if (stream_->source_ended()) return stream_->buffered().size();
  return std::nullopt;
}

void Input::read_unchanged(const std::function<void()>& read) const {
  try {
    read();
  } catch (const Error&) {
    raw_->check_unchanged();
    throw;
  }
  raw_->check_unchanged();
}

void Input::cancel() {
  cancelled_ = true;
  stream_->cancel();
}

std::uint64_t Input::bytes_read() const {
  return std::min(raw_->fetched() + claimed_, size().value_or(UINT64_MAX));
}

std::optional<std::uint64_t> Input::size() const {
  return storage_ ? std::optional(storage_->size()) : std::nullopt;
}

}  // namespace vkmr
