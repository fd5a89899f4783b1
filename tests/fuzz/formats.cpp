// The parsers of proofs, checkpoints and states.

#include <algorithm>

#include "base/base64.hpp"
#include "formats/check_list.hpp"
#include "formats/manifest.hpp"
#include "formats/proof_formats.hpp"
#include "formats/saved_tree.hpp"
#include "formats/state.hpp"
#include "formats/tree_file.hpp"
#include "fuzz/target.hpp"
#include "hash/sha256/hasher.hpp"
#include "hash/sha256/stream.hpp"
#include "proof/capture.hpp"
#include "proof/verifier.hpp"
#include "support/oracle.hpp"
#include "support/pieces.hpp"
#include "support/proofs.hpp"

namespace vkmr::fuzz {
namespace {

using test::kSchemeIds;
using test::SchemeId;

constexpr std::uint64_t kTreeSize = 11;
constexpr std::uint64_t kOldSize = 6;
constexpr std::uint64_t kProvedIndex = 9;

/// The leaves from `begin` on of the one tree that all seeds speak of. Leaf i has the record i.
CompactRange known_tree(SchemeId id, std::uint64_t begin, std::uint64_t end,
                        LevelSink* sink = nullptr) {
  CompactRange tree(scheme_of(id), begin);
  while (tree.end() < end) {
    tree.append(0, tree.scheme().leaf(bytes_of(std::to_string(tree.end()))), sink);
  }
  return tree;
}

InclusionProof known_proof(SchemeId id) {
  PathCapture capture(known_tree(id, 0, 0), std::vector{kProvedIndex});
  InclusionProof found;
  test::for_each_proof(capture, known_tree(id, 0, kTreeSize, &capture),
                       [&](const auto& proof) { found = proof; });
  return found;
}

std::string known_checkpoint() {
  return formatted("example.com/log\n{}\n{}\nextension\n\n\xe2\x80\x94 example.com/log c2ln\n",
                   kTreeSize, to_base64(known_proof(SchemeId::rfc6962).root));
}

/// For a text whose only special character is LF.
std::string quote_json(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) quoted += character == '\n' ? "\\n" : std::string(1, character);
  return quoted + '"';
}

Texts served_seeds(const InclusionProof& proof) {
  Texts steps;
  for (const Digest& step : proof.path) steps.push_back(quote_json(to_base64(step)));
  const std::string inclusion =
      formatted(R"({{"logIndex":"{}","treeSize":{},"rootHash":"{}","hashes":[{}],)"
                R"("checkpoint":{{"envelope":{}}}}})",
                proof.index, proof.size, format_digest(proof.root), joined(steps, ","),
                quote_json(known_checkpoint()));
  const std::string body = to_base64(bytes_of(std::to_string(proof.index)));
  return {formatted(R"({{"leaf_index":{},"audit_path":[{}]}})", proof.index, joined(steps, ",")),
          formatted(R"({{"proof":{{"total":"{}","index":"{}","leaf_hash":"{}","aunts":[{}]}}}})",
                    proof.size, proof.index, to_base64(proof.leaf), joined(steps, ",")),
          formatted(R"({{"verificationMaterial":{{"tlogEntries":[)"
                    R"({{"canonicalizedBody":"{}","inclusionProof":{}}}]}}}})",
                    body, inclusion),
          formatted(R"({{"id":{{"body":"{}","verification":{{"inclusionProof":{}}}}}}})", body,
                    inclusion)};
}

Texts proof_seeds() {
  const InclusionProof bitcoin = known_proof(SchemeId::bitcoin);
  const InclusionProof log = known_proof(SchemeId::rfc6962);
  constexpr std::size_t kRootInHeader = 36;
  BlockHeader header{};
  std::copy(bitcoin.root.begin(), bitcoin.root.end(), &header[kRootInHeader]);
  const auto growth = capture_for_consistency(known_tree(SchemeId::rfc6962, 0, 0), kOldSize);
  const CompactRange grown = known_tree(SchemeId::rfc6962, 0, kTreeSize, &*growth);
  const std::string tlog =
      test::written(tlog_format(), {log}, {.checkpoint = parse_checkpoint(known_checkpoint())});

  Texts seeds = served_seeds(log);
  Texts steps;
  const ConsistencyProof consistency = prove_consistency(grown, growth->nodes(), kOldSize);
  for (const Digest& step : consistency.path) steps.push_back(quote_json(to_base64(step)));
  seeds.push_back(formatted(R"({{"consistency":[{}]}})", joined(steps, ",")));
  seeds.insert(seeds.end(),
               {test::written(json_format(), {bitcoin}, {.order = ByteOrder::display}),
                test::written(json_format(), {log}),
                R"({"error":null,"result":)" +
                    test::written(electrum_format(), {bitcoin}, {.block_height = 1}) + "}",
                test::written(txoutproof_format(), {bitcoin}, {.block_header = header}),
                tlog + tlog, json_format().write_consistency(consistency, ByteOrder::digest)});
  return seeds;
}

/// Whether a verifier that knows all about the tree accepts the claim, which must then be true.
bool judge(const Claim& claim) {
  static const InclusionProof bitcoin = known_proof(SchemeId::bitcoin);
  static const InclusionProof log = known_proof(SchemeId::rfc6962);
  static const Digest old_root = known_tree(SchemeId::rfc6962, 0, kOldSize).root();
  // Such a tree does not fix a leaf's place, and the known ones are of other schemes.
  if (std::holds_alternative<SortedPairProof>(claim.proof)) {
    const Trusted sorted{
        .root = log.root, .spec = {.scheme = &keccak_scheme(), .types = "uint8"}, .leaf = log.leaf};
    require(!unless_refused([&] { return Verifier(sorted).check(claim), true; }),
            "a false inclusion");
    return false;
  }
  const Scheme* scheme = std::visit([](const auto& proof) { return proof.scheme; }, claim.proof);
  const InclusionProof& truth = scheme == bitcoin.scheme ? bitcoin : log;
  const auto accepts = [&](const Trusted& trusted) {
    return unless_refused([&] { return Verifier(trusted).check(claim), true; }).has_value();
  };

  Trusted trusted{.root = in_order(truth.root, claim.order),
                  .spec = {truth.scheme},
                  .old_root = in_order(old_root, claim.order),
                  .leaf = in_order(truth.leaf, claim.order)};
  const bool accepted_without_size = accepts(trusted);
  trusted.size = kTreeSize;
  // These state no sizes.
  const auto* const inclusion = std::get_if<InclusionClaim>(&claim.proof);
  const bool is_bare_path = std::holds_alternative<ConsistencyPath>(claim.proof);
  const bool needs_size =
      is_bare_path || (inclusion != nullptr && !inclusion->size && scheme == log.scheme);
  if (is_bare_path) trusted.old_size = kOldSize;
  if (!accepts(trusted)) return false;
  require(accepted_without_size || needs_size, "knowing less refuses a good proof");
  if (inclusion != nullptr) {
    require(inclusion->index == truth.index && inclusion->path == truth.path, "a false inclusion");
  } else if (const auto* consistency = std::get_if<ConsistencyProof>(&claim.proof)) {
    require(consistency->old_size == kOldSize, "a false consistency");
  } else if (!is_bare_path) {
    require(std::get<PartialTree>(claim.proof).size == kTreeSize, "a false partial tree");
  }
  return true;
}

void fuzz_proof(std::string_view text) {
  const auto verdicts = [&](bool whole) {
    return unless_refused([&] {
      std::vector<bool> found;
      test::Pieces source(std::string(text), whole ? SIZE_MAX : 1 + text.size() % 71);
      read_proofs(source, [&](const Claim& claim, auto) { found.push_back(judge(claim)); });
      return found;
    });
  };
  require(verdicts(true) == verdicts(false), "pieces are read differently");
}

/// The seeds, once each has been accepted: a refused one would lead the fuzzer nowhere.
Texts checked_proof_seeds() {
  Texts seeds = proof_seeds();
  for (const std::string& seed : seeds) {
    test::Pieces source(seed, SIZE_MAX);
    read_proofs(source,
                [&](const Claim& claim, auto) { require(judge(claim), "bad seed: " + seed); });
  }
  seeds.push_back(
      formatted(R"({{"leaves":[[1],["2"]],"proof":["0x{:064}"],"proofFlags":[true,false]}})", 1));
  return seeds;
}

void fuzz_checkpoint(std::string_view text) {
  const auto checkpoint = unless_refused([&] { return parse_checkpoint(text); });
  if (!checkpoint || !checkpoint->is_note()) return;
  // tlog proofs carry this text on.
  parse_checkpoint(checkpoint->text).check_tree(checkpoint->size, checkpoint->root);
}

void check_state(std::string_view text) {
  const auto state = unless_refused([&] { return parse_state(text); });
  if (!state) return;
  const SavedState again = parse_state(format_state(*state));
  require(again.range == state->range && again.spec == state->spec, "no round trip");
  CompactRange range = state->range;
  if (range.begin() == 0) unless_refused([&] { return range.root(); });
  if (unless_refused([&] { return range.append(0, Digest{}), true; })) {
    require(parse_state(format_state({range, state->spec})).range == range, "cannot be resumed");
  }
}

/// A fuzzer cannot guess a checksum, so the input is also tried with the right one.
void fuzz_state(std::string_view text) {
  check_state(text);
  check_state(formatted("{}checksum {}\n", text, format_digest(sha256::hash(bytes_of(text)))));
}

void fuzz_check_line(std::string_view text) {
  const auto line = unless_refused([&] { return parse_check_line(text); });
  if (!line) return;
  std::string written = line->tag ? tagged_line(line->root, line->names, *line->tag)
                                  : checksum_line(format_digest(line->root), line->names.front());
  written.pop_back();
  const CheckLine again = parse_check_line(written);
  require(again.names == line->names && again.root == line->root &&
              (!line->tag || again.tag->spec == line->tag->spec),
          "no round trip");
}

/// The file of the known tree's first `size` leaves.
std::string known_tree_file(std::uint64_t size) {
  const os::File file = os::File::temporary();
  TreeWriter writer("tree", file, 0, 0);
  TreeHead head{.spec = {.scheme = &scheme_of(SchemeId::rfc6962)}, .size = size};
  CompactRange tree(*head.spec.scheme);
  while (tree.end() < size) {
    const Digest leaf = head.spec.scheme->leaf(bytes_of(std::to_string(tree.end())));
    writer.on_level({0, tree.end()}, {&leaf, 1});
    tree.append(0, leaf, &writer);
  }
  head.root = tree.root();
  head.leaf_sum = writer.finish(size);
  file.write_at(0, bytes_of(format_tree_head(head)));
  std::vector<std::uint8_t> bytes(tree_file_size(size));
  require(file.read_at(0, bytes) == bytes.size(), "a short seed");
  return std::string(text_of(bytes));
}

/// No fuzzer finds other leaves with a seed's root, so all that is read must be the known tree's.
void check_saved_tree(std::string_view bytes) {
  unless_refused([&] {
    os::File file = os::File::temporary();
    file.write(bytes_of(bytes));
    const SavedTree tree("tree", std::move(file));
    const auto check = [&](std::uint64_t first, std::span<const Digest> leaves) {
      require(leaves.back() == tree.head().spec.scheme->leaf(
                                   bytes_of(std::to_string(first + leaves.size() - 1))),
              "a wrong leaf");
    };
    tree.tiles().for_all_leaves(tree.head().size, 1, check);
    tree.scan_leaves(tree.head().size, 1, check);
    return tree.tiles().range_at(tree.head().size / 2).end();
  });
}

/// The head is also tried with the right checksum.
void fuzz_saved_tree(std::string_view bytes) {
  check_saved_tree(bytes);
  const std::size_t body = bytes.find("checksum ");
  if (body > kTreeCommitSize / 2 || bytes.size() < kTreeHeadSize) return;
  const std::string_view options = bytes.substr(kTreeCommitSize);
  const std::string sum =
      checksum_of(formatted("{}{}", bytes.substr(0, body), options.substr(0, options.find('\0'))));
  check_saved_tree(std::string(bytes).replace(body + 9, sum.size(), sum));
}

/// The manifest of a folder with these paths, whose files each hold their path.
std::string manifest_of(const std::vector<std::string>& paths, std::uint64_t chunk_size) {
  const os::File file = os::File::temporary();
  ManifestWriter writer("tree", file, chunk_size);
  writer.on_count(0);
  for (const std::string& path : paths) {
    writer.on_file({.path = path, .size = path.size()});
    for (std::size_t at = 0; at < path.size(); at += chunk_size)
      writer.on_leaves(
          std::array<Digest, 1>{rfc6962_scheme().leaf(bytes_of(path.substr(at, chunk_size)))});
  }
  std::vector<std::uint8_t> bytes(writer.finish().manifest.value().size);
  require(file.read_at(tree_file_size(0), bytes) == bytes.size(), "a short seed");
  return std::string(text_of(bytes));
}

/// The head is made to fit, as the author of a hostile tree would make it. Whatever then passes
/// must have only paths inside its folder.
void fuzz_manifest(std::string_view bytes) {
  constexpr std::uint64_t kChunkSize = 4;
  const os::File file = os::File::temporary();
  const os::File copy = os::File::temporary();
  TreeHead head{.spec = {.scheme = &rfc6962_scheme(), .chunk_size = kChunkSize},
                .manifest = ManifestSeal{bytes.size()}};
  file.write_at(tree_file_size(0), bytes_of(bytes));
  unless_refused([&] {
    const Manifest unchecked("tree", file, head);
    CompactRange records(rfc6962_scheme());
    std::vector<std::string> paths;
    for (auto one = unchecked.file_after(nullptr); one; one = unchecked.file_after(&*one)) {
      records.append(0,
                     records.scheme().leaf(bytes_of(folder_record(unchecked.with_digest(*one)))));
      paths.push_back(one->path);
    }
    ManifestWriter writer("copy", copy, kChunkSize);
    writer.on_count(paths.size());
    unchecked.show_to(writer);
    head.manifest = writer.finish().manifest;
    require(head.manifest.value().size == bytes.size(), "no round trip");
    head.size = paths.size();
    head.root = records.root();
    Manifest("copy", copy, head).check();
    for (const std::string& path : paths) {
      const std::string framed = formatted("/{}/", path);
      for (const char* stray : {"//", "/./", "/../"})
        require(framed.find(stray) == std::string::npos, "a path leaves the folder");
    }
    return true;
  });
}

Texts check_line_seeds() {
  return {
      formatted("\\{:064}  a\\nb", 1),
      formatted(
          "\\VKMR-1 scheme=bitcoin records=1 input=hex header=1 nul concat (a)\\ (b) (c) = {:064}",
          1)};
}

Texts state_seeds() {
  Texts seeds;
  for (const std::uint64_t begin : {std::uint64_t{0}, std::uint64_t{3}, kMaxLeaves - kTreeSize}) {
    const CompactRange tree = known_tree(kSchemeIds[begin % 2], begin, begin + kTreeSize);
    const std::string text = format_state({tree, {.scheme = &tree.scheme()}, begin > 0});
    seeds.insert(seeds.end(), {text, text.substr(0, text.find("checksum"))});
  }
  return seeds;
}

}  // namespace

std::vector<Target> format_targets() {
  return {{"proof", fuzz_proof, checked_proof_seeds},
          {"checkpoint", fuzz_checkpoint, [] { return Texts{known_checkpoint()}; }},
          {"check_line", fuzz_check_line, check_line_seeds},
          {"state", fuzz_state, state_seeds},
          {"manifest", fuzz_manifest,
           [] {
             return Texts{manifest_of({"a", "b/c.txt"}, 4), manifest_of({"a/../../b"}, 4)};
           }},
          {"tree", fuzz_saved_tree, [] {
             return Texts{known_tree_file(3), known_tree_file(258)};
           }}};
}

}  // namespace vkmr::fuzz
