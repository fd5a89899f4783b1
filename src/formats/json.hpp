#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace vkmr {

/// A Sigstore bundle nests 7 deep and has about a hundred values.
inline constexpr std::size_t kMaxJsonDepth = 32;
inline constexpr std::size_t kMaxJsonValues = 65536;

/// A JSON value. Asking it for another type than it has throws InputError.
class Json {
 public:
  enum class Type { null, object, array, string, unsigned_number, boolean, other };

  /// Throws InputError for anything but one value within the limits above.
  static Json parse(std::string_view text);

  /// For a large text, of which it keeps only the fields with these names, and up to `most_values`.
  static Json parse_fields(std::string_view text, std::span<const std::string_view> names,
                           std::size_t most_values);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::uint64_t number() const;
  [[nodiscard]] bool boolean() const;
  /// Of a string, a boolean or a number of any size.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] const std::vector<Json>& elements() const;
  /// The values of an object's fields.
  [[nodiscard]] const std::vector<Json>& fields() const;

  /// Null unless this is an object that has the field, with a value other than null. Throws if it
  /// has the field twice, since another reader might then take the other value.
  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  /// Even as null.
  [[nodiscard]] bool mentions(std::string_view name) const;

  /// What `convert` makes of a field that must be there. Errors name the field.
  template <class Convert>
  auto read(std::string_view name, const Convert& convert) const {
    const Json* value = find(name);
    if (value == nullptr) throw InputError("the field \"{}\" is missing", name);
    return at_place(name, [&] { return std::invoke(convert, *value); });
  }

 private:
  class Builder;

  void expect(Type type, std::string_view description) const;

  Type type_ = Type::null;
  /// The value's name in its object.
  std::string name_;
  std::string string_;
  std::uint64_t number_ = 0;
  std::vector<Json> children_;
};

/// Throws InputError for the `error` of a JSON-RPC reply that should have held a `noun`.
[[noreturn]] void refuse_rpc_error(const Json& error, std::string_view noun);

/// A converter for Json::read that applies `convert` to each element of an array.
template <class Convert>
auto each(Convert convert) {
  return [convert](const Json& array) {
    std::vector<decltype(convert(array))> values;
    values.reserve(array.elements().size());
    for (const Json& element : array.elements()) values.push_back(convert(element));
    return values;
  };
}

}  // namespace vkmr
