// The functions of vkmr.h. They convert arguments and results; every rule is in job/.

#include "vkmr.h"

#include <cstddef>

#include "api/boundary.hpp"
#include "base/text.hpp"
#include "formats/proof_formats.hpp"
#include "job/run/engine_pool.hpp"
#include "job/run/growing_tree.hpp"
#include "job/run/states.hpp"
#include "job/verify_proofs.hpp"
#include "schemes/table.hpp"
#include "spec/given_spec.hpp"

using namespace vkmr;
using namespace vkmr::api;

struct vkmr_context {
  EnginePool engines;
};

struct vkmr_tree {
  GrowingTree records;
  /// What was last handed out.
  std::string text;
};

namespace {

// Where each struct ended in the first release. These never change.
constexpr std::size_t kFirstContextOptions = offsetof(vkmr_context_options, device) + sizeof(void*);
constexpr std::size_t kFirstTreeOptions = offsetof(vkmr_tree_options, state) + sizeof(void*);
constexpr std::size_t kFirstTrusted = offsetof(vkmr_trusted, input) + sizeof(void*);

EngineChoice choice_in(const vkmr_context_options& options) {
  EngineChoice choice;
  if (options.device != nullptr) choice.device = options.device;
  if (choice.device.empty()) throw InputError("`device` is empty");
  if (options.threads > Tuning::kMaxThreads)
    throw InputError("`threads` may be at most {}", Tuning::kMaxThreads);
  if (options.threads > 0) choice.tuning.threads = static_cast<unsigned>(options.threads);
  return choice;
}

Encoding encoding_in(const char* name) {
  if (name == nullptr) return Encoding::text;
  return at_place(formatted("unknown input '{}'", excerpt(name)),
                  [&] { return GivenSpec().set("input", name).unchecked().encoding; });
}

GivenSpec spec_in(const vkmr_tree_options& options) {
  constexpr std::uint64_t kKnownFlags = VKMR_EXACT | VKMR_NUL_SEPARATED | VKMR_KEEP_LEAVES;
  if ((options.flags & ~kKnownFlags) != 0) {
    throw InputError("a flag is set that libvkmr {} does not have", VKMR_VERSION);
  }
  GivenSpec given;
  if (options.scheme != nullptr) given.set("scheme", scheme_named(options.scheme).name);
  if (options.input != nullptr) given.set("input", name_of(encoding_in(options.input)));
  at_place("`header_lines`", [&] { given.set("header", std::to_string(options.header_lines)); });
  if (options.chunk_size > 0)
    at_place("`chunk_size`", [&] { given.set("chunk-size", std::to_string(options.chunk_size)); });
  if ((options.flags & VKMR_EXACT) != 0) given.set("exact");
  if ((options.flags & VKMR_NUL_SEPARATED) != 0) given.set("nul");
  return given;
}

/// The state that the tree starts from, and the spec of its further inputs.
std::pair<SavedState, Spec> start_in(const vkmr_tree_options& options) {
  const GivenSpec given = spec_in(options);
  require_streaming(given.unchecked());
  if (options.state == nullptr) return {new_state(given.with_defaults()), given.with_defaults()};
  return at_place("state", [&] {
    SavedState state = parse_state(options.state);
    Spec spec = continue_state(state, given);
    spec.decompresses = false;  // The library reads no archives.
    return std::pair(state, spec);
  });
}

std::optional<Digest> digest_at(const std::uint8_t* bytes) {
  if (bytes == nullptr) return std::nullopt;
  return digest_from_bytes({bytes, sizeof(Digest)});
}

Trusted trusted_in(const vkmr_trusted& given) {
  Trusted trusted{
      .root = digest_at(&required(given.root, "root")).value(),
      .size = given.records > 0 ? std::optional(given.records) : std::nullopt,
      .spec = {.scheme = given.scheme != nullptr ? &scheme_named(given.scheme) : &default_scheme(),
               .encoding = encoding_in(given.input)},
      .old_root = digest_at(given.old_root),
      .leaf = digest_at(given.leaf)};
  if (given.record != nullptr || given.record_size > 0) {
    if (trusted.leaf) throw InputError("`record` cannot go with `leaf`");
    trusted.record = text_of(bytes_at(given.record, given.record_size, "record"));
  }
  // Any record would pass. A caller may have meant an empty one, or forgotten it.
  if (!trusted.record && !trusted.leaf && !trusted.old_root) {
    throw InputError("`record`, `leaf` and `old_root` are all NULL");
  }
  return trusted;
}

/// For a call that appends. Even a bad argument loses records, and so must end the tree.
template <class Append>
vkmr_status appending(vkmr_tree* tree, const Append& append) {
  return guarded([&] {
    GrowingTree& records = required(tree, "tree").records;
    records.fail_tree_on_error([&] { append(records); });
  });
}

/// For a call that hands out a text.
template <class Write>
vkmr_status giving_text(vkmr_tree* tree, const char** text, const Write& write) {
  return guarded([&] {
    required(text, "text") = nullptr;
    required(tree, "tree").text = write(required(tree, "tree").records);
    *text = tree->text.c_str();
  });
}

}  // namespace

