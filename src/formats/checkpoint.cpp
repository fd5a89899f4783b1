#include "formats/checkpoint.hpp"

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kTreeHeadField = "sha256_root_hash";

std::optional<NoteSignature> parse_signature(const std::vector<std::string>& words) {
  if (words.size() != 2 || words[0].empty()) return std::nullopt;
  try {
    const std::vector<std::uint8_t> bytes = from_base64(words[1]);
    // Spare bits would let a changed line pass.
    if (bytes.size() <= 4 || to_base64(bytes) != words[1]) return std::nullopt;
    return NoteSignature{words[0], load_big_endian(bytes.data()), {bytes.begin() + 4, bytes.end()}};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void add_signature_line(Checkpoint& checkpoint, std::string_view line) {
  if (!line.starts_with(kSignatureMark)) {
    throw InputError("expected a signature of the checkpoint, found '{}'", excerpt(line));
  }
  const std::vector<std::string> words = split(line.substr(kSignatureMark.size()), " ");
  if (auto signature = parse_signature(words)) {
    checkpoint.signatures.push_back(std::move(*signature));
  } else if (!words.empty() && !words.front().empty()) {
    checkpoint.names_of_damaged_signatures.push_back(words.front());
  }
}

bool is_tree_head(std::string_view text) {
  return Lines(text).rest().starts_with('{') && text.find(kTreeHeadField) != std::string_view::npos;
}

Checkpoint parse_tree_head_reply(const Json& reply) {
  Checkpoint head{.size = reply.read("tree_size", &Json::number),
                  .root = reply.read(kTreeHeadField, base64_digest)};
  constexpr std::string_view kSignatureField = "tree_head_signature";
  if (!reply.has(kSignatureField)) return head;
  std::vector<std::uint8_t> body = from_base64(reply.read(kSignatureField, &Json::string));
  const std::string timestamp = big_endian_bytes(reply.read("timestamp", &Json::number));
  body.insert(body.begin(), timestamp.begin(), timestamp.end());
  head.signatures.push_back({.body = std::move(body)});
  return head;
}

}  // namespace

void Checkpoint::check_tree(std::uint64_t tree_size, const Digest& tree_root) const {
  if (tree_size != size) {
    throw MismatchError("wrong size: the checkpoint is for {}, but the tree has {}",
                        counted(size, "record"), tree_size);
  }
  if (tree_root != root) {
    throw MismatchError("wrong root: the checkpoint has {}, but the tree has {}",
                        format_digest(root), format_digest(tree_root));
  }
}

void Checkpoint::check_same_log(const Checkpoint& newer) const {
  if (is_note() && newer.is_note() && origin != newer.origin) {
    throw MismatchError("wrong origin: the old checkpoint is from the log '{}', not '{}'",
                        printable(origin), printable(newer.origin));
  }
}

std::uint64_t parse_log_number(std::string_view text) {
  const auto number = parse_unsigned(text);
  if (!number || (text.size() > 1 && text[0] == '0')) {
    throw InputError("expected a number with no leading zero, found '{}'", excerpt(text));
  }
  return *number;
}

Digest parse_base64_digest(std::string_view text) { return digest_from_bytes(from_base64(text)); }

Digest base64_digest(const Json& value) { return parse_base64_digest(value.string()); }

std::uint64_t log_number(const Json& value) {
  return value.type() == Json::Type::string ? parse_log_number(value.string()) : value.number();
}

std::string big_endian_bytes(std::uint64_t number) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

bool is_private_key(std::string_view text) {
  return text.find("PRIVATE+KEY+") != std::string_view::npos ||
         text.find("PRIVATE KEY-----") != std::string_view::npos;
}

Checkpoint parse_checkpoint(std::string_view text) {
  check_size(text, kMaxCheckpointSize, "checkpoint");
  if (is_private_key(text)) throw InputError("this is a private key, not a checkpoint");
  Lines lines(text);
  if (is_tree_head(text)) return parse_tree_head_reply(Json::parse(lines.rest()));
  Checkpoint checkpoint;
  const auto next_line = [&] {
    const std::string_view line = lines.next();
    // Whoever reads this text from a tlog proof would drop these, and so see other lines.
    if (line.ends_with('\r') || line.starts_with(kByteOrderMark)) {
      throw InputError("a stray CR or byte order mark in the checkpoint: '{}'", excerpt(line));
    }
    checkpoint.text.append(line) += '\n';
    return line;
  };
  checkpoint.origin = next_line();
  if (checkpoint.origin.empty()) throw InputError("the checkpoint is empty");
  checkpoint.size =
      at_place("the checkpoint's size", [&] { return parse_log_number(next_line()); });
  checkpoint.root =
      at_place("the checkpoint's root", [&] { return parse_base64_digest(next_line()); });

  // Extension lines, which are opaque, reach to the first blank line.
  for (bool in_signatures = false; !lines.done();) {
    const std::string_view line = next_line();
    if (in_signatures) add_signature_line(checkpoint, line);
    in_signatures = in_signatures || line.empty();
  }
  return checkpoint;
}

bool starts_as_checkpoint(std::string_view start) {
  Lines lines(start);
  const std::string_view first = lines.next();
  return is_tree_head(start) ||
         (!first.starts_with('{') && !first.starts_with('[') && parse_unsigned(lines.next()));
}

LookupReply parse_lookup_reply(std::string_view text) {
  check_size(text, kMaxCheckpointSize, "reply to /lookup");
  Lines lines(text);
  const std::optional<std::uint64_t> index = parse_unsigned(lines.next());
  if (!index) throw InputError("it is not a reply to Go's /lookup, which begins with a number");
  LookupReply reply{*index};
  for (std::string_view line; !(line = lines.next()).empty();) reply.record.append(line) += '\n';
  reply.checkpoint = parse_checkpoint(lines.rest());
  return reply;
}

}  // namespace vkmr
