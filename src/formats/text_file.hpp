#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hash/digest.hpp"

// Reading small text files, such as states, checkpoints and keys, and the fields in them.

namespace vkmr {

/// The text without a byte order mark at its start.
std::string_view without_mark(std::string_view text);

/// The file's text in UTF-8. Stops soon after `limit`, which leaves it to the parser to refuse it.
std::string read_up_to(const std::string& path, std::size_t limit);

/// Throws InputError if the text, which should be a `noun`, has more than `limit` bytes.
void check_size(std::string_view text, std::size_t limit, std::string_view noun);

/// Throws InputError unless the version `found` of a stored `noun` is from 1 to `known`.
void check_version(std::string_view noun, std::uint64_t found, std::uint64_t known);

/// The word by which proofs and states give their byte order.
std::string_view order_name(ByteOrder order);
/// Throws InputError for an unknown name.
ByteOrder order_named(std::string_view name);

/// Takes a text apart into lines however it was saved: LF or CRLF, with or without a BOM, with
/// blank lines before and after it.
class Lines {
 public:
  explicit Lines(std::string_view text);

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// Takes the next line, without its line end. It is empty once there are no more.
  std::string_view next();
  /// Takes the next line only if it is `key`, a space and a value.
  std::optional<std::string_view> value_of(std::string_view key);

  // The same for a line that must come next. These throw InputError.
  std::string_view field(std::string_view key);
  std::uint64_t number_field(std::string_view key);
  bool flag_field(std::string_view key);

 private:
  std::string_view rest_;
};

}  // namespace vkmr
