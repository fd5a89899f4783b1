#include "dataset/exclusions.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kAnyNames = "**";

/// Matches a list against a pattern of `size` places. `is_star(place)` says whether a place stands
/// for any number of items. `take(place, item)` gives the place after one that matches the item.
/// Only the last star is ever tried again, so no pattern takes exponential time.
template <class Items, class IsStar, class Take>
bool matches_with_stars(const Items& items, std::size_t size, IsStar is_star, Take take) {
  std::optional<std::pair<std::size_t, std::size_t>> after_star;
  for (std::size_t place = 0, item = 0;;) {
    if (place < size && is_star(place)) {
      after_star = {++place, item};
    } else if (item == items.size()) {
      return place == size;
    } else if (const auto next = place < size ? take(place, items[item]) : std::nullopt) {
      place = *next;
      ++item;
    } else if (after_star) {
      place = after_star->first;
      item = ++after_star->second;
    } else {
      return false;
    }
  }
}

/// Each class has pairs of a first and a last byte.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kByteClasses{
    {{"[:alnum:]", "09AZaz"},
     {"[:alpha:]", "AZaz"},
     {"[:blank:]", "\t\t  "},
     {"[:cntrl:]", "\1\37\177\177"},
     {"[:digit:]", "09"},
     {"[:graph:]", "!~"},
     {"[:lower:]", "az"},
     {"[:print:]", " ~"},
     {"[:punct:]", "!/:@[`{~"},
     {"[:space:]", "\t\n\r\r  "},
     {"[:upper:]", "AZ"},
     {"[:xdigit:]", "09AFaf"}}};

/// Takes one byte of a glob, after any backslash.
std::uint8_t take_literal(std::string_view& glob) {
  if (glob.size() > 1 && glob.front() == '\\') glob.remove_prefix(1);
  const std::uint8_t byte = bytes_of(glob).front();
  glob.remove_prefix(1);
  return byte;
}

/// Takes a set from just after its opening bracket. A set that never closes matches nothing.
bool take_set(std::string_view& glob, std::uint8_t byte) {
  const bool is_negated = glob.starts_with('!') || glob.starts_with('^');
  glob.remove_prefix(is_negated ? 1 : 0);
  bool is_in_set = false;
  for (bool is_first = true; is_first || !glob.starts_with(']'); is_first = false) {
    if (glob.empty()) return false;
    const auto named = std::find_if(kByteClasses.begin(), kByteClasses.end(),
                                    [&](const auto& one) { return glob.starts_with(one.first); });
    if (named != kByteClasses.end()) {
      glob.remove_prefix(named->first.size());
      for (Bytes ranges = bytes_of(named->second); !ranges.empty(); ranges = ranges.subspan(2))
        is_in_set = is_in_set || (ranges[0] <= byte && byte <= ranges[1]);
      continue;
    }
    const std::uint8_t first = take_literal(glob);
    const bool is_range = glob.size() > 1 && glob[0] == '-' && glob[1] != ']';
    glob.remove_prefix(is_range ? 1 : 0);
    const std::uint8_t last = is_range ? take_literal(glob) : first;
    is_in_set = is_in_set || byte == first || (first <= byte && byte <= last);
  }
  glob.remove_prefix(1);
  return is_in_set != is_negated;
}

bool matches_name(std::string_view glob, std::string_view name) {
  const auto take = [&](std::size_t place, std::uint8_t byte) -> std::optional<std::size_t> {
    std::string_view rest = glob.substr(place + 1);
    bool is_match = glob[place] == '?';
    if (glob[place] == '[') {
      is_match = take_set(rest, byte);
    } else if (!is_match) {
      rest = glob.substr(place);
      is_match = rest != "\\" && take_literal(rest) == byte;
    }
    return is_match ? std::optional(glob.size() - rest.size()) : std::nullopt;
  };
  return matches_with_stars(
      bytes_of(name), glob.size(), [&](std::size_t place) { return glob[place] == '*'; }, take);
}

/// Splits a pattern at each slash that is not inside a set.
std::vector<std::string> split_into_globs(std::string_view text) {
  std::vector<std::string> globs(1);
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    if (rest.starts_with('[')) {
      rest.remove_prefix(1);
      take_set(rest, '/');
    } else if (take_literal(rest) == '/') {
      globs.emplace_back();
      continue;
    }
    globs.back() += text.substr(0, text.size() - rest.size());
  }
  return globs;
}

}  // namespace

Exclusions::Exclusions(std::span<const std::string> patterns) {
  for (std::string_view text : patterns) {
    while (text.ends_with(' ') && !text.ends_with("\\ ")) text.remove_suffix(1);
    Pattern pattern{.is_negated = text.starts_with('!'), .needs_folder = text.ends_with('/')};
    text.remove_prefix(pattern.is_negated ? 1 : 0);
    text.remove_suffix(pattern.needs_folder ? 1 : 0);
    const bool is_anchored = text.find('/') != std::string_view::npos;
    pattern.globs = split_into_globs(text.substr(text.starts_with('/') ? 1 : 0));
    for (std::string& glob : pattern.globs) {
      if (glob.size() > 2 && glob.find_first_not_of('*') == std::string::npos) glob = kAnyNames;
    }
    // `a/**` matches what is inside `a`, and not `a` itself.
    if (pattern.globs.back() == kAnyNames) pattern.globs.emplace_back("*");
    if (!is_anchored) pattern.globs.emplace(pattern.globs.begin(), kAnyNames);
    patterns_.push_back(std::move(pattern));
  }
}

bool Exclusions::has(std::string_view path, bool is_folder) const {
  const std::vector<std::string> names = split(path, "/");
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& pattern) {
    const std::vector<std::string>& globs = pattern.globs;
    const auto take = [&](std::size_t place, std::string_view name) {
      return matches_name(globs[place], name) ? std::optional(place + 1) : std::nullopt;
    };
    return (is_folder || !pattern.needs_folder) &&
           matches_with_stars(
               names, globs.size(), [&](std::size_t place) { return globs[place] == kAnyNames; },
               take);
  });
  return last != patterns_.rend() && !last->is_negated;
}

}  // namespace vkmr
