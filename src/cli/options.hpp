#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/rows/wide_integer.hpp"
#include "job/select_engine.hpp"
#include "spec/given_spec.hpp"
#include "spec/spec.hpp"

namespace vkmr::cli {

enum class ProofFormat { json, electrum, txoutproof, tlog, openzeppelin, claims, multiproof };

/// The command line. Each command takes some of these.
struct Options {
  /// Empty if none was named.
  std::vector<std::string> files;

  /// Null unless the user chose one, since a state or a proof may bring its own.
  const Scheme* scheme = nullptr;
  Spec spec;
  /// The options behind those two, since a saved tree brings its own.
  GivenSpec given;
  bool concat = false;
  EngineChoice engine;

  /// As typed: its byte order depends on the tree.
  std::optional<std::string> expect;
  bool json = false;
  bool stats = false;
  bool quiet = false;
  bool tag = false;

  bool check = false;
  bool ignore_missing = false;
  bool status = false;

  std::optional<std::string> save_state;
  std::optional<std::string> save_tree;
  std::optional<std::string> diff;
  std::optional<std::string> resume;
  bool skip_saved = false;
  std::optional<std::uint64_t> first_index;

  std::optional<std::string> checkpoint;
  /// Each is keys, or the name of a file that has them.
  std::vector<std::string> keys;
  std::vector<std::string> witnesses;
  std::optional<std::uint64_t> quorum;

  // prove
  std::optional<std::string> tree;
  std::vector<std::uint64_t> indexes;
  std::optional<std::string> indexes_from;
  std::optional<std::string> records_from;
  std::optional<std::string> path;
  std::optional<AbiWord> address;
  bool all = false;
  ProofFormat proof_format = ProofFormat::json;
  std::optional<std::uint64_t> block_height;

  // prove and verify
  std::optional<std::string> record;
  std::optional<std::string> record_file;
  std::optional<std::string> block_header;
  std::optional<std::uint64_t> size;
  std::optional<std::uint64_t> old_size;

  // bench
  bool markdown = false;

  // verify
  std::optional<std::string> root;
  std::optional<std::string> old_root;
  std::optional<std::string> old_checkpoint;
  std::optional<std::string> log;
  std::optional<std::string> leaf;
};

}  // namespace vkmr::cli
