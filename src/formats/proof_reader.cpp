#include "formats/proof_reader.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "formats/cometbft.hpp"
#include "formats/ct_replies.hpp"
#include "formats/electrum.hpp"
#include "formats/ethereum_proofs.hpp"
#include "formats/json_lines.hpp"
#include "formats/sigstore.hpp"
#include "formats/text_file.hpp"
#include "formats/tlog_proof.hpp"
#include "formats/txoutproof.hpp"
#include "formats/unread_formats.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

[[noreturn]] void refuse_unknown() {
  throw InputError(
      "not a proof in a known format (vkmr, Electrum, txoutproof, tlog, Sigstore, CT, CometBFT or "
      "OpenZeppelin)");
}

void read_json(const Json& value, const ClaimSink& sink) {
  if (!value.has("version") || !value.has("scheme")) refuse_unread_format(value);
  if (const auto sorted = value.has("scheme") ? std::nullopt : read_ethereum_proof(value)) {
    sink(*sorted);
  } else if (value.type() == Json::Type::array) {
    for (const Json& element : value.elements()) read_json(element, sink);
  } else if (value.type() == Json::Type::string) {
    sink(parse_txoutproof(value.string()));
  } else if (const Json* error = value.find("error")) {
    refuse_rpc_error(*error, "proof");
  } else if (const Json* result = value.find("result")) {
    read_json(*result, sink);
  } else if (is_electrum_proof(value)) {
    sink(read_electrum_proof(value));
  } else if (value.has("scheme")) {
    sink(read_vkmr_proof(value));
  } else if (const auto reply = read_ct_reply(value)) {
    sink(*reply);
  } else if (const auto comet = read_cometbft_proof(value)) {
    sink(*comet);
  } else if (value.has("branch")) {
    throw InputError(
        "an Electrum header proof states no position; pass it through "
        "jq '{{merkle: .branch, pos: HEIGHT}}'");
  } else if (value.type() != Json::Type::object || !read_sigstore(value, sink)) {
    if (!is_vkmr_proof(value)) refuse_unknown();
    sink(read_vkmr_proof(value));
  }
}

bool is_tlog_proof(std::string_view text) { return without_mark(text).starts_with(kTlogProofMark); }

}  // namespace

std::size_t ProofReader::JsonEnd::find(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (in_string_) {
      in_string_ = escaped_ || character != '"';
      escaped_ = !escaped_ && character == '\\';
    } else if (character == '"') {
      in_string_ = true;
    } else if (character == '{' || character == '[') {
      ++depth_;
    } else if (character == '}' || character == ']') {
      --depth_;
    }
    if (!in_string_ && depth_ == 0) return at;
  }
  return kNowhere;
}

std::size_t ProofReader::find_proof(std::string_view text) {
  const char first = text.front();
  if (first == kByteOrderMark[mark_bytes_]) {
    mark_bytes_ = (mark_bytes_ + 1) % kByteOrderMark.size();
    return 1;
  }
  if (mark_bytes_ > 0) refuse_unknown();
  if (is_space(bytes_of(text).front())) {
    if (first == '\n') ++line_;
    return 1;
  }
  // A tlog proof begins with a hex digit too, and Sigsum's with one of these letters.
  if (hex_prefix_size(text.substr(0, 1)) > 0 || first == 'v' || first == 'l') {
    kind_ = Kind::lines;
  } else if (first == '{' || first == '[' || first == '"') {
    kind_ = Kind::json;
  } else {
    refuse_unknown();
  }
  return 0;
}

std::size_t ProofReader::gather(std::string_view text) {
  const std::size_t last = kind_ == Kind::json ? json_end_.find(text) : text.find('\n');
  const std::size_t count = last == kNowhere ? text.size() : last + 1;
  if (count > kMaxProofSize - pending_.size()) {
    throw InputError("too large for a proof: the limit is {}", format_size(kMaxProofSize));
  }
  pending_ += text.substr(0, count);
  if (last == kNowhere) return count;
  if (kind_ == Kind::lines && is_tlog_proof(pending_)) {
    end_tlog_line();
  } else {
    take(pending_.size());
  }
  return count;
}

void ProofReader::end_tlog_line() {
  // Nothing marks the end of a checkpoint but the next proof, or the end of the stream.
  if (line_start_ > 0 && is_tlog_proof(std::string_view(pending_).substr(line_start_))) {
    take(line_start_);
  }
  line_start_ = pending_.size();
}

void ProofReader::take(std::size_t count) {
  const std::string_view text = std::string_view(pending_).substr(0, count);
  if (kind_ == Kind::json) {
    read_json(Json::parse(text), sink_);
  } else if (is_tlog_proof(text)) {
    sink_(parse_tlog_proof(text));
  } else {
    refuse_unread_format(text);
    // Words, such as "error", start with a few hex digits at most.
    if (hex_prefix_size(text) < 8 && !text.starts_with("0x")) refuse_unknown();
    sink_(parse_txoutproof(text));
  }
  line_ += static_cast<std::uint64_t>(std::count(text.begin(), text.end(), '\n'));
  pending_.erase(0, count);
  line_start_ = 0;
  if (pending_.empty()) kind_ = Kind::none;
}

void ProofReader::feed(std::string_view text) {
  try {
    while (!text.empty()) text.remove_prefix(kind_ == Kind::none ? find_proof(text) : gather(text));
  } catch (Error& error) {
    error.add_place(formatted("line {}", line_));
    throw;
  }
}

void ProofReader::finish() {
  // Ends a last line that has no line end, and shows up a byte order mark that was cut short.
  if (kind_ != Kind::json) feed("\n");
  if (kind_ != Kind::none) at_place(formatted("line {}", line_), [&] { take(pending_.size()); });
}

}  // namespace vkmr
