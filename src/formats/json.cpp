#include "formats/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace vkmr {

/// Takes the parser's events, so that the limits apply before memory is spent.
class Json::Builder final : public nlohmann::json::json_sax_t {
 public:
  /// With no `names`, it keeps every field.
  Builder(std::span<const std::string_view> names, std::size_t most_values)
      : names_(names), most_values_(most_values) {}

  Json result() && { return std::move(last()); }

  bool null() override { return add(Type::null); }
  bool boolean(bool value) override { return add(Type::boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Type::other, std::to_string(value));
  }
  bool number_float(number_float_t, const string_t& text) override {
    return add(Type::other, text);
  }
  bool binary(binary_t&) override { return add(Type::other); }

  bool number_unsigned(number_unsigned_t value) override {
    if (keep(Type::unsigned_number)) last().number_ = value;
    return true;
  }

  bool string(string_t& value) override {
    if (keep(Type::string)) last().string_ = value;
    return true;
  }

  bool key(string_t& name) override {
    name_ = name;
    is_unwanted_ = !names_.empty() && std::find(names_.begin(), names_.end(), name) == names_.end();
    return true;
  }

  bool start_object(std::size_t) override { return open(Type::object); }
  bool start_array(std::size_t) override { return open(Type::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception&) override {
    throw InputError("invalid JSON at byte {}, near '{}'", position, excerpt(token));
  }

 private:
  Json& last() { return open_.back().back(); }

  bool add(Type type, std::string_view text = {}) {
    if (keep(type)) last().string_ = text;
    return true;
  }

  /// Returns whether the value is wanted.
  bool keep(Type type) {
    if (std::exchange(is_unwanted_, false) || unwanted_depth_ > 0) return false;
    if (++values_ > most_values_)
      throw InputError("too many JSON values: the limit is {}", most_values_);
    Json& value = open_.back().emplace_back();
    value.type_ = type;
    value.name_ = std::exchange(name_, {});
    return true;
  }

  bool open(Type type) {
    if (open_.size() + unwanted_depth_ > kMaxJsonDepth) {
      throw InputError("JSON nested too deeply: the limit is {} levels", kMaxJsonDepth);
    }
    if (keep(type)) {
      open_.emplace_back();
    } else {
      ++unwanted_depth_;
    }
    return true;
  }

  bool close() {
    if (unwanted_depth_ > 0) {
      --unwanted_depth_;
      return true;
    }
    std::vector<Json> children = std::move(open_.back());
    open_.pop_back();
    last().children_ = std::move(children);
    return true;
  }

  /// The result, then the children so far of each array or object that has begun.
  std::vector<std::vector<Json>> open_ = std::vector<std::vector<Json>>(1);
  std::string name_;
  std::size_t values_ = 0;
  std::span<const std::string_view> names_;
  std::size_t most_values_;
  /// Of the next value, and how many arrays and objects are open within one.
  bool is_unwanted_ = false;
  std::size_t unwanted_depth_ = 0;
};

Json Json::parse(std::string_view text) { return parse_fields(text, {}, kMaxJsonValues); }

Json Json::parse_fields(std::string_view text, std::span<const std::string_view> names,
                        std::size_t most_values) {
  Builder builder(names, most_values);
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder).result();
}

void Json::expect(Type type, std::string_view description) const {
  if (type_ != type) throw InputError("expected {}", description);
}

std::string_view Json::string() const {
  expect(Type::string, "a string");
  return string_;
}

std::uint64_t Json::number() const {
  expect(Type::unsigned_number, "a whole number from 0 to 2^64 - 1");
  return number_;
}

bool Json::boolean() const {
  expect(Type::boolean, "true or false");
  return string_ == "true";
}

std::string Json::text() const {
  if (type_ == Type::unsigned_number) return std::to_string(number_);
  return type_ == Type::boolean || type_ == Type::other ? string_ : std::string(string());
}

const std::vector<Json>& Json::elements() const {
  expect(Type::array, "an array");
  return children_;
}

const std::vector<Json>& Json::fields() const {
  expect(Type::object, "an object");
  return children_;
}

const Json* Json::find(std::string_view name) const {
  if (type_ != Type::object) return nullptr;
  const Json* found = nullptr;
  for (const Json& field : children_) {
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

void refuse_rpc_error(const Json& error, std::string_view noun) {
  const Json* message = error.find("message");
  const Json& cause = message != nullptr ? *message : error;
  throw InputError("the server's reply is an error, not a {}{}", noun,
                   cause.type() == Json::Type::string ? ": " + excerpt(cause.string()) : "");
}

}  // namespace vkmr
