#include "base/json.hpp"

#ifdef __SSE2__
#define RAPIDJSON_SSE2
#endif
// RapidJSON adds to a null pointer while its stack is still empty.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/reader.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace vkmr {
namespace {

/// The parser loads 16 bytes at a time, so it may report a cut token that far before the cut.
constexpr std::size_t kJsonMargin = 16;

void check_json_depth(std::size_t depth) {
  if (depth > kMaxJsonDepth)
    throw InputError("JSON nested too deeply: the limit is {} levels", kMaxJsonDepth);
}

/// With SSE2, RapidJSON 1.1.0 lets the control characters from 0x1a on pass in a string, depending
/// on where they lie in memory. No JSON has them anywhere.
bool has_stray_control(std::string_view text) {
  std::uint8_t lowest = UINT8_MAX;
  for (const std::uint8_t byte : bytes_of(text))
    lowest = std::min(lowest, static_cast<std::uint8_t>(byte - 0x1a));
  return lowest < ' ' - 0x1a;
}

}  // namespace

/// Takes RapidJSON's events, so that the limits apply before memory is spent.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
 public:
  explicit JsonBuilder(std::size_t most_values) : most_values_(most_values) {}

  Json& result() { return root_; }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these by name.
  bool Null() { return add(Json::Type::null); }
  bool Bool(bool value) { return add(Json::Type::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, std::size_t size, bool /*copy*/) {
    return add(Json::Type::number, {text, size});
  }
  bool String(const char* text, std::size_t size, bool /*copy*/) {
    return add(Json::Type::string, {text, size});
  }
  bool Key(const char* text, std::size_t size, bool /*copy*/) {
    name_.assign(text, size);
    return true;
  }
  bool StartObject() { return open(Json::Type::object); }
  bool StartArray() { return open(Json::Type::array); }
  bool EndObject(std::size_t /*count*/) { return close(); }
  bool EndArray(std::size_t /*count*/) { return close(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  bool add(Json::Type type, std::string_view text = {}) {
    if (++values_ > most_values_)
      throw InputError("too many JSON values: the limit is {}", most_values_);
    if (depth_ == 0) {
      root_ = Json(type, text);
    } else {
      Json& added = open_[depth_ - 1]->children_.emplace_back(type, text);
      if (!name_.empty()) added.name_.swap(name_);
    }
    return true;
  }

  bool open(Json::Type type) {
    check_json_depth(depth_ + 1);
    add(type);
    open_[depth_] = depth_ == 0 ? &root_ : &open_[depth_ - 1]->children_.back();
    // A proof's fields and its path then need one allocation each.
    if (values_ <= 16) open_[depth_]->children_.reserve(type == Json::Type::array ? 32 : 8);
    ++depth_;
    return true;
  }

  bool close() {
    --depth_;
    return true;
  }

  Json root_{Json::Type::null, {}};
  /// The arrays and objects that have begun and not ended.
  std::array<Json*, kMaxJsonDepth> open_{};
  std::size_t depth_ = 0;
  std::string name_;
  std::size_t values_ = 0;
  std::size_t most_values_;
};

Json::Json(Type type, std::string_view text) : type_(type) {
  if (text.size() > short_text_.size()) {
    long_text_ = text;
  } else {
    short_size_ = static_cast<std::uint8_t>(text.copy(short_text_.data(), text.size()));
  }
}

Json Json::parse(std::string_view text) {
  JsonReader reader(text, {});
  Json value = reader.read();
  reader.finish();
  return value;
}

void Json::expect(Type type, std::string_view description) const {
  if (type_ != type) throw InputError("expected {}", description);
}

std::string_view Json::string() const {
  expect(Type::string, "a string");
  return held_text();
}

std::uint64_t Json::number() const {
  if (const auto number = parse_unsigned(held_text()); number && type_ == Type::number)
    return *number;
  throw InputError("expected a whole number from 0 to 2^64 - 1");
}

bool Json::boolean() const {
  expect(Type::boolean, "true or false");
  return held_text() == "true";
}

std::string_view Json::text() const {
  if (type_ != Type::boolean && type_ != Type::number)
    expect(Type::string, "a string, a number or a boolean");
  return held_text();
}

const std::vector<Json>& Json::elements() const {
  expect(Type::array, "an array");
  return children_;
}

std::span<const Json> Json::fields() const {
  return type_ == Type::object ? children_ : std::span<const Json>();
}

const Json* Json::find(std::string_view name) const {
  const Json* found = nullptr;
  for (const Json& field : fields()) {
    if (field.name_ != name) continue;
    if (found != nullptr) throw InputError("the field \"{}\" stands twice", name);
    found = &field;
  }
  return found != nullptr && found->type_ != Type::null ? found : nullptr;
}

bool Json::mentions(std::string_view name) const {
  return std::any_of(children_.begin(), children_.end(),
                     [&](const Json& field) { return field.name_ == name; });
}

JsonReader::JsonReader(std::string_view text, Limits limits, TextPlace start)
    : JsonReader(
          [text](MutableBytes into) mutable {
            const std::size_t count = std::min(text.size(), into.size());
            std::copy_n(bytes_of(text).begin(), count, into.begin());
            text.remove_prefix(count);
            return count;
          },
          limits, start) {}

bool JsonReader::fetch() {
  if (!source_) return false;
  // A value is parsed again after each fetch, so the part of a long one must double.
  const std::size_t held = end_ - next_;
  const std::size_t wanted =
      held < 8 * kKiB ? held + 1 : std::min(2 * held, limits_.bytes + 2 * kJsonMargin);
  if (next_ > 0) std::copy_n(&window_[next_], held, window_.begin());
  // A short text, such as a cell of a row, never needs a large window.
  window_.resize(
      std::max(window_.size(), wanted + std::min<std::size_t>(position_ + 256, 64 * kKiB)));
  next_ = 0;
  for (end_ = held; source_ && end_ < wanted;) {
    const std::size_t count = source_(
        {reinterpret_cast<std::uint8_t*>(&window_[end_]), window_.size() - kJsonMargin - end_});
    if (count == 0) source_ = nullptr;
    end_ += count;
  }
  std::fill_n(&window_[end_], kJsonMargin, '\0');
  return end_ > held;
}

void JsonReader::skip_bytes(std::size_t count) {
  const std::string_view text = rest().substr(0, count);
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) ++line_;
  next_ += text.size();
  position_ += text.size();
}

std::optional<char> JsonReader::peek() {
  for (; next_ < end_ || fetch(); ++next_, ++position_) {
    if (!is_space(bytes_of(rest()).front())) return window_[next_];
    if (window_[next_] == '\n') ++line_;
  }
  return std::nullopt;
}

void JsonReader::check_size(std::size_t size) const {
  if (size > limits_.bytes)
    throw InputError("too large for one value: the limit is {}", format_size(limits_.bytes));
}

void JsonReader::refuse_at(std::size_t offset) const {
  if (offset >= rest().size()) throw InputError("invalid JSON: it is cut short");
  throw InputError("invalid JSON at byte {}, near '{}'", position_ + offset + 1,
                   excerpt(rest().substr(offset)));
}

Json JsonReader::read() {
  if (!peek()) refuse_at(0);
  while (true) {
    JsonBuilder builder(limits_.values);
    rapidjson::StringStream text(&window_[next_]);
    const rapidjson::ParseResult result =
        rapidjson::Reader()
            .Parse<rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNumbersAsStringsFlag>(
                text, builder);
    const std::size_t size = result.IsError() ? result.Offset() : text.Tell();
    check_size(size);
    const bool may_go_on = result.IsError() || builder.result().type() == Json::Type::number;
    if (may_go_on && size + kJsonMargin >= rest().size() && fetch()) continue;
    if (result.IsError()) refuse_at(size);
    if (has_stray_control(rest().substr(0, size)))
      throw InputError("invalid JSON: a string has a control character");
    skip_bytes(size);
    return std::move(builder.result());
  }
}

// NOLINTNEXTLINE(misc-no-recursion): enter() limits the depth.
void JsonReader::skip() {
  const bool is_object = enter('{');
  if (!is_object && !enter('[')) return static_cast<void>(read());
  while (next()) {
    if (is_object) name();
    skip();
  }
}

void JsonReader::finish() {
  if (peek()) refuse_at(0);
}

void JsonReader::expect(char punctuation) {
  if (peek() != punctuation) refuse_at(0);
  skip_bytes(1);
}

bool JsonReader::enter(char bracket) {
  if (peek() != bracket) return false;
  check_json_depth(levels_.size() + 1);
  levels_.push_back({bracket == '[' ? ']' : '}', false});
  skip_bytes(1);
  return true;
}

bool JsonReader::next() {
  if (peek() == levels_.back().closing) {
    levels_.pop_back();
    skip_bytes(1);
    return false;
  }
  if (std::exchange(levels_.back().has_items, true)) expect(',');
  return true;
}

std::string JsonReader::name() {
  if (peek() != '"') refuse_at(0);
  std::string text(read().text());
  expect(':');
  return text;
}

bool JsonReader::starts_with(std::string_view text) {
  while (rest().size() < text.size() && text.starts_with(rest()) && fetch()) {
  }
  return rest().starts_with(text);
}

std::string_view JsonReader::look_ahead(std::size_t size) {
  while (rest().size() < size && fetch()) {
  }
  return rest().substr(0, size);
}

std::string_view JsonReader::read_line() {
  while (rest().find('\n') == std::string_view::npos && rest().size() <= limits_.bytes && fetch()) {
  }
  const std::string_view line = rest().substr(0, std::min(rest().find('\n'), rest().size()) + 1);
  check_size(line.size());
  skip_bytes(line.size());
  return line;
}

void refuse_rpc_error(const Json& error, std::string_view noun) {
  const Json* message = error.find("message");
  const Json& cause = message != nullptr ? *message : error;
  throw InputError("the server's reply is an error, not a {}{}", noun,
                   cause.type() == Json::Type::string ? ": " + excerpt(cause.string()) : "");
}

}  // namespace vkmr
