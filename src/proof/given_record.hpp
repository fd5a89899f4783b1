#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "input/rows/wide_integer.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// A leaf, and what is known about the record that it came from.
struct KnownLeaf {
  Digest hash{};
  /// Without a record, the hash may as well be that of an inner node.
  bool has_record = false;
  /// Whether the record has 64 bytes, in a scheme that hashes two children as it hashes a record.
  bool has_size_of_node = false;
  /// Whether the record's two halves, taken as children, also give this hash. Where pairs are
  /// sorted, they do so only if the lower half comes first.
  bool may_be_node = false;
  /// Only for a row in a file of claims: the words of its Row.
  std::vector<AbiWord> words;
};

KnownLeaf leaf_of_record(Bytes record, const Scheme& scheme);

/// The leaf of a record that a user has given. A line is decoded or read as a row, as `spec` says.
/// Anything else is taken byte for byte. Throws InputError.
KnownLeaf leaf_of_given(std::string_view text, bool is_line, const Spec& spec);

/// How a record that someone has typed or saved tends to differ from the one in the tree.
enum class RecordEnd { extra_cr, extra_line_end, missing_cr, missing_lf };

/// Throws the error, and adds that the tree has the record with another end.
[[noreturn]] void throw_near_record(const Error& error, RecordEnd difference);

struct NearRecord {
  RecordEnd difference;
  std::string bytes;
};

/// What may have been meant. Nothing for a record too long to hash several times over.
std::vector<NearRecord> near_records(std::string_view record);

/// The bytes that a line in that encoding stands for, as RecordSource takes them.
std::vector<std::uint8_t> decoded_line(std::string_view line, Encoding encoding);

}  // namespace vkmr
