#include "formats/tlog_proof.hpp"

#include <utility>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"
#include "schemes/table.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kFirstLine = "c2sp.org/tlog-proof@v1";

}  // namespace

TlogProofWriter::TlogProofWriter(Checkpoint checkpoint) : checkpoint_(std::move(checkpoint)) {
  if (!checkpoint_.is_note())
    throw InputError("a tlog proof needs a checkpoint, not a get-sth reply");
}

void TlogProofWriter::write(const InclusionProof& proof, std::string& out) {
  checkpoint_.check_tree(proof.size, proof.root);
  out += formatted("{}\nindex {}\n", kFirstLine, proof.index);
  for (const Digest& step : proof.path) out.append(to_base64(step)) += '\n';
  out += '\n';
  out += checkpoint_.text;
}

Claim parse_tlog_proof(std::string_view text) {
  Lines lines(text);
  if (const std::string_view first = lines.next(); first != kFirstLine) {
    throw InputError("this vkmr reads {}, not '{}'", kFirstLine, excerpt(first));
  }
  if (const auto extra = lines.value_of("extra")) at_place("extra", [&] { from_base64(*extra); });
  const auto index = lines.value_of("index");
  if (!index) throw InputError("expected 'index', found '{}'", excerpt(lines.next()));

  InclusionClaim claim{.scheme = &rfc6962_scheme()};
  claim.index = at_place("index", [&] { return parse_log_number(*index); });
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    claim.path.push_back(at_place("path", [&] { return parse_base64_digest(line); }));
  }
  const Checkpoint checkpoint = parse_checkpoint(lines.rest());
  claim.size = checkpoint.size;
  claim.root = checkpoint.root;
  if (!checkpoint.is_note()) throw InputError("a tlog proof cannot end in a get-sth reply");
  return {.proof = std::move(claim), .origin = checkpoint.origin, .checkpoint = checkpoint.text};
}

}  // namespace vkmr
