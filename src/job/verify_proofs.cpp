#include "job/verify_proofs.hpp"

#include <exception>
#include <utility>
#include <vector>

#include "base/task_group.hpp"
#include "formats/proof_formats.hpp"
#include "os/process.hpp"
#include "proof/given_record.hpp"

namespace vkmr {
namespace {

bool holds_for(std::string record, Trusted trusted, const Claim& claim) {
  trusted.record = std::move(record);
  try {
    Verifier(std::move(trusted)).check(claim);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Proved accept_or_explain(Verifier& verifier, const Claim& claim, Judgement* judgement) {
  try {
    return judgement != nullptr ? verifier.accept(claim, std::move(*judgement))
                                : verifier.check(claim);
  } catch (const MismatchError& error) {
    const Trusted& trusted = verifier.trusted();
    if (!trusted.record) throw;
    for (const NearRecord& nearby : near_records(*trusted.record)) {
      if (holds_for(nearby.bytes, trusted, claim)) throw_near_record(error, nearby.difference);
    }
    throw;
  }
}

/// Some neighbouring proofs, which one thread parses and judges.
struct ProofBlock {
  /// With its proofs, a block of this size stays in a core's own cache.
  static constexpr std::size_t kSize = 256 * kKiB;

  void parse(std::string_view text, TextPlace start) {
    claims.clear();
    lines.clear();
    failure = nullptr;
    const auto add = [&](Claim claim, std::uint64_t line) {
      claims.push_back(std::move(claim));
      lines.push_back(line);
    };
    try {
      read_proofs(text, add, start);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }

  BatchBuffer buffer{kSize};
  std::vector<Claim> claims;
  std::vector<std::uint64_t> lines;
  /// Empty if each proof brings its own signed root.
  std::vector<Judgement> judgements;
  /// Why the text after these proofs could not be read.
  std::exception_ptr failure;
};

std::uint64_t line_ends_in(std::string_view text) {
  std::uint64_t count = 0;
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) ++count;
  return count;
}

class ProofRun {
 public:
  ProofRun(Trusted trusted, const ProofHandlers& handlers)
      : verifier_(std::move(trusted)), handlers_(handlers) {}

  VerifiedProofs check_all(ByteStream& stream, unsigned threads) && {
    const TextPlace rest = check_blocks(stream, threads);
    read_proofs(
        stream, [&](const Claim& claim, std::uint64_t line) { check(claim, line, nullptr); }, rest);
    // The verifier has not seen a proof whose signature failed.
    verified_.count = refused_ > 0 ? held_ + refused_ : verifier_.finish();
    if (verified_.claims && refused_ == 0) verified_.claims->check(verifier_.trusted().size);
    return std::move(verified_);
  }

 private:
  /// Checks blocks side by side for as long as the text can be cut. Returns where the rest begins.
  TextPlace check_blocks(ByteStream& stream, unsigned threads) {
    std::vector<ProofBlock> blocks(threads + threads / 2);
    TextPlace next;
    run_in_order(threads, blocks.size(), [&](std::size_t slot) -> OrderedTask {
      ProofBlock& block = blocks[slot];
      const MutableBytes room(block.buffer.data(), ProofBlock::kSize);
      const Bytes read = room.first(stream.fill(room));
      const std::size_t size =
          read.size() < room.size() ? read.size() : whole_proofs_in(text_of(read));
      stream.unread(read.subspan(size));
      if (size == 0) return nullptr;
      const std::string_view text = text_of(read.first(size));
      const TextPlace start =
          std::exchange(next, {next.offset + size, next.line + line_ends_in(text)});
      return [&, text, start] {
        block.parse(text, start);
        if (!handlers_.trusts_signed_roots) block.judgements = verifier_.judge(block.claims);
        return [&] { report(block, stream); };
      };
    });
    return next;
  }

  void report(ProofBlock& block, ByteStream& stream) {
    std::size_t i = 0;
    try {
      for (; i < block.claims.size(); ++i)
        check(block.claims[i], block.lines[i],
              block.judgements.empty() ? nullptr : &block.judgements[i]);
      if (block.failure) std::rethrow_exception(block.failure);
    } catch (Error& error) {
      if (i < block.claims.size()) error.add_place(formatted("line {}", block.lines[i]));
      // Another thread may be waiting for a pipe that has gone silent.
      stream.cancel();
      throw;
    }
  }

  void check(const Claim& claim, std::uint64_t line, Judgement* judgement) {
    // Only where a path is expected is [] the path of a lone leaf, and not a list of no proofs.
    const auto* const sorted = std::get_if<SortedPairProof>(&claim.proof);
    if (sorted != nullptr && sorted->subjects.empty() && sorted->path.empty() && !sorted->flags &&
        !verifier_.trusted().spec.scheme->sorts_pairs)
      return;
    verified_.has_checkpoints = verified_.has_checkpoints || claim.checkpoint;
    verified_.has_sigstore = verified_.has_sigstore || claim.is_sigstore;
    try {
      if (handlers_.check_signatures) check_signatures(claim);
      const Proved proved = accept_or_explain(verifier_, claim, judgement);
      ++held_;
      if (sorted != nullptr && sorted->key && !verifier_.trusted().record &&
          !verifier_.trusted().leaf) {
        if (!verified_.claims) verified_.claims.emplace(verifier_.trusted().spec);
        verified_.claims->add(*sorted, proved);
      }
      if (handlers_.on_proof) handlers_.on_proof(line, proved, claim);
    } catch (const Error& error) {
      ++refused_;
      if (error.kind() != ErrorKind::mismatch || !handlers_.on_mismatch) throw;
      handlers_.on_mismatch(line, error);
    }
  }

  void check_signatures(const Claim& claim) {
    if (!claim.checkpoint) throw MismatchError("no signature: the proof carries no checkpoint");
    // Proofs of one tree often come in a row.
    if (!last_signed_ || last_signed_->text != claim.checkpoint) {
      Checkpoint checkpoint = parse_checkpoint(*claim.checkpoint);
      handlers_.check_signatures(checkpoint);
      last_signed_ = std::move(checkpoint);
    }
    if (handlers_.trusts_signed_roots) verifier_.trust_root(last_signed_->root);
  }

  Verifier verifier_;
  const ProofHandlers& handlers_;
  VerifiedProofs verified_;
  std::optional<Checkpoint> last_signed_;
  std::uint64_t held_ = 0;
  std::uint64_t refused_ = 0;
};

}  // namespace

VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const ProofHandlers& handlers,
                             std::optional<unsigned> most_threads) {
  ProofRun run(std::move(trusted), handlers);
  read_as_text(input);
  ByteStream& stream = input.stream();
  const std::string_view head = stream.look_ahead(kHeadSize);
  if (const auto compression = compression_of(head))
    throw InputError("this is {} data, not a proof; unpack it first", name_of(*compression));
  if (is_private_key(head.substr(0, head.find('\n'))))
    throw InputError("this is a private key, not a proof");
  const unsigned threads = head.size() < kHeadSize ? 1 : os::threads_within(most_threads);

  VerifiedProofs verified;
  input.read_unchanged([&] {
    if (handlers.trusts_signed_roots && starts_as_checkpoint(head.substr(0, 4 * kKiB))) {
      std::string text;
      stream.read_count(kMaxCheckpointSize + 1, [&](Bytes piece) { text += text_of(piece); });
      return handlers.check_signatures(verified.lone_checkpoint.emplace(parse_checkpoint(text)));
    }
    verified = std::move(run).check_all(stream, threads);
  });
  return verified;
}

}  // namespace vkmr
