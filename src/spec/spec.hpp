#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hash/digest.hpp"
#include "schemes/table.hpp"

namespace vkmr {

/// What a line holds. With `block` there are no lines, and the records are its transactions.
enum class Encoding { text, hex, base64, hash, txid, tx, wtx, block };

inline constexpr std::array<std::string_view, 8> kEncodingNames{"text", "hex", "base64", "hash",
                                                                "txid", "tx",  "wtx",    "block"};

constexpr std::string_view name_of(Encoding encoding) {
  return kEncodingNames[static_cast<std::size_t>(encoding)];
}

constexpr bool holds_leaves(Encoding encoding) {
  return encoding == Encoding::hash || encoding == Encoding::txid;
}

constexpr bool holds_transactions(Encoding encoding) {
  return encoding == Encoding::tx || encoding == Encoding::wtx || encoding == Encoding::block;
}

/// Whether the lines stand for the transactions of a Bitcoin block.
constexpr bool describes_block(Encoding encoding) {
  return encoding == Encoding::txid || holds_transactions(encoding);
}

/// The order in which users read and write the hashes of such a tree.
constexpr ByteOrder byte_order(Encoding encoding) {
  return describes_block(encoding) ? ByteOrder::display : ByteOrder::digest;
}

/// How bytes are cut into lines.
struct Framing {
  std::uint8_t separator = '\n';
  /// Whether a CR before the separator belongs to the line end.
  bool drops_cr = true;
  bool keeps_empty = false;
  /// Whether a NUL byte is an error. The decoders of other encodings refuse it themselves.
  bool refuses_nul = true;
};

/// What the records of a folder make of a symbolic link.
enum class Links { follow, record, skip };

/// Everything that decides a root, apart from the data. Each member has a row in spec/options.cpp.
struct Spec {
  const Scheme* scheme = &default_scheme();
  Encoding encoding = Encoding::text;
  bool exact = false;
  bool nul_separated = false;
  std::uint64_t header_lines = 0;
  /// If set, the input has no lines. In a folder, each file then has the root of its chunks.
  std::optional<std::uint64_t> chunk_size;
  /// In lower-case hex.
  std::string salt;
  /// If not empty, lines are CSV rows with these columns, as RowTypes::text() writes them.
  std::string types;
  /// The names or numbers of the sheet's columns that have those types. If empty, it has no others.
  std::vector<std::string> columns;
  /// If set, the last integer column has amounts with up to this many decimal places.
  std::optional<unsigned> decimals;
  /// If this is not set, the scheme decides.
  std::optional<RowEncoding> chosen_row_encoding;
  /// Whether a row has a cell for each `index`. No option sets it, only for_given_rows().
  bool rows_state_indexes = false;
  /// What separates the cells of a row. If it is not set, the first row decides.
  std::optional<char> delimiter;
  /// Whether the leaves are sorted. If it is not set, the scheme decides.
  std::optional<bool> sorts_leaves;

  // Only read_dataset() obeys these four.
  bool decompresses = false;
  bool lists_folders = false;
  Links links = Links::follow;
  /// Patterns for what a folder leaves out, as the lines of .gitignore.
  std::vector<std::string> excluded;

  bool operator==(const Spec&) const = default;

  /// The same options for a file that is no folder.
  [[nodiscard]] Spec for_one_file() const {
    Spec spec = *this;
    spec.lists_folders = false;
    spec.links = Links::follow;
    spec.excluded.clear();
    return spec;
  }

  /// The options for records that a user gives apart from their sheet, to prove or verify them.
  [[nodiscard]] Spec for_given_rows() const {
    Spec spec = *this;
    spec.header_lines = 0;
    spec.columns.clear();
    spec.rows_state_indexes = true;
    return spec;
  }

  [[nodiscard]] RowEncoding row_encoding() const {
    return chosen_row_encoding.value_or(scheme->row_encoding);
  }
  [[nodiscard]] bool sorts() const { return sorts_leaves.value_or(scheme->sorts_leaves); }
  /// Whether the tree cannot be begun until all its leaves are known.
  [[nodiscard]] bool holds_all_leaves() const { return scheme->shape == Shape::array || sorts(); }

  [[nodiscard]] bool has_text_lines() const { return !nul_separated && !chunk_size; }
  /// Whether byte order marks, CRs before line ends, and blank lines are dropped.
  [[nodiscard]] bool forgiving() const { return has_text_lines() && !exact; }

  [[nodiscard]] Framing framing() const {
    return {static_cast<std::uint8_t>(nul_separated ? '\0' : '\n'), forgiving(), exact,
            forgiving() && encoding == Encoding::text};
  }
};

}  // namespace vkmr
