#include <algorithm>

#include "cli/exit_code.hpp"
#include "formats/proof_formats.hpp"
#include "hash/sha256/hasher.hpp"
#include "job/verify_proofs.hpp"
#include "proof/capture.hpp"
#include "proof/verifier.hpp"
#include "support/oracle.hpp"
#include "support/proofs.hpp"
#include "trees.hpp"

namespace vkmr::test {
namespace {

/// Passes on only the pairs that the contract promises.
class WatchedOnly final : public LevelSink {
 public:
  explicit WatchedOnly(LevelSink& sink) : LevelSink(~LevelSet()), sink_(sink) {}

  void on_level(NodeId first, std::span<const Digest> nodes) override {
    offer_level(&sink_, first, nodes);
  }

  void on_pairs(NodeId first, std::span<const Digest> nodes) override {
    for (std::size_t i = 0; i < nodes.size(); i += 2, first.index += 2) {
      if (!sink_.watched(first.index << first.level, (first.index + 2) << first.level).empty()) {
        sink_.on_pairs(first, nodes.subspan(i, 2));
      }
    }
  }

 private:
  LevelSink& sink_;
};

}  // namespace

Digests numbered_leaves(SchemeId scheme, std::size_t count) {
  Digests leaves;
  for (std::size_t i = 0; i < count; ++i) leaves.push_back(oracle::leaf(scheme, std::to_string(i)));
  return leaves;
}

Digests lettered_leaves(SchemeId scheme, std::string_view letters) {
  Digests leaves;
  for (const char& letter : letters) leaves.push_back(oracle::leaf(scheme, {&letter, 1}));
  return leaves;
}

CompactRange range_of(SchemeId scheme, const Digests& leaves, std::size_t count) {
  CompactRange range(scheme_of(scheme));
  for (std::size_t i = 0; i < count; ++i) range.append(0, leaves.at(i));
  return range;
}

CompactRange build(CompactRange start, const Digests& leaves, LevelSink& sink, std::size_t piece,
                   bool sparse) {
  WatchedOnly filter(sink);
  LevelSink* shown = sparse ? &filter : &sink;
  Digests nodes = leaves;
  const auto piece_at = [&](std::size_t first) {
    return std::span(nodes).subspan(first, std::min(piece, nodes.size() - first));
  };
  std::vector<CompactRange> pieces;
  for (std::size_t first = start.end(); first < leaves.size(); first += piece) {
    offer_level(&sink, {0, first}, piece_at(first));
    pieces.emplace_back(start.scheme(), first);
  }
  std::for_each(pieces.rbegin(), pieces.rend(),
                [&](CompactRange& range) { range.append_all(0, piece_at(range.begin()), shown); });
  for (const CompactRange& range : pieces) start.append(range, shown);
  return start;
}

std::vector<InclusionProof> proofs_from(Capture& prover, const CompactRange& tree) {
  std::vector<InclusionProof> proofs;
  for_each_proof(prover, tree, [&](const InclusionProof& proof) { proofs.push_back(proof); });
  return proofs;
}

std::vector<InclusionProof> prove(SchemeId scheme, const Digests& leaves, const Indexes& indexes) {
  const CompactRange start = range_of(scheme, leaves);
  PathCapture capture(start, indexes);
  return proofs_from(capture, build(start, leaves, capture, 64));
}

ConsistencyProof prove_consistency(const Digests& leaves, std::uint64_t old_size) {
  const CompactRange start = range_of(SchemeId::rfc6962, leaves);
  const auto capture = capture_for_consistency(start, old_size);
  const CompactRange tree = build(start, leaves, *capture);
  return vkmr::prove_consistency(tree, capture->nodes(), old_size);
}

InclusionClaim claim_of(const InclusionProof& proof) {
  return {proof.scheme, proof.size, proof.index, proof.leaf, proof.path, proof.root};
}

std::string outcome(const std::function<void()>& action) {
  try {
    action();
    return "ok";
  } catch (const Error& error) {
    return formatted("{} {}", cli::exit_code(error.kind()), error.what());
  }
}

std::string verdict(const Claim& claim, const Trusted& trusted) {
  return outcome([&] { Verifier(trusted).check(claim); });
}

std::string verdict_on_text(std::string_view text, const Trusted& trusted) {
  return outcome([&] {
    EXPECT_GT(verify_proofs(ByteInput(memory_storage(bytes_of(text))), trusted, {}).count, 0U);
  });
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

std::string as_saved_on_windows(std::string_view text) {
  std::string saved = "\xef\xbb\xbf\r\n";
  for (const char character : text) saved += character == '\n' ? "\r\n" : std::string(1, character);
  return saved + "\r\n";
}

}  // namespace vkmr::test
