#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

/// What is wrong with one cell. The rows after it can still be read.
class CellError : public InputError {
 public:
  /// `column` counts from 0.
  CellError(std::size_t column, std::string cause)
      : InputError("column {}: {}", column + 1, cause), column_(column), flaw_(std::move(cause)) {}

  [[nodiscard]] std::size_t column() const { return column_; }
  /// The message without the column.
  [[nodiscard]] const std::string& flaw() const { return flaw_; }

 private:
  std::size_t column_;
  std::string flaw_;
};

/// Gathers the errors of a sheet, so that it can be mended in one pass.
class BadRows {
 public:
  /// The lines must come in order.
  void add(std::uint64_t line, const InputError& error) {
    constexpr std::uint64_t kMostListed = 20;
    if (std::exchange(last_line_, line) != line) ++count_;
    if (count_ > kMostListed) return;
    listed_ = count_;
    const bool has_column = dynamic_cast<const CellError*>(&error) != nullptr;
    messages_.push_back(formatted("line {}{} {}", line, has_column ? "," : ":", error.what()));
    if (!error.hint().empty() && std::count(hints_.begin(), hints_.end(), error.hint()) == 0)
      hints_.push_back(error.hint());
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Whether it is time to stop, since the input may be endless.
  [[nodiscard]] bool is_full() const { return count_ >= 100'000; }

  void throw_if_any() const {
    if (empty()) return;
    const std::string list =
        messages_.size() == 1
            ? messages_.front()
            : formatted(
                  "\n  {}\n{}{} in all{}", joined(messages_, "\n  "), is_full() ? "at least " : "",
                  counted(count_, "bad row"),
                  count_ > listed_ ? formatted(", of which these are the first {}", listed_) : "");
    throw with_hint(InputError("{}{}", messages_.size() > 1 ? "it cannot be hashed:" : "", list),
                    joined(hints_, "; "));
  }

 private:
  std::uint64_t count_ = 0;
  std::uint64_t listed_ = 0;
  std::uint64_t last_line_ = 0;
  std::vector<std::string> messages_;
  std::vector<std::string> hints_;
};

}  // namespace vkmr
