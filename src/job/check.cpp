#include "job/check.hpp"

#include <algorithm>

#include "base/task_group.hpp"
#include "dataset/file_hashes.hpp"
#include "dataset/named_input.hpp"
#include "job/run/states.hpp"
#include "job/similar_names.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

/// So that a list of any length takes little memory.
constexpr std::size_t kLinesAtOnce = 16384;

/// Anyone can make a file whose SHA-256 is a given root, from what the tree has hashed last. Nobody
/// should be sent to sha256sum with such a file.
bool may_be_last_hashed(const std::string& name, const Spec& spec) {
  const std::optional<std::uint64_t> size = os::size_of_separate_file(name);
  if (!size || spec.scheme->blocks) return true;
  if (*spec.scheme != rfc6962_scheme()) return size == sizeof(Digest);
  const auto start = os::read_regular_file(name, 1).value_or(std::vector<std::uint8_t>());
  if (start == std::vector<std::uint8_t>{0}) return *size - 1 <= spec.chunk_size.value_or(*size);
  return size == 1 + 2 * sizeof(Digest);
}

class ListCheck {
 public:
  ListCheck(const CheckRequest& request, const Context& context,
            const std::function<void(const Dataset&, Verdict)>& publish)
      : request_(request), context_(context), publish_(publish) {
    // A list may have both files and folders, and each gets the options that apply to it.
    const Spec given = (request.are_sums ? request.spec.for_sums() : request.spec).completed();
    of_folders_ = {.scheme = given.scheme,
                   .chunk_size = given.lists_folders ? given.chunk_size : std::nullopt,
                   .sorts_leaves = given.sorts_leaves,
                   .lists_folders = true,
                   .links = given.links,
                   .excluded = given.excluded};
    of_files_ = given.lists_folders && !request.are_sums ? given : given.for_one_file();
    check_spec(of_files_);
  }

  CheckResult run() && {
    const auto attempt = [&](const std::function<void()>& step) {
      try {
        step();
      } catch (const InputError& error) {
        context_.events().fail(error);
        result_.is_list_unreadable = true;
      }
    };
    attempt([&] {
      if (is_of_kind(request_.list, os::EntryKind::folder))
        throw with_hint(
            InputError("{}: it is a folder, not a list of roots", printable(request_.list)),
            "`vkmr --expect LIST FOLDER` checks a folder under any name");
      for_each_line(request_.list,
                    [&](std::string_view line, std::uint64_t number) { add(line, number); });
    });
    attempt([&] { reading(request_.list, [&] { check_pending(); }); });
    return result_;
  }

 private:
  void add(std::string_view text, std::uint64_t number) {
    if (trimmed(text).empty() || text.starts_with('#')) return;
    try {
      add(parse_check_line(text.substr(text.find_first_not_of(" \t"))));
    } catch (InputError& error) {
      // Data that was given in place of a list would have one message for each of its lines.
      constexpr std::uint64_t kMostNamed = 5;
      error.add_place(formatted("line {}", number));
      error.add_place(display_name(request_.list));
      if (++result_.bad_lines <= kMostNamed) context_.events().fail(error);
    }
    if (datasets_.size() == kLinesAtOnce) check_pending();
  }

  void add(const CheckLine& line) {
    const std::vector<std::string>& names = line.names;
    if (request_.list == kStandardInput && Inputs{names}.include_standard_input())
      throw InputError("it is for standard input, which holds the list");
    const auto is_missing = [](const std::string& name) {
      return is_of_kind(name, os::EntryKind::missing);
    };
    if (request_.ignores_missing && std::all_of(names.begin(), names.end(), is_missing)) {
      ++result_.missing;
      if (const auto how = explain_missing_name(names.front()))
        context_.events().warn(
            formatted("{}: passed over as missing, but {}", display_name(names.front()), *how));
      return;
    }
    const bool is_untagged_folder = !line.tag && is_of_kind(names.front(), os::EntryKind::folder);
    datasets_.push_back(line.tag ? Dataset{names, line.tag->spec, SpecOrigin::stored}
                                 : Dataset{names, is_untagged_folder ? of_folders_ : of_files_});
    roots_.push_back(TrustedRoot::of(line));
  }

  void check_pending() {
    const auto check = [&](std::size_t position, Context& own) {
      const Dataset& dataset = datasets_[position];
      BuildRequest build;
      if (request_.checks_prefixes) build.prefix_size = prefix_size_of(roots_[position]);
      const HashedData data = hash_dataset(dataset, new_state(dataset.spec), build, own);
      if (request_.on_tree) own.deliver([this, data] { request_.on_tree(data); });
      check_tree_or_prefix(
          data.tree, display_name(dataset), own.events(), [&](const BuiltTree& tree) {
            hold_to(roots_[position], tree, {request_.spec.has("scheme"), data.reading.leaves});
          });
      own.deliver([this, position] {
        if (!roots_[position].tag) sha256_tries_left_ = 0;
        publish_(datasets_[position], Verdict::ok);
      });
    };
    const ScopeExit forget_lines([this] {
      result_.checked += datasets_.size();
      datasets_.clear();
      roots_.clear();
    });
    for_each_dataset(datasets_, context_, check, std::bind_front(&ListCheck::fail, this));
  }

  /// Whether a line that has failed has the SHA-256 of its file. That never makes it pass.
  bool is_from_sha256sum(std::size_t position) {
    const std::string& name = datasets_[position].names.front();
    if (roots_[position].tag || sha256_tries_left_ == 0) return false;
    --sha256_tries_left_;
    try {
      return !may_be_last_hashed(name, datasets_[position].spec) &&
             hash_file(name) == roots_[position].root;
    } catch (const InputError&) {
      return false;
    }
  }

  void fail(std::size_t position, const Error& error) {
    if (is_from_sha256sum(position)) throw InputError("{}", kIsFromSha256sum);
    const std::string& name = datasets_[position].names.front();
    const auto how =
        is_of_kind(name, os::EntryKind::missing) ? explain_missing_name(name) : std::nullopt;

    // A file that has lost all its records differs from the one that was listed.
    const bool is_empty = dynamic_cast<const EmptyTreeError*>(&error) != nullptr;
    const bool is_mismatch = is_empty || error.kind() == ErrorKind::mismatch;
    if (dynamic_cast<const WrongRootError*>(&error) != nullptr) {
      result_.has_untagged_mismatch = result_.has_untagged_mismatch || !roots_[position].tag;
    } else if (is_empty) {
      context_.events().fail(MismatchError("{}", error.what()));
    } else {
      context_.events().fail(how ? with_hint(error, *how) : error);
    }
    ++(is_mismatch ? result_.mismatches : result_.unreadable);
    publish_(datasets_[position], is_mismatch ? Verdict::mismatch : Verdict::unreadable);
  }

  const CheckRequest& request_;
  const Context& context_;
  const std::function<void(const Dataset&, Verdict)>& publish_;
  Spec of_files_;
  Spec of_folders_;
  // The lines that are not yet checked.
  std::vector<Dataset> datasets_;
  std::vector<TrustedRoot> roots_;
  CheckResult result_;
  /// Each try reads a file again. Once an untagged line has passed, the list is known to be ours.
  int sha256_tries_left_ = 3;
};

}  // namespace

CheckResult check_list(const CheckRequest& request, const Context& context,
                       const std::function<void(const Dataset&, Verdict)>& publish) {
  return ListCheck(request, context, publish).run();
}

}  // namespace vkmr
