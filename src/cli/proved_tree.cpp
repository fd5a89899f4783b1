#include "cli/proved_tree.hpp"

#include "dataset/named_input.hpp"
#include "log/log_files.hpp"
#include "os/folder.hpp"

namespace vkmr::cli {

bool names_log(const Options& options) {
  return options.tree &&
         (is_url(*options.tree) ||
          (options.tree != kStandardInput && os::kind_at(*options.tree) == os::EntryKind::folder));
}

void prepare_for_proofs(RowLedger& rows, const Options& options) {
  rows.keep_values();
  if (options.address) rows.seek_address(*options.address);
}

std::unique_ptr<ProvedTree> ProvedTree::of(const Options& options,
                                           const SignatureChecks& signatures) {
  if (!options.tree) return proved_from_input(options);
  if (names_log(options)) return proved_from_log(options, signatures);

  const std::string& name = *options.tree;
  std::optional<ByteInput> input;
  std::unique_ptr<ProvedTree> dump;
  reading(name, [&] {
    ByteStream& stream = input.emplace(open_input(name)).stream();
    if (claims_to_be_tree(stream.look_ahead(kTreeHeadSize))) return;
    read_as_text(*input);
    if (!trimmed(input->stream().look_ahead(kTreeHeadSize)).starts_with('{'))
      throw InputError("not a saved tree, nor a dump of OpenZeppelin's");
    input->read_unchanged([&] { dump = proved_from_dump(options, input->stream()); });
  });
  if (dump) return dump;
  const bool is_file = name != kStandardInput && os::is_regular_file(name);
  return proved_from_saved_tree(
      options,
      is_file ? SavedTree::open(name) : SavedTree::copy_of(display_name(name), input->stream()));
}

}  // namespace vkmr::cli
