#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace vkmr {

/// A Sigstore bundle nests 7 deep and has about a hundred values.
inline constexpr std::size_t kMaxJsonDepth = 32;
inline constexpr std::size_t kMaxJsonValues = 65536;

/// A JSON value. Asking it for another type than it has throws InputError.
class Json {
 public:
  enum class Type { null, object, array, string, number, boolean };

  /// A value without children. A number or a boolean has its spelling as its text.
  Json(Type type, std::string_view text);

  /// Throws InputError for anything but one value within the limits above.
  static Json parse(std::string_view text);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::uint64_t number() const;
  [[nodiscard]] bool boolean() const;
  /// The text of a string, a boolean or a number of any size.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] const std::vector<Json>& elements() const;
  /// The values of an object's fields. Other types have none.
  [[nodiscard]] std::span<const Json> fields() const;

  /// Null unless this is an object that has the field, with a value other than null. Throws if it
  /// has the field twice, since another reader might then take the other value.
  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// Whether it has the field, even as null.
  [[nodiscard]] bool mentions(std::string_view name) const;

  /// What `convert` makes of a field that must be there. Errors name the field.
  template <class Convert>
  auto read(std::string_view name, const Convert& convert) const {
    const Json* value = find(name);
    if (value == nullptr) throw InputError("the field \"{}\" is missing", name);
    return at_place(name, [&] { return std::invoke(convert, *value); });
  }

 private:
  friend class JsonBuilder;

  void expect(Type type, std::string_view description) const;

  [[nodiscard]] std::string_view held_text() const {
    return long_text_.empty() ? std::string_view(short_text_.data(), short_size_) : long_text_;
  }

  Type type_;
  std::uint8_t short_size_ = 0;
  /// A hash in hex fits in here. Allocating each took a quarter of the time of checking a proof.
  std::array<char, 67> short_text_;
  std::string long_text_;
  /// The value's name in its object.
  std::string name_;
  std::vector<Json> children_;
};

/// A converter for Json::read that applies `convert` to each element of an array.
template <class Convert>
auto each(Convert convert) {
  return [convert](const Json& array) {
    std::vector<std::decay_t<std::invoke_result_t<Convert, const Json&>>> values;
    values.reserve(array.elements().size());
    for (const Json& element : array.elements()) values.push_back(std::invoke(convert, element));
    return values;
  };
}

/// Where a part of a text begins.
struct TextPlace {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
};

/// Reads JSON of any length, one value at a time. The caller enters the arrays and objects that are
/// too large to hold, and reads what is in them. All errors are InputError.
class JsonReader {
 public:
  /// Fills the start of its argument, and returns how many bytes that was. 0 means the end.
  using Source = std::function<std::size_t(MutableBytes)>;

  /// These apply to each value that is held whole, and to each name.
  struct Limits {
    std::size_t bytes = 8 * kMiB;
    std::size_t values = kMaxJsonValues;
  };

  JsonReader(Source source, Limits limits, TextPlace start = {})
      : source_(std::move(source)), limits_(limits), position_(start.offset), line_(start.line) {}
  /// The text must outlive this.
  JsonReader(std::string_view text, Limits limits, TextPlace start = {});

  /// Passes over white space, and shows the next byte. Nothing at the end.
  std::optional<char> peek();
  Json read();
  /// Passes over a value without holding it.
  void skip();
  /// Throws unless only white space is left.
  void finish();

  /// Enters an array or an object if one comes next. `bracket` is '[' or '{'.
  bool enter(char bracket);
  /// Whether what was entered last has another element or field. If not, it is left.
  bool next();
  /// The name of that field. Its value comes next.
  std::string name();

  // For streams that mix JSON and other text.
  /// Whether these bytes come next, white space included.
  bool starts_with(std::string_view text);
  /// At least `size` of the next bytes, unless the text ends first. They are not passed over.
  std::string_view look_ahead(std::size_t size);
  void skip_bytes(std::size_t count);
  /// Reads a line with any LF. It is empty at the end, and valid until the next call.
  std::string_view read_line();
  /// The number of the current line, counted from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }

 private:
  struct Level {
    char closing;
    bool has_items;
  };

  [[nodiscard]] std::string_view rest() const { return {&window_[next_], end_ - next_}; }
  /// Makes rest() longer, unless the source has ended.
  bool fetch();
  void expect(char punctuation);
  void check_size(std::size_t size) const;
  [[noreturn]] void refuse_at(std::size_t offset) const;

  Source source_;
  Limits limits_;
  /// Has NULs after `end_`, where the parser stops.
  std::string window_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::uint64_t position_;
  std::uint64_t line_;
  std::vector<Level> levels_;
};

/// Throws InputError for the `error` of a JSON-RPC reply that should have held a `noun`.
[[noreturn]] void refuse_rpc_error(const Json& error, std::string_view noun);

}  // namespace vkmr
