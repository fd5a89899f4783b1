#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "proof/claim.hpp"

namespace vkmr {

/// Recognises and parses the proofs in a stream that arrives in pieces, holding one at a time.
/// Throws InputError for what it cannot parse. Its errors and the sink's name the line on which
/// the proof begins.
class ProofReader {
 public:
  explicit ProofReader(ClaimSink sink) : sink_(std::move(sink)) {}

  void feed(std::string_view text);
  void finish();

  /// Where the proof that the sink has been given begins.
  [[nodiscard]] std::uint64_t line() const { return line_; }

 private:
  enum class Kind { none, json, lines };

  /// Finds where a JSON object, array or string ends, without judging what is in it.
  class JsonEnd {
   public:
    /// The offset of the value's last byte in `text`, which continues the last call's, or npos.
    std::size_t find(std::string_view text);

   private:
    std::size_t depth_ = 0;
    bool in_string_ = false;
    bool escaped_ = false;
  };

  /// Each of these two takes the start of `text`, and returns how many bytes that was.
  std::size_t find_proof(std::string_view text);
  std::size_t gather(std::string_view text);
  void end_tlog_line();
  /// Parses the first `count` bytes of pending_, and drops them.
  void take(std::size_t count);

  ClaimSink sink_;
  Kind kind_ = Kind::none;
  /// The proof so far, which begins on line `line_`.
  std::string pending_;
  std::uint64_t line_ = 1;
  /// Where the unfinished line of a tlog proof begins in pending_.
  std::size_t line_start_ = 0;
  /// How much of a byte order mark has passed.
  std::size_t mark_bytes_ = 0;
  JsonEnd json_end_;
};

}  // namespace vkmr
