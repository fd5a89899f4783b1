#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/block_printer.hpp"
#include "base/json.hpp"
#include "formats/checkpoint.hpp"
#include "formats/row_values.hpp"
#include "input/bytes/byte_source.hpp"
#include "input/rows/row_totals.hpp"
#include "proof/claim.hpp"
#include "proof/held_tree.hpp"
#include "spec/spec.hpp"
#include "tree/compact_range.hpp"

// The table of proof formats. A new format is a file that defines its row, a declaration here, and
// a place in all_proof_formats().

namespace vkmr {

/// The most bytes of one proof, in any format. A txoutproof of every transaction that a Bitcoin
/// block can hold has 1.1 MB.
inline constexpr std::size_t kMaxProofSize = 8 * kMiB;

/// Turns the inclusion proofs of one tree into text, which it appends to `out`.
class ProofWriter {
 public:
  virtual ~ProofWriter() = default;
  /// Call this before the first proof. It throws if the format cannot describe the tree, and
  /// returns false if the writer needs no proofs, since it writes the whole tree.
  virtual bool begin(const CompactRange& /*tree*/) { return true; }
  virtual void write(const InclusionProof& proof, std::string& out) = 0;
  /// A second writer for another thread. Null if all proofs must go through this one.
  [[nodiscard]] virtual std::unique_ptr<ProofWriter> copy() const { return nullptr; }
  /// Call this after the last proof.
  virtual void finish(BlockPrinter& /*out*/) {}
};

/// What a writer may know about the tree, beyond its proofs.
struct ProofContext {
  Spec spec;
  ByteOrder order = ByteOrder::digest;
  /// Null unless the tree has typed rows. It must outlive the writer, and may be filled later.
  const RowValues* values = nullptr;
  std::optional<std::uint64_t> block_height;
  std::optional<BlockHeader> block_header;
  std::optional<Checkpoint> checkpoint;
  /// Only finish() calls it, so the tree can be built after the writer is made.
  std::function<const HeldTree&()> held_tree;
  /// As `values`, but null unless all rows are proved.
  const RowTotals* totals = nullptr;

  /// A row of the held tree as JSON: its cells, or its leaf if the rows have no types.
  [[nodiscard]] std::string value_of_row(std::uint64_t row) const;
};

struct ProofFormat {
  /// How the user chooses the records to prove.
  enum class Choice { required, all_by_default, always_all };

  std::string_view name;
  /// The only scheme in which it can be written. Null if there are several, or if it is only read.
  const Scheme* scheme = nullptr;

  bool takes_block_height = false;
  bool needs_block_header = false;
  bool needs_checkpoint = false;
  /// It needs typed rows that have an address. The caller must refuse a repeated address.
  bool needs_addresses = false;
  bool needs_held_tree = false;
  /// It cannot describe a tree with two equal siblings, so the range must know whether it has any.
  bool needs_distinct_siblings = false;
  /// It lists a record only once, so proofs must come by ascending index, without repeats.
  bool lists_records_once = false;
  Choice choice = Choice::required;

  /// Whether a value is meant to be in this format. Text that is not JSON comes as a string. Null
  /// if the format is only written.
  bool (*detect)(const Json&) = nullptr;
  /// Throws InputError.
  void (*read)(const Json&, const ClaimSink&) = nullptr;
  /// Set if a value may be too large to hold. It is shown the start of each object and the name of
  /// its first field, and either reads all of the object, or returns false.
  bool (*read_large)(std::string_view start, std::string_view name, JsonReader&,
                     const ClaimSink&) = nullptr;
  /// If set, a proof is several lines of text, and its first line begins with this.
  std::string_view mark;

  /// Null if the format is only read. Call it through make_proof_writer().
  std::unique_ptr<ProofWriter> (*writer)(const ProofContext&) = nullptr;
  /// Null if the format has no consistency proofs to write.
  std::string (*write_consistency)(const ConsistencyProof&, ByteOrder) = nullptr;
};

// Messages for users who have given something that resembles a txoutproof.
inline constexpr std::string_view kBlockIsNoProof =
    "this is a whole block, not a proof; `vkmr prove` makes proofs from it";
inline constexpr std::string_view kUnreadBitcoinProofs =
    "vkmr does not read BUMP, BEEF, TSC or AuxPoW; get the proof from an Electrum server, or make "
    "it from the block's txids with `vkmr prove`";

// Each is defined beside its reader and writer.
const ProofFormat& json_format();
const ProofFormat& electrum_format();
const ProofFormat& txoutproof_format();
const ProofFormat& tlog_format();
const ProofFormat& dump_format();
const ProofFormat& claims_format();
const ProofFormat& multiproof_format();
const ProofFormat& bare_path_format();
const ProofFormat& ct_format();
const ProofFormat& cometbft_format();
const ProofFormat& sigstore_format();

/// In the order in which a reader tries them. The default for writing comes first.
std::span<const ProofFormat* const> all_proof_formats();

/// Throws InputError if the context lacks what the format needs, or has a block's height or header
/// that the format would drop.
std::unique_ptr<ProofWriter> make_proof_writer(const ProofFormat& format,
                                               const ProofContext& context);

/// For ProofFormat::writer.
template <class Writer>
std::unique_ptr<ProofWriter> new_writer(const ProofContext& context) {
  return std::make_unique<Writer>(context);
}

/// Takes a proof, and the line on which it begins.
using ProofSink = std::function<void(Claim, std::uint64_t line)>;

/// Recognises and parses the proofs in a stream, holding one at a time. Throws InputError for what
/// it cannot parse. All errors, even those of `take`, name the line.
void read_proofs(ByteSource& source, const ProofSink& take, TextPlace start = {});
/// The same for a part of a stream, which is in memory.
void read_proofs(std::string_view text, const ProofSink& take, TextPlace start);

/// Returns a size at which `text` can be cut between two proofs without parsing it, or 0.
std::size_t whole_proofs_in(std::string_view text);

}  // namespace vkmr
