#include "api/options.hpp"

#include <cstddef>

#include "api/boundary.hpp"
#include "base/text.hpp"
#include "schemes/table.hpp"

namespace vkmr::api {
namespace {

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
  if (options.spec != nullptr) {
    if (options.scheme != nullptr || options.input != nullptr || options.header_lines > 0 ||
        options.chunk_size > 0 || (options.flags & ~std::uint64_t{VKMR_KEEP_LEAVES}) != 0)
      throw InputError(
          "`spec` has all the options, so `scheme`, `input`, `header_lines`, `chunk_size` and the "
          "flags for lines must be zero");
    return words_in(options.spec).spec;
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

std::optional<Digest> digest_at(const std::uint8_t* bytes) {
  if (bytes == nullptr) return std::nullopt;
  return digest_from_bytes({bytes, sizeof(Digest)});
}

}  // namespace

EngineChoice choice_in(const vkmr_context_options& options) {
  EngineChoice choice;
  if (options.device != nullptr) choice.device = options.device;
  if (choice.device.empty()) throw InputError("`device` is empty");
  if (options.threads > Tuning::kMaxThreads)
    throw InputError("`threads` may be at most {}", Tuning::kMaxThreads);
  if (options.threads > 0) choice.tuning.threads = static_cast<unsigned>(options.threads);
  return choice;
}

GivenWords words_in(const char* spec) {
  return at_place("`spec`", [&] { return GivenWords(spec); });
}

TreeStart start_in(const vkmr_tree_options& options) {
  const GivenSpec given = spec_in(options);
  if (options.state == nullptr) return TreeStart::empty(given, options.first_index);
  if (options.first_index > 0) throw InputError("`first_index` cannot go with `state`");
  return at_place("state", [&] { return TreeStart::resumed(parse_state(options.state), given); });
}

Trusted trusted_in(const vkmr_trusted& given) {
  Trusted trusted{
      .root = digest_at(&required(given.root, "root")).value(),
      .size = given.records > 0 ? std::optional(given.records) : std::nullopt,
      .spec = {.scheme = given.scheme != nullptr ? &scheme_named(given.scheme) : &default_scheme(),
               .encoding = encoding_in(given.input)},
      .old_root = digest_at(given.old_root),
      .leaf = digest_at(given.leaf)};
  if (given.spec != nullptr) {
    if (given.scheme != nullptr || given.input != nullptr)
      throw InputError("`spec` cannot go with `scheme` or `input`");
    const GivenWords words = words_in(given.spec);
    if (words.records && trusted.size.value_or(*words.records) != words.records)
      throw InputError("`spec` and `records` have different sizes");
    if (words.records) trusted.size = words.records;
    trusted.spec = words.spec.with_defaults();
    trusted.record_is_line = !trusted.spec.types.empty();
  }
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

}  // namespace vkmr::api
