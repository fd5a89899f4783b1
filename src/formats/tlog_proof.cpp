// c2sp.org/tlog-proof: an index, a path and the log's checkpoint.

#include <utility>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/proof_formats.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kFirstLine = "c2sp.org/tlog-proof@v1";
/// How the first line begins in every version.
constexpr std::string_view kTlogMark = "c2sp.org/tlog-proof@";

class TlogProofs final : public ProofWriter {
 public:
  explicit TlogProofs(const ProofContext& context) : checkpoint_(context.checkpoint.value()) {
    if (!checkpoint_.is_note())
      throw InputError("a tlog proof needs a checkpoint, not a get-sth reply");
  }

  void write(const InclusionProof& proof, std::string& out) override {
    checkpoint_.check_tree(proof.size, proof.root);
    out += formatted("{}\nindex {}\n", kFirstLine, proof.index);
    for (const Digest& step : proof.path) out.append(to_base64(step)) += '\n';
    out.append("\n").append(checkpoint_.text);
  }

  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override {
    return std::make_unique<TlogProofs>(*this);
  }

 private:
  Checkpoint checkpoint_;
};

Claim parse_tlog_proof(std::string_view text) {
  Lines lines(text);
  if (const std::string_view first = lines.next(); first != kFirstLine) {
    throw InputError("this vkmr reads {}, not '{}'", kFirstLine, excerpt(first));
  }
  if (const auto extra = lines.value_of("extra")) at_place("extra", [&] { from_base64(*extra); });
  const std::string_view index = lines.field("index");

  InclusionClaim claim{.scheme = &rfc6962_scheme()};
  claim.index = at_place("index", [&] { return parse_log_number(index); });
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    claim.path.push_back(at_place("path", [&] { return parse_base64_digest(line); }));
  }
  const Checkpoint checkpoint = parse_checkpoint(lines.rest());
  claim.size = checkpoint.size;
  claim.root = checkpoint.root;
  if (!checkpoint.is_note()) throw InputError("a tlog proof cannot end in a get-sth reply");
  return {.proof = std::move(claim), .origin = checkpoint.origin, .checkpoint = checkpoint.text};
}

}  // namespace

const ProofFormat& tlog_format() {
  static const ProofFormat format{
      .name = "tlog",
      .scheme = &rfc6962_scheme(),
      .needs_checkpoint = true,
      .detect =
          [](const Json& value) {
            return value.type() == Json::Type::string && value.string().starts_with(kTlogMark);
          },
      .read = [](const Json& value,
                 const ClaimSink& sink) { sink(parse_tlog_proof(value.string())); },
      .mark = kTlogMark,
      .writer = new_writer<TlogProofs>,
  };
  return format;
}

}  // namespace vkmr
