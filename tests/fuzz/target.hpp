#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace vkmr::fuzz {

using Texts = std::vector<std::string>;

struct Target {
  std::string_view name;
  /// Any exception that leaves it is a finding.
  void (*run)(std::string_view input);
  Texts (*seeds)();
};

std::vector<Target> record_targets();
std::vector<Target> format_targets();
std::vector<Target> log_targets();
std::vector<Target> row_targets();
std::vector<Target> engine_targets();

inline void require(bool holds, const std::string& finding) {
  if (!holds) throw std::logic_error(finding);
}

/// What `parse` returns, or nothing if it refuses with a message for the user.
template <class Parse>
auto unless_refused(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    // Only a list of bad rows has several lines.
    const std::string_view message = error.what();
    const bool lists_rows = message.find("it cannot be hashed:\n  line ") != std::string_view::npos;
    require(message.find_first_of(lists_rows ? "\r\x1b" : "\n\r\x1b") == std::string_view::npos,
            formatted("a control character in the message: {}", error.what()));
    return std::nullopt;
  }
}

/// Hands out the text in pieces whose size depends on its own.
template <class Feed>
void in_pieces(std::string_view text, const Feed& feed) {
  const std::size_t size = 1 + text.size() % 71;
  for (std::size_t at = 0; at < text.size(); at += size) feed(text.substr(at, size));
}

}  // namespace vkmr::fuzz
