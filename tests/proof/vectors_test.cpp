#include <sstream>

#include "base/hex.hpp"
#include "base/json.hpp"
#include "formats/checkpoint.hpp"
#include "hash/sha256/hasher.hpp"
#include "proof/prover.hpp"
#include "proof/verifier.hpp"
#include "schemes/table.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"
#include "support/vectors.hpp"
#include "trees.hpp"

// The rows in formats that vkmr reads and writes go through the executable, in tests/cli.
namespace vkmr::test {
namespace {

Digest base64_digest(const Json& value) { return parse_base64_digest(value.string()); }

Digests published_path(const Json& line) {
  return line.has("proof") ? line.read("proof", each(base64_digest)) : Digests();
}

Digests reference_leaves(std::uint64_t count) {
  const std::string rows = read_file(vectors_of_kind("rfc6962-hex")[0].input.parent_path() /
                                     formatted("reference-{}.hex", count));
  std::istringstream lines(rows);
  Digests leaves;
  for (std::string line; std::getline(lines, line);) {
    leaves.push_back(oracle::leaf(SchemeId::rfc6962, text_of(from_hex(line))));
  }
  return leaves;
}

/// `verify` is given each line of each file, and must throw for those that say "wantErr": true.
void check_lines(std::string_view kind, const std::function<void(const Json&)>& verify) {
  for (const Vector& row : vectors_of_kind(kind)) {
    std::istringstream lines(read_file(row.input));
    for (std::string line; std::getline(lines, line);) {
      const bool refused = line.find("\"wantErr\": true") != std::string::npos;
      EXPECT_EQ(outcome([&] { verify(Json::parse(line)); }) != "ok", refused) << line;
    }
  }
}

TEST(PublicVectors, InclusionProofsAreVerifiedOrRefusedAndReproduced) {
  VKMR_SKIP_WITHOUT_VECTORS();
  check_lines("rfc6962-inclusion", [](const Json& line) {
    const std::uint64_t size = line.read("treeSize", &Json::number);
    const InclusionClaim claim{&rfc6962_scheme(), size, line.read("leafIdx", &Json::number),
                               line.read("leafHash", base64_digest), published_path(line)};
    Verifier({.root = line.read("root", base64_digest), .spec = {&rfc6962_scheme()}})
        .check({claim});
    EXPECT_EQ(prove(SchemeId::rfc6962, reference_leaves(size), {claim.index})[0].path, claim.path);
  });
}

TEST(PublicVectors, ConsistencyProofsAreVerifiedOrRefusedAndReproduced) {
  VKMR_SKIP_WITHOUT_VECTORS();
  check_lines("rfc6962-consistency", [](const Json& line) {
    const ConsistencyProof proof{&rfc6962_scheme(),
                                 line.read("size1", &Json::number),
                                 line.read("size2", &Json::number),
                                 line.read("root1", base64_digest),
                                 line.read("root2", base64_digest),
                                 published_path(line)};
    Verifier({.root = proof.root, .spec = {&rfc6962_scheme()}, .old_root = proof.old_root})
        .check({proof});
    EXPECT_EQ(prove_consistency(reference_leaves(proof.size), proof.old_size).path, proof.path);
  });
}

}  // namespace
}  // namespace vkmr::test
