#include "job/repair.hpp"

#include <algorithm>

#include "base/task_group.hpp"
#include "dataset/folder_listing.hpp"
#include "dataset/named_input.hpp"
#include "job/file_kind.hpp"
#include "job/inputs.hpp"
#include "job/similar_names.hpp"
#include "net/http_client.hpp"
#include "os/file_common.hpp"
#include "repair/file_mender.hpp"

namespace vkmr {
namespace {

/// A chunk is held whole until it has matched its leaf.
constexpr std::uint64_t kLargestRepairedChunk = 64 * kMiB;

void check_tree_for_repair(const SavedTree& tree, const std::optional<TrustedRoot>& expected) {
  const Spec& spec = tree.head().spec;
  if (!spec.chunk_size || (spec.lists_folders && !tree.head().manifest))
    throw with_hint(InputError("it has no hashes of a file's chunks"),
                    "`vkmr sum --save-tree` saves them");
  if (spec.decompresses)
    throw InputError("it is of what is inside an archive, and not of the file");
  if (spec.scheme->sorts_pairs)
    throw InputError("in {} a root does not fix the order of the chunks", spec.scheme->name);
  if (spec.chunk_size > kLargestRepairedChunk)
    throw InputError("its chunks are larger than the limit of {}",
                     format_size(kLargestRepairedChunk));
  if (!expected) return;
  // Whoever has made the tree has chosen its scheme, and Bitcoin's fixes no length.
  if (!expected->tag && *spec.scheme != rfc6962_scheme())
    throw InputError("its scheme is {}, so --expect needs a tagged line", spec.scheme->name);
  hold_to(*expected, {tree.state(), tree.head().size, tree.head().root},
          {.knows_scheme_or_size = true});
}

constexpr std::string_view kStranger =
    "nothing in it matches the tree, so it may be something else";

/// With a slash or `/.` at its end, the name of a link would stand for what the link leads to.
std::string own_name_of(std::string path) {
  while (path.size() > 1 && (path.ends_with('/') || path.ends_with("/."))) path.pop_back();
  return path;
}

class StampSum final : public FileSink {
 public:
  [[nodiscard]] bool takes_dangling_links() const override { return true; }
  void on_file(const FolderFile& file) override { sum += file.stamp; }
  void on_leaves(std::span<const Digest> /*leaves*/) override {}

  std::uint64_t sum = 0;
};

class Repair {
 public:
  Repair(const RepairRequest& request, const SavedTree& tree, const Context& context)
      : request_(request),
        context_(context),
        spec_(tree.head().spec),
        expected_(tree.files()),
        result_{.root = tree.head().root} {}

  RepairResult run() && {
    result_.left = scan(context_);
    note_similar_paths(result_.left, context_.events());
    if (request_.is_dry_run && result_.left.is_stranger)
      context_.events().note(
          formatted("{}: {}; a repair may need --force", printable(request_.path), kStranger));
    if (request_.is_dry_run) return std::move(result_);

    // Unless all went as planned and nothing else has written meanwhile, only hashing can tell.
    if (!mend_all()) {
      Events silence;
      result_.left = scan(context_.with_events(silence));
    }
    if (result_.left.files.empty()) reading(request_.path, [&] { flush(); });
    return std::move(result_);
  }

 private:
  [[nodiscard]] FileChanges scan(const Context& context) const {
    const bool is_folder = spec_.lists_folders;
    const os::EntryKind kind = at_place(request_.path, [&] {
      const os::EntryKind found = os::kind_at(own_name_of(request_.path), /*follows_links=*/false);
      if (found == os::EntryKind::link)
        throw with_hint(InputError("it is a symbolic link, and vkmr writes through none"),
                        "name what it leads to");
      if (found != os::EntryKind::missing &&
          found != (is_folder ? os::EntryKind::folder : os::EntryKind::file))
        throw InputError("it is not a {}, and the tree is of one",
                         is_folder ? "folder" : "regular file");
      return found;
    });
    FileComparer comparer(*expected_, !is_folder, spec_.scheme);
    if (kind == os::EntryKind::folder) read_folder_files(request_.path, spec_, context, comparer);
    if (kind == os::EntryKind::file) read_one_file(request_.path, spec_, context, &comparer);
    return std::move(comparer).finish();
  }

  [[nodiscard]] std::uint64_t sum_of_stamps() const {
    if (!spec_.lists_folders) return stamp_of(os::status_at(request_.path).version);
    StampSum stamps;
    Events silence;
    read_folder_files(request_.path, spec_, context_.with_events(silence), stamps,
                      FolderFiles::only_listed);
    return stamps.sum;
  }

  /// Files that were right already may be those of an earlier run that was killed.
  void flush() const {
    if (!spec_.lists_folders) os::File::open(request_.path).flush_to_disk();
    if (spec_.lists_folders || has_created_files_) os::flush_file_system(request_.path);
  }

