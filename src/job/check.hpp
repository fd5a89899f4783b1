#pragma once

#include <functional>
#include <string>

#include "job/data_run.hpp"

namespace vkmr {

struct CheckRequest {
  /// A file of the lines that vkmr has printed, or standard input.
  std::string list;
  /// For lines without a tag.
  GivenSpec spec;
  bool ignores_missing = false;
  /// Whether lines without a tag have the defaults of `vkmr sum`.
  bool are_sums = false;
  /// Whether more records may follow those of a line.
  bool checks_prefixes = false;
  /// If set, it hears of each tree before its verdict.
  std::function<void(const HashedData&)> on_tree;
};

enum class Verdict { ok, mismatch, unreadable };

struct CheckResult {
  /// Lines that got a verdict, and how many of those were bad.
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  std::uint64_t unreadable = 0;
  /// Lines that got none.
  std::uint64_t missing = 0;
  std::uint64_t bad_lines = 0;
  /// If so, a forgotten option may be the cause.
  bool has_untagged_mismatch = false;
  bool is_list_unreadable = false;

  /// A list passes only if it has some line, and every line passes.
  [[nodiscard]] Failure failure() const {
    if (is_list_unreadable || checked == 0 || bad_lines > 0 || unreadable > 0)
      return ErrorKind::bad_input;
    return mismatches > 0 ? Failure(ErrorKind::mismatch) : std::nullopt;
  }
};

/// Holds files to the lines of a list, and publishes the verdicts in order.
CheckResult check_list(const CheckRequest& request, const Context& context,
                       const std::function<void(const Dataset&, Verdict)>& publish);

}  // namespace vkmr
