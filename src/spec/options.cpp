#include "spec/options.hpp"

#include <array>
#include <bit>

#include "base/hex.hpp"
#include "spec/row_types.hpp"
#include "tree/shape.hpp"

namespace vkmr {
namespace {

using StoredValue = std::optional<std::string>;

StoredValue stored_if(bool is_stored, std::string_view value = "") {
  return is_stored ? StoredValue(value) : std::nullopt;
}

/// Completes the row of an option that turns a member on.
template <bool Spec::*kMember>
constexpr SpecOption switch_for(SpecOption option) {
  option.value_in = [](const Spec& spec) { return stored_if(spec.*kMember); };
  option.set = [](Spec& spec, std::string_view /*value*/) { spec.*kMember = true; };
  return option;
}

/// Completes the row of --sort or --no-sort.
template <bool kSorts>
constexpr SpecOption sorting(SpecOption option) {
  option.value_in = [](const Spec& spec) { return stored_if(spec.sorts_leaves == kSorts); };
  option.set = [](Spec& spec, std::string_view /*value*/) {
    if (spec.sorts_leaves == !kSorts) throw InputError("--sort cannot go with --no-sort");
    spec.sorts_leaves = kSorts;
  };
  option.check = [](const Spec& spec) {
    if (!spec.scheme->sorts_pairs)
      throw InputError("--sort and --no-sort need --scheme openzeppelin or keccak");
  };
  return option;
}

std::vector<std::string_view> scheme_names() {
  std::vector<std::string_view> names;
  for (const Scheme* scheme : all_schemes()) names.push_back(scheme->name);
  return names;
}

std::vector<std::string_view> encoding_names() {
  return {kEncodingNames.begin(), kEncodingNames.end()};
}

void check_encoding(const Spec& spec) {
  if (describes_block(spec.encoding) && *spec.scheme != bitcoin_scheme()) {
    throw InputError(
        "--input txid, tx, wtx and block describe a Bitcoin block, so they need --scheme bitcoin");
  }
  if (spec.encoding == Encoding::block && (spec.nul_separated || spec.header_lines > 0))
    throw InputError("--input block has no lines, so it cannot go with --header or -z");
}

void check_types(const Spec& spec) {
  if (spec.scheme->row_encoding == RowEncoding::none)
    throw InputError("--types needs --scheme openzeppelin or keccak");
  if (RowTypes(spec.types).count_in_sheet() == 0)
    throw InputError("--types needs a type other than index");
}

void set_columns(Spec& spec, std::string_view list) {
  // They must fit the head of a saved tree.
  constexpr std::size_t kMostBytes = 300;
  if (list.size() > kMostBytes)
    throw InputError("the names may have at most {} bytes; give numbers instead", kMostBytes);
  spec.columns.clear();
  for (const std::string& name : split(list, ",")) {
    if (trimmed(name).empty() || parse_unsigned(trimmed(name)) == 0U)
      throw InputError("expected names from the header, or numbers from 1, with commas between");
    spec.columns.push_back(lower_case(trimmed(name)));
  }
}

void check_columns(const Spec& spec) {
  const std::size_t wanted = RowTypes(spec.types).count_in_sheet();
  if (spec.columns.size() != wanted) {
    throw InputError("--columns names {}, and the types {} need {}",
                     counted(spec.columns.size(), "column"), spec.types, wanted);
  }
}

void check_decimals(const Spec& spec) {
  if (!RowTypes(spec.types).amount_column())
    throw InputError("--decimals needs a column of integers, such as uint256");
}

std::vector<std::string_view> row_encoding_names() { return {"abi", "packed"}; }

// Stored files use these names, since their words have no white space.
constexpr std::string_view kDelimiters = ",;\t |=";
std::vector<std::string_view> delimiter_names() {
  return {"comma", "semicolon", "tab", "space", "pipe", "equals"};
}

void set_delimiter(Spec& spec, std::string_view value) {
  const bool is_itself = value.size() == 1 && kDelimiters.find(value) != std::string_view::npos;
  spec.delimiter =
      is_itself ? value.front()
                : kDelimiters[position_among(delimiter_names(), value == "\\t" ? "tab" : value)];
}

std::vector<std::string_view> link_rules() { return {"follow", "record", "skip"}; }

void check_scheme(const Spec& spec) {
  const std::string_view types = spec.scheme->fixed_types;
  if (!types.empty() &&
      (spec.types != types || !spec.sorts() || spec.row_encoding() != spec.scheme->row_encoding)) {
    throw InputError("--scheme {} has its own types, order and encoding; for others, use keccak",
                     spec.scheme->name);
  }
  const std::optional<BlockRule>& rule = spec.scheme->blocks;
  if (!rule) return;
  const std::uint64_t size = spec.chunk_size.value_or(0);
  if (!std::has_single_bit(size) || size < rule->least_size || size > rule->most_size) {
    throw InputError(
        "in {}, --chunk-size must be {}", spec.scheme->name,
        rule->least_size == rule->most_size
            ? std::to_string(rule->most_size)
            : formatted("a power of two from {} to {}", rule->least_size, rule->most_size));
  }
  if (spec.links == Links::record) spec.scheme->require_records("records for links");
}

void check_salt(const Spec& spec) {
  const std::size_t longest = spec.scheme->blocks ? spec.scheme->blocks->longest_salt : 0;
  if (longest == 0) throw InputError("--salt needs --scheme fsverity or dmverity");
  if (spec.salt.size() / 2 > longest)
    throw InputError("in {}, a salt has at most {} bytes", spec.scheme->name, longest);
}

void check_folder(const Spec& spec) {
  // In the other schemes, files of two lengths can have one root.
  if (spec.chunk_size && *spec.scheme != rfc6962_scheme() && !spec.scheme->blocks)
    throw InputError("a folder whose files are cut into chunks needs --scheme rfc6962");
}

/// These would be taken for the name or the escapes of a tagged line.
constexpr std::string_view kEncodedInWords = "()\\";

void add_patterns(Spec& spec, std::string_view lines) {
  for (std::string& pattern : split(lines, "\n")) {
    if (pattern.ends_with('\r')) pattern.pop_back();
    if (!trimmed(pattern).empty() && !pattern.starts_with('#')) spec.excluded.push_back(pattern);
  }
  if (spec.excluded.empty())
    throw InputError("it has no pattern; write \\# for a name that starts with #");
  // They must fit the head of a saved tree.
  constexpr std::size_t kMostBytes = 3000;
  if (percent_encoded(joined(spec.excluded, "\n"), kEncodedInWords).size() > kMostBytes)
    throw InputError("the patterns may take {} bytes of a tagged line in all", kMostBytes);
}

constexpr std::array kSpecOptions{
    SpecOption{
        .word = "scheme",
        .flags = "--scheme",
        .placeholder = "SCHEME",
        .help = "bitcoin (default), rfc6962, keccak, openzeppelin or uniswap",
        .value_in = [](const Spec& spec) { return StoredValue(spec.scheme->name); },
        .set =
            [](Spec& spec, std::string_view name) {
              spec.scheme = all_schemes()[position_among(scheme_names(), name)];
            },
        .check = check_scheme,
        .choices = scheme_names,
    },
    SpecOption{
        .word = "input",
        .flags = "--input",
        .placeholder = "KIND",
        .help = "What a line holds: text (default), hex, base64, hash, txid, tx, wtx or block",
        .value_in =
            [](const Spec& spec) {
              return stored_if(spec.encoding != Encoding::text, name_of(spec.encoding));
            },
        .set =
            [](Spec& spec, std::string_view name) {
              spec.encoding = static_cast<Encoding>(position_among(kEncodingNames, name));
            },
        .check = check_encoding,
        .choices = encoding_names,
    },
    SpecOption{
        .word = "header",
        .flags = "--header",
        .placeholder = "N",
        .help = "Skip the first N lines",
        .value_in =
            [](const Spec& spec) {
              return stored_if(spec.header_lines > 0, std::to_string(spec.header_lines));
            },
        .set =
            [](Spec& spec, std::string_view count) {
              spec.header_lines = within(parse_unsigned(count), 0, kMaxLeaves);
            },
        .varies_by_input = true,
    },
    SpecOption{
        .word = "chunk-size",
        .flags = "--chunk-size",
        .placeholder = "BYTES",
        .help = "Cut binary input into records of this size, not into lines",
        .value_in =
            [](const Spec& spec) {
              return stored_if(spec.chunk_size.has_value(),
                               std::to_string(spec.chunk_size.value_or(0)));
            },
        .set =
            [](Spec& spec, std::string_view size) {
              spec.chunk_size = within(parse_size(size), 1, kMaxLeaves);
            },
        .excludes = "input header nul",
    },
    SpecOption{
        .word = "salt",
        .flags = "--salt",
        .placeholder = "HEX",
        .help = "The salt of dmverity or fsverity; none by default",
        .value_in = [](const Spec& spec) { return stored_if(!spec.salt.empty(), spec.salt); },
        // veritysetup writes a dash for no salt.
        .set = [](Spec& spec,
                  std::string_view hex) { spec.salt = hex == "-" ? "" : to_hex(from_hex(hex)); },
        .check = check_salt,
    },
    SpecOption{
        .word = "types",
        .flags = "--types",
        .placeholder = "TYPES",
        .help = "Read CSV rows of these types, such as address,uint256",
        .value_in = [](const Spec& spec) { return stored_if(!spec.types.empty(), spec.types); },
        .set = [](Spec& spec, std::string_view names) { spec.types = RowTypes(names).text(); },
        .excludes = "input chunk-size exact nul",
        .check = check_types,
    },
    SpecOption{
        .word = "columns",
        .flags = "--columns",
        .placeholder = "NAMES",
        .help = "The columns that have those types, by header name or by number from 1",
        .value_in =
            [](const Spec& spec) {
              return stored_if(!spec.columns.empty(), joined(spec.columns, ","));
            },
        .set = set_columns,
        .needs = "types",
        .check = check_columns,
        .varies_by_input = true,
    },
    SpecOption{
        .word = "decimals",
        .flags = "--decimals",
        .placeholder = "N",
        .help = "Read amounts such as 12.5 for a token with N decimals",
        .value_in =
            [](const Spec& spec) {
              return stored_if(spec.decimals.has_value(),
                               std::to_string(spec.decimals.value_or(0)));
            },
        .set =
            [](Spec& spec, std::string_view count) {
              constexpr unsigned kDigitsInWord = 77;
              spec.decimals =
                  static_cast<unsigned>(within(parse_unsigned(count), 0, kDigitsInWord));
            },
        .needs = "types",
        .check = check_decimals,
    },
    SpecOption{
        .word = "encoding",
        .flags = "--encoding",
        .placeholder = "NAME",
        .help = "Encode rows as abi or packed, in place of the scheme's way",
        .value_in =
            [](const Spec& spec) {
              return stored_if(spec.chosen_row_encoding.has_value(),
                               spec.chosen_row_encoding == RowEncoding::abi ? "abi" : "packed");
            },
        .set =
            [](Spec& spec, std::string_view name) {
              spec.chosen_row_encoding = position_among(row_encoding_names(), name) == 0
                                             ? RowEncoding::abi
                                             : RowEncoding::packed;
            },
        .needs = "types",
        .choices = row_encoding_names,
    },
    SpecOption{
        .word = "delimiter",
        .flags = "--delimiter",
        .placeholder = "NAME",
        .help = "Split CSV cells at a comma, semicolon, tab, space, pipe or equals sign",
        .value_in =
            [](const Spec& spec) {
              return spec.delimiter
                         ? StoredValue(delimiter_names()[kDelimiters.find(*spec.delimiter)])
                         : std::nullopt;
            },
        .set = set_delimiter,
        .needs = "types",
        .varies_by_input = true,
        .choices = delimiter_names,
    },
    sorting<true>({.word = "sort", .flags = "--sort", .help = "Sort the leaves, in keccak"}),
    sorting<false>({
        .word = "no-sort",
        .flags = "--no-sort",
        .help = "Keep the leaves in their order, in openzeppelin",
        // Only keccak is built from several inputs, and there it is the default.
        .varies_by_input = true,
    }),
    switch_for<&Spec::exact>({
        .word = "exact",
        .flags = "--exact",
        .help = "Keep empty lines, CRs, NULs and byte order marks",
    }),
    switch_for<&Spec::nul_separated>({
        .word = "nul",
        .flags = "-z",
        .help = "Records end in NUL, not in a line end",
    }),
    switch_for<&Spec::decompresses>({
        .word = "decompress",
        .flags = "-d,--decompress",
        .help = "Read what is inside gzip and zstd input",
        .varies_by_input = true,
    }),
    switch_for<&Spec::lists_folders>({
        .word = "recursive",
        .flags = "-r,--recursive",
        .help = "Give one root for all the files in a folder",
        .excludes = "input header types exact nul decompress",
        .check = check_folder,
    }),
    SpecOption{
        .word = "links",
        .flags = "--links",
        .placeholder = "RULE",
        .help = "What to do with a folder's symbolic links: follow (default), record or skip",
        // Release 1.1.0 skipped links and wrote no word for that.
        .value_in =
            [](const Spec& spec) {
              return stored_if(spec.lists_folders && spec.links != Links::skip,
                               link_rules()[static_cast<std::size_t>(spec.links)]);
            },
        .set =
            [](Spec& spec, std::string_view rule) {
              spec.links = static_cast<Links>(position_among(link_rules(), rule));
            },
        .needs = "recursive",
        .choices = link_rules,
    },
    SpecOption{
        .word = "exclude",
        .flags = "--exclude",
        .placeholder = "GLOB",
        .help = "Leave out of a folder what this matches, as in .gitignore",
        .value_in =
            [](const Spec& spec) {
              return stored_if(!spec.excluded.empty(), joined(spec.excluded, "\n"));
            },
        .set = add_patterns,
        .needs = "recursive",
        .is_repeatable = true,
    },
};

}  // namespace

std::span<const SpecOption> spec_options() { return kSpecOptions; }

const SpecOption& spec_option(std::string_view word) {
  for (const SpecOption& option : kSpecOptions) {
    if (option.word == word) return option;
  }
  throw InputError("it has the option '{}', which this vkmr does not know; use a newer vkmr",
                   excerpt(word));
}

void check_spec(const Spec& spec) {
  for (const SpecOption& option : kSpecOptions) {
    if (!option.value_in(spec)) continue;
    for (const std::string& word : split(option.excludes, " ")) {
      if (!word.empty() && spec_option(word).value_in(spec))
        throw InputError("{} cannot go with {}", option.flag(), spec_option(word).flag());
    }
    if (!option.needs.empty() && !spec_option(option.needs).value_in(spec))
      throw InputError("{} needs {}", option.flag(), spec_option(option.needs).flag());
    if (option.check != nullptr) option.check(spec);
  }
}

std::string spec_words(const Spec& spec) {
  std::vector<std::string> words;
  for (const SpecOption& option : kSpecOptions) {
    if (const StoredValue value = option.value_in(spec))
      words.push_back(formatted("{}{}{}", option.word, value->empty() ? "" : "=",
                                percent_encoded(*value, kEncodedInWords)));
  }
  return joined(words, " ");
}

Spec parse_spec_words(std::string_view words) {
  Spec spec{.links = Links::skip};
  for (const std::string& word : split(words, " ")) {
    const std::size_t equals = word.find('=');
    const SpecOption& option = spec_option(word.substr(0, equals));
    at_place(formatted("bad option '{}'", excerpt(word)), [&] {
      option.set(spec, equals == std::string::npos ? "" : percent_decoded(word.substr(equals + 1)));
    });
  }
  if (!spec.lists_folders) spec.links = Links::follow;
  // A signed line must not have two readings, as one with a repeated word would.
  if (spec_words(spec) != words)
    throw InputError("its list of options lacks a word, repeats one, or has them out of order");
  check_spec(spec);
  return spec;
}

const SpecOption* first_difference(const Spec& one, const Spec& other) {
  for (const SpecOption& option : kSpecOptions) {
    if (!option.varies_by_input && option.value_in(one) != option.value_in(other)) return &option;
  }
  return nullptr;
}

std::string describe_option(const SpecOption& option, const Spec& spec) {
  StoredValue value = option.value_in(spec);
  // Stored files omit these two choices.
  if (option.word == "links" && !value) value = "skip";
  if (option.word == "input" && !value) value = option.choices().front();
  if (!value) return formatted("without {}", option.flag());
  return formatted("with {}{}{}", option.flag(), value->empty() ? "" : " ",
                   printable(joined(split(*value, "\n"), " ")));
}

}  // namespace vkmr
