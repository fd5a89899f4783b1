#include "formats/check_list.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "formats/text_file.hpp"
#include "spec/options.hpp"
#include "tree/shape.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kTagMark = "VKMR-";
constexpr std::uint64_t kTagVersion = 1;
constexpr std::string_view kBetweenNames = ") (";
constexpr std::string_view kBeforeRoot = ") = ";
constexpr std::string_view kConcat = " concat";
constexpr std::string_view kRecords = "records=";
constexpr const char* kDisordered = "its tag lacks a word, repeats one, or has them out of order";
constexpr std::size_t kRootDigits = 2 * sizeof(Digest);

std::string escaped_name(std::string_view name) {
  std::string escaped;
  escaped.reserve(name.size());
  for (const char character : name) {
    if (character == '\n' || character == '\r') {
      escaped += character == '\n' ? "\\n" : "\\r";
    } else {
      escaped.append(character == '\\' ? 2 : 1, character);
    }
  }
  return escaped;
}

std::string unescaped_name(std::string_view escaped) {
  std::string name;
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    if (escaped[at] != '\\') {
      name += escaped[at];
      continue;
    }
    const std::size_t kind = ++at < escaped.size() ? std::string_view("\\nr ").find(escaped[at])
                                                   : std::string_view::npos;
    if (kind == std::string_view::npos) throw InputError("its name has a stray backslash");
    name += "\\\n\r "[kind];
  }
  return name;
}

/// The spec's words, with the number of records after the first.
std::string tag_words(const RootTag& tag, bool joins_files) {
  std::string words = spec_words(tag.spec);
  words.insert(std::min(words.find(' '), words.size()), formatted(" {}{}", kRecords, tag.records));
  return joins_files ? words.append(kConcat) : words;
}

RootTag parse_tag_words(std::string_view text) {
  if (text.ends_with(kConcat)) text.remove_suffix(kConcat.size());
  std::vector<std::string> words = split(text, " ");
  if (words.size() < 2 || !words[1].starts_with(kRecords)) throw InputError(kDisordered);
  const auto records = parse_unsigned(words[1].substr(kRecords.size()));
  if (!records || *records > kMaxLeaves)
    throw InputError("its tag has a bad number: '{}'", excerpt(words[1]));
  if (words[1].substr(kRecords.size()) != std::to_string(*records)) throw InputError(kDisordered);
  words.erase(words.begin() + 1);
  // The lines of a list mostly have the same options, which are slow to parse.
  thread_local std::pair<std::vector<std::string>, Spec> last;
  if (last.first != words) last = {words, parse_spec_words(joined(words, " "))};
  return {last.second, *records};
}

/// Parses what follows "VKMR-" in a tagged line.
CheckLine parse_tagged(std::string_view line) {
  const std::string_view digits = line.substr(0, line.find(' '));
  const auto version = parse_unsigned(digits);
  if (!version) throw InputError("its tag has no version");
  check_version("tag", *version, kTagVersion);

  const std::size_t open = line.find(" (", digits.size() + 1);
  const std::size_t close = line.rfind(kBeforeRoot);
  if (close == std::string_view::npos || open > close)
    throw InputError("it does not end in `(NAME) = ROOT`");
  const std::string_view words = line.substr(digits.size() + 1, open - digits.size() - 1);
  const std::string_view names = line.substr(open + 2, close - open - 2);
  CheckLine parsed{
      parse_digest(line.substr(close + kBeforeRoot.size())),
      words.ends_with(kConcat) ? split(names, kBetweenNames) : std::vector{std::string(names)},
      parse_tag_words(words)};
  if (words.ends_with(kConcat) && parsed.names.size() < 2) throw InputError(kDisordered);
  return parsed;
}

CheckLine parse_untagged(std::string_view line) {
  if (line.starts_with("0x")) line.remove_prefix(2);
  if (line.starts_with("SHA256 (")) throw InputError("{}", kIsFromSha256sum);
  const std::string_view rest = line.substr(std::min(kRootDigits, line.size()));
  if (hex_prefix_size(line) != kRootDigits || !(rest.starts_with(' ') || rest.starts_with('\t'))) {
    throw InputError("expected `ROOT  NAME` or a tagged line of vkmr's, found '{}'", excerpt(line));
  }
  const std::size_t gap = rest.starts_with("  ") || rest.starts_with(" *") ? 2 : 1;
  return {parse_digest(line.substr(0, kRootDigits)), {std::string(rest.substr(gap))}};
}

}  // namespace

void append_checksum_line(std::string_view result, std::string_view name, std::string& out) {
  const bool is_escaped = std::any_of(name.begin(), name.end(), [](char byte) {
    return byte == '\\' || byte == '\n' || byte == '\r';
  });
  out.append(is_escaped ? 1 : 0, '\\').append(result).append("  ");
  (is_escaped ? out.append(escaped_name(name)) : out.append(name)) += '\n';
}

std::string checksum_line(std::string_view result, std::string_view name) {
  std::string line;
  append_checksum_line(result, name, line);
  return line;
}

std::string verdict_line(std::string_view name, std::string_view verdict) {
  if (name.find_first_of("\n\r") == std::string_view::npos)
    return formatted("{}: {}\n", name, verdict);
  return formatted("\\{}: {}\n", escaped_name(name), verdict);
}

std::string tagged_line(const Digest& root, std::span<const std::string> names,
                        const RootTag& tag) {
  std::vector<std::string> written;
  for (const std::string& name : names) {
    std::string& one = written.emplace_back(escaped_name(name));
    for (std::size_t at = 0;
         names.size() > 1 && (at = one.find(kBetweenNames, at)) != std::string::npos;)
      one.insert(++at, 1, '\\');
  }
  const std::string all = joined(written, kBetweenNames);
  return formatted("{}{}{} {} ({}{}{}\n", all.find('\\') != std::string::npos ? "\\" : "", kTagMark,
                   kTagVersion, tag_words(tag, names.size() > 1), all, kBeforeRoot,
                   tag.spec.scheme->shown(root));
}

CheckLine parse_check_line(std::string_view line) {
  const bool is_escaped = line.starts_with('\\');
  line.remove_prefix(is_escaped ? 1 : 0);
  CheckLine parsed = line.starts_with(kTagMark)
                         ? parse_tagged(trimmed(line.substr(kTagMark.size())))
                         : parse_untagged(line);
  for (std::string& name : parsed.names) {
    if (is_escaped) name = unescaped_name(name);
    if (name.empty() || name.find('\0') != std::string::npos) throw InputError("it names no file");
  }
  return parsed;
}

}  // namespace vkmr
