#pragma once

#include <functional>
#include <optional>
#include <string>

#include "job/data_run.hpp"
#include "job/signatures.hpp"

namespace vkmr {

/// What a result will say beside its root, which decides whether it is safe to publish.
enum class RootForm {
  /// The input's name at most.
  line,
  /// The name, the spec and the number of records.
  tagged_line,
  /// The number of records, among other facts.
  report,
};

struct RootRequest {
  DataRequest data;
  RootForm form = RootForm::line;
  /// A file or URL with the checkpoint that each input must have.
  std::optional<std::string> checkpoint;
  LogPolicy signatures;
  /// Whether more records may follow those of the checkpoint or the expected tagged line.
  bool checks_prefix = false;
  std::optional<Signing> signing;
};

struct RootResult {
  HashedData data;
  /// Whether a line for it has the name of its input.
  bool is_named = false;
  /// The options by which this input was read. A resumed state may have had another header.
  Spec spec;
  /// Only with RootRequest::signing. It takes the place of the root.
  std::optional<std::string> checkpoint;
};

/// Finds the root of each input, and gives the results to `publish` in order. If that throws, the
/// run's outputs are not saved and no further input is read.
Failure find_roots(RootRequest request, const Context& context,
                   const std::function<void(const RootResult&)>& publish);

}  // namespace vkmr