const char* vkmr_message() { return last_message(); }

const char* vkmr_version() { return VKMR_VERSION; }

vkmr_status vkmr_context_new(const vkmr_context_options* options, vkmr_context** context) {
  return guarded([&] {
    required(context, "context") = nullptr;
    *context = new vkmr_context{EnginePool(choice_in(read_struct(options, kFirstContextOptions)))};
  });
}

void vkmr_context_free(vkmr_context* context) {
  guarded([&] { delete context; });
}

vkmr_status vkmr_tree_new(vkmr_context* context, const vkmr_tree_options* options,
                          vkmr_tree** tree) {
  return guarded([&] {
    required(tree, "tree") = nullptr;
    const vkmr_tree_options known = read_struct(options, kFirstTreeOptions);
    const auto [start, spec] = start_in(known);
    auto engine = required(context, "context").engines.engine_for(start.range.scheme());
    *tree = new vkmr_tree{
        GrowingTree(std::move(engine), start, spec, (known.flags & VKMR_KEEP_LEAVES) != 0)};
  });
}

void vkmr_tree_free(vkmr_tree* tree) {
  guarded([&] { delete tree; });
}

vkmr_status vkmr_tree_write(vkmr_tree* tree, const void* bytes, size_t size) {
  return appending(tree,
                   [&](GrowingTree& growing) { growing.write(bytes_at(bytes, size, "bytes")); });
}

vkmr_status vkmr_tree_add(vkmr_tree* tree, const void* records, const size_t* sizes, size_t count) {
  return appending(tree, [&](GrowingTree& growing) {
    const std::span all_sizes(count > 0 ? &required(sizes, "sizes") : nullptr, count);
    std::size_t total = 0;
    for (const std::size_t size : all_sizes) {
      if (size > SIZE_MAX - total) throw InputError("`sizes` add up to more than memory can hold");
      total += size;
    }
    growing.add(bytes_at(records, total, "records"), all_sizes);
  });
}

vkmr_status vkmr_tree_read(vkmr_tree* tree, int descriptor) {
  return appending(tree, [&](GrowingTree& growing) { growing.read(os::File::borrow(descriptor)); });
}

vkmr_status vkmr_tree_root(vkmr_tree* tree, uint8_t root[32], uint64_t* records) {
  return guarded([&] {
    required(root, "root");
    const SavedState state = required(tree, "tree").records.state();
    const Digest digest = in_order(tree->records.root(state), state.order());
    std::copy(digest.begin(), digest.end(), root);
    if (records != nullptr) *records = state.range.end();
  });
}

vkmr_status vkmr_tree_state(vkmr_tree* tree, const char** text) {
  return giving_text(tree, text,
                     [](GrowingTree& growing) { return format_state(growing.state()); });
}

vkmr_status vkmr_tree_prove(vkmr_tree* tree, uint64_t index, const char** json) {
  return giving_text(tree, json, [&](GrowingTree& growing) {
    std::string line;
    const InclusionProof proof = growing.prove(index);
    make_proof_writer(json_format(), {.spec = {proof.scheme}, .order = growing.order()})
        ->write(proof, line);
    return line;
  });
}

vkmr_status vkmr_tree_prove_consistency(vkmr_tree* tree, uint64_t old_size, const char** json) {
  return giving_text(tree, json, [&](GrowingTree& growing) {
    return json_format().write_consistency(growing.prove_consistency(old_size), growing.order());
  });
}

vkmr_status vkmr_verify(const char* proofs, size_t size, const vkmr_trusted* trusted) {
  return guarded([&] {
    const vkmr_trusted known = read_struct(&required(trusted, "trusted"), kFirstTrusted);
    verify_proofs(ByteInput(memory_storage(bytes_at(proofs, size, "proofs"))), trusted_in(known),
                  {});
  });
}
