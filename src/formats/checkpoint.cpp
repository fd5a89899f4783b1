#include "formats/checkpoint.hpp"

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

/// An em dash and a space.
constexpr std::string_view kSignatureMark = "\xe2\x80\x94 ";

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

std::uint64_t parse_log_number(std::string_view text) {
  const auto number = parse_unsigned(text);
  if (!number || (text.size() > 1 && text[0] == '0')) {
    throw InputError("expected a number with no leading zero, found '{}'", excerpt(text));
  }
  return *number;
}

Digest parse_base64_digest(std::string_view text) { return digest_from_bytes(from_base64(text)); }

Checkpoint parse_checkpoint(std::string_view text) {
  check_size(text, kMaxCheckpointSize, "checkpoint");
  Lines lines(text);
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
    if (in_signatures && !line.starts_with(kSignatureMark)) {
      throw InputError("expected a signature of the checkpoint, found '{}'", excerpt(line));
    }
    in_signatures = in_signatures || line.empty();
  }
  return checkpoint;
}

Checkpoint load_checkpoint(const std::string& path) {
  return at_place(path, [&] { return parse_checkpoint(read_up_to(path, kMaxCheckpointSize)); });
}

}  // namespace vkmr
