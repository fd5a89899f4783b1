#include "job/file_kind.hpp"

#include <algorithm>
#include <array>

#include "dataset/named_input.hpp"
#include "input/sniff.hpp"
#include "net/http_client.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

/// The start of a text in UTF-8, however it was saved.
std::string start_as_text(std::string_view head) {
  try {
    ByteInput input(memory_storage(bytes_of(head)));
    read_as_text(input);
    return std::string(input.stream().look_ahead(kTreeHeadSize));
  } catch (const InputError&) {
    return "";
  }
}

/// Data may be JSON too, so this looks for what only OpenZeppelin's dumps have. Their keys may come
/// in any order, and the first may have a value that is longer than `start`.
bool claims_to_be_dump(std::string start) {
  std::erase_if(start, [](char byte) { return is_space(static_cast<std::uint8_t>(byte)); });
  constexpr std::array<std::string_view, 6> kMarks{
      R"("format":"standard-v)", R"("format":"simple-v)",   R"("leafEncoding":[)",
      R"({"tree":["0x)",         R"({"values":[{"value":)", R"({"values":[{"treeIndex":)"};
  return start.starts_with('{') &&
         std::any_of(kMarks.begin(), kMarks.end(),
                     [&](std::string_view mark) { return start.find(mark) != std::string::npos; });
}

FileKind kind_of_bytes(std::string_view head) {
  if (claims_to_be_tree(head.substr(0, kTreeHeadSize))) return FileKind::saved_tree;
  const std::string start = start_as_text(head);
  if (claims_to_be_state(start)) return FileKind::state;
  return claims_to_be_dump(start) ? FileKind::dump : FileKind::data;
}

/// Takes no more than the tree's head says that it has. A download that is cut goes on from there.
os::File download_tree(const std::string& url) {
  os::File copy = os::File::temporary();
  std::uint64_t size = 0;
  std::optional<std::uint64_t> stated;
  const auto read_head = [&] {
    std::vector<std::uint8_t> start(kTreeHeadSize);
    start.resize(copy.read_at(0, start));
    stated = parse_tree_head(text_of(start)).file_size();
  };
  const auto rest = [&] {
    return stated && size < stated ? std::optional(ByteRange{size, *stated}) : std::nullopt;
  };
  const auto take = [&](std::uint64_t offset, Bytes piece) {
    if (offset > size) throw InputError("the server sends other bytes than were asked for");
    os::on_temporary_file([&] { copy.write_at(offset, piece); });
    size = std::max(size, offset + piece.size());
    if (!stated && size >= kTreeHeadSize) read_head();
    return !stated || size < stated;
  };
  HttpClient(url, {.whole_reply = std::chrono::seconds(0)}).get({url, rest, take});
  return copy;
}

}  // namespace

IdentifiedFile::IdentifiedFile(std::string name) : name_(std::move(name)) {
  reading(name_, [&] {
    if (is_url(name_)) {
      kind_ = FileKind::url;
    } else if (name_ != kStandardInput && os::kind_at(name_) == os::EntryKind::folder) {
      kind_ = FileKind::folder;
    } else {
      kind_ = kind_of_bytes(input_.emplace(open_input(name_)).stream().look_ahead(kHeadSize));
    }
  });
}

ByteInput IdentifiedFile::take_input() {
  if (!input_) {
    throw InputError("{}: it is a {}, not a file", printable(name_),
                     kind_ == FileKind::url ? "URL" : "folder");
  }
  return *std::exchange(input_, std::nullopt);
}

std::unique_ptr<SavedTree> IdentifiedFile::take_saved_tree() {
  if (kind_ == FileKind::url)
    return std::make_unique<SavedTree>(name_,
                                       at_place(name_, [&] { return download_tree(name_); }));
  if (name_ != kStandardInput && os::is_regular_file(name_)) return SavedTree::open(name_);
  return SavedTree::copy_of(display_name(name_), take_input().stream());
}

SavedState IdentifiedFile::take_state() {
  if (kind_ == FileKind::saved_tree) return take_saved_tree()->state();
  ByteInput input = take_input();
  return at_place(display_name(name_), [&] {
    read_as_text(input);
    std::string text;
    input.read_unchanged([&] { text = input.stream().look_ahead(kMaxStateSize + 1); });
    return parse_state(text);
  });
}

void refuse_saved_trees(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (name != kStandardInput && os::is_regular_file(name) &&
        IdentifiedFile(name).kind() == FileKind::saved_tree)
      throw InputError("{}: it is a saved tree, not data", printable(name));
  }
}

}  // namespace vkmr