  /// Returns whether `result_.left` is known to be all that is left.
  bool mend_all() {
    FileChanges& changes = result_.left;
    const auto is_added = [](const FileChange& file) { return file.change == Change::added; };
    if (std::all_of(changes.files.begin(), changes.files.end(), is_added)) return true;

    const std::string folder =
        spec_.lists_folders ? os::path_below(request_.path, "") : os::beside(request_.path, "");
    RepairSite site{*expected_,
                    *spec_.scheme,
                    {},
                    folder.empty() ? "./" : folder,
                    spec_.lists_folders ? "" : request_.path.substr(folder.size()),
                    request_.forces};
    const std::vector<std::unique_ptr<Mirror>> mirrors = open_mirrors(site.only_name);
    site.mirrors = mirrors;
    reading(request_.path, [&] {
      const auto is_partial = [&](const FileChange& file) {
        return file.change == Change::missing ||
               (!is_added(file) && is_partial_download(file, site));
      };
      if (changes.is_stranger && !request_.forces &&
          !std::all_of(changes.files.begin(), changes.files.end(), is_partial))
        throw with_hint(InputError("{}", kStranger), "--force repairs it all the same");
      if (spec_.lists_folders) os::make_folders(request_.path);
    });

    std::uint64_t damaged = 0;
    for (const FileChange& file : changes.files) {
      for (const auto [begin, end] : file.bytes) damaged += is_added(file) ? 0 : end - begin;
    }
    context_.events().watch(
        [&] {
          return ReadProgress{site.written, damaged};
        },
        [&] { mend_files(site); });
    result_.written = site.written;
    for (const auto& mirror : mirrors) result_.fetched += mirror->fetched();
    if (messages_ > kMostMessages)
      context_.events().warn(
          formatted("{} more like those", counted(messages_ - kMostMessages, "message")));

    std::erase_if(changes.files, [&](const FileChange& file) { return !is_added(file); });
    return went_as_planned_ && changes.sum_of_stamps == sum_of_stamps();
  }

  [[nodiscard]] std::vector<std::unique_ptr<Mirror>> open_mirrors(
      const std::string& only_name) const {
    std::vector<std::unique_ptr<Mirror>> mirrors;
    for (const std::string& source : request_.sources) {
      mirrors.push_back(at_place(source, [&] { return open_mirror(source); }));
      // One file is looked for under its own name in a source that is a folder.
      if (!only_name.empty() && (source.substr(0, source.find('?')).ends_with('/') ||
                                 is_of_kind(source, os::EntryKind::folder)))
        mirrors.back() = open_mirror(mirrors.back()->place_of(only_name));
    }
    return mirrors;
  }

  void mend_files(RepairSite& site) {
    const std::deque<FileChange>& files = result_.left.files;
    // Threads mostly wait here, for a server or for the disk.
    const unsigned threads = os::affordable_threads(static_cast<unsigned>(std::min<std::size_t>(
        files.size(), context_.most_threads().value_or(HttpPolicy::kConnections))));
    constexpr std::size_t kMostFinishedAhead = 1024;
    auto next = files.begin();
    run_in_order(threads, kMostFinishedAhead, [&](std::size_t /*slot*/) -> OrderedTask {
      while (next != files.end() && next->change == Change::added) ++next;
      if (next == files.end()) return nullptr;
      return [this, &site, &file = *next++] {
        return [this, &file, mended = mend_file(file, site)] { take_in(file, mended); };
      };
    });
  }

  void take_in(const FileChange& file, const MendedFile& mended) {
    const auto say = [&](std::string_view message) {
      if (++messages_ <= kMostMessages) context_.events().warn(message);
    };
    for (const std::string& complaint : mended.complaints) say(complaint);
    const std::string name =
        spec_.lists_folders ? os::path_below(request_.path, file.expected.path) : request_.path;
    if (mended.refusal) say(formatted("{}: {}", printable(name), *mended.refusal));

    const bool is_new = file.change == Change::missing;
    has_created_files_ = has_created_files_ || is_new;
    went_as_planned_ = went_as_planned_ && mended.after &&
                       (is_new || stamp_of(*mended.before) == file.found_stamp);
    if (!mended.after) return;
    ++result_.mended_files;
    result_.left.sum_of_stamps += stamp_of(*mended.after) - file.found_stamp;
  }

  static constexpr std::uint64_t kMostMessages = 40;

  const RepairRequest& request_;
  const Context& context_;
  const Spec& spec_;
  std::unique_ptr<ExpectedFiles> expected_;
  RepairResult result_;
  bool went_as_planned_ = true;
  bool has_created_files_ = false;
  std::uint64_t messages_ = 0;
};

}  // namespace

RepairResult repair(const RepairRequest& request, const Context& context) {
  if (request.path == kStandardInput || request.path.empty())
    throw InputError("repair needs the name of a file or folder");
  IdentifiedFile file(request.tree);
  if (file.kind() != FileKind::saved_tree && file.kind() != FileKind::url)
    throw InputError("{}: it is not a saved tree", display_name(request.tree));
  const std::unique_ptr<SavedTree> tree = file.take_saved_tree();
  at_place(display_name(request.tree), [&] { check_tree_for_repair(*tree, request.expected); });
  const Spec& spec = tree->head().spec;
  if (!spec.excluded.empty())
    context.events().note(
        formatted("the tree was saved {}", describe_option(spec_option("exclude"), spec)));

  RepairResult result = Repair(request, *tree, context).run();
  if (!spec.lists_folders && !result.left.files.empty())
    result.left.files.front().expected.path = request.path;
  return result;
}

}  // namespace vkmr
