#include "spec/given_spec.hpp"
#include "tree/shape.hpp"

#include <algorithm>

namespace vkmr {

GivenSpec::GivenSpec(const Spec& spec) {
  for (const SpecOption& option : spec_options()) {
    if (const auto value = option.value_in(spec)) set(option.word, *value);
  }
  if (spec.lists_folders && spec.links == Links::skip) set("links", "skip");
}

GivenSpec& GivenSpec::set(std::string_view word, std::string_view value) {
  const SpecOption& option = spec_option(word);
  option.set(spec_, value);
  values_.emplace_back(&option, value);
  return *this;
}

bool GivenSpec::has(std::string_view word) const {
  return std::any_of(values_.begin(), values_.end(),
                     [&](const auto& named) { return named.first->word == word; });
}

Spec GivenSpec::applied_to(Spec base) const {
  if (has("exclude")) base.excluded.clear();
  for (const auto& [option, value] : values_) option->set(base, value);
  if (base.scheme->blocks && !base.chunk_size) base.chunk_size = base.scheme->blocks->usual_size;
  if (base.types.empty()) base.types = base.scheme->fixed_types;
  if (base.lists_folders && base.chunk_size && !has("scheme")) base.scheme = &rfc6962_scheme();
  return base;
}

GivenSpec GivenSpec::for_sums() const {
  GivenSpec sums = *this;
  if (!has("scheme")) sums.set("scheme", rfc6962_scheme().name);
  if (!has("chunk-size") && !spec_.scheme->blocks) sums.set("chunk-size", "16K");
  return sums.set("recursive");
}

Spec GivenSpec::replacing(Spec base) const {
  Spec spec = applied_to(std::move(base));
  for (const auto& [option, value] : values_) {
    if (!option->needs.empty() && !spec_option(option->needs).value_in(spec))
      throw InputError("{} needs {}", option->flag(), spec_option(option->needs).flag());
  }
  check_spec(spec);
  return spec;
}

Spec GivenSpec::continuing(const Spec& saved) const {
  const Spec spec = applied_to(saved);
  require_scheme(*saved.scheme, spec.scheme);
  if (const SpecOption* option = first_difference(saved, spec)) {
    throw InputError("it was saved {}, not {}", describe_option(*option, saved),
                     describe_option(*option, spec));
  }
  return replacing(saved);
}

GivenWords::GivenWords(std::string_view words) {
  for (const std::string& word : split(words, " ")) {
    if (word.empty() || word == "concat") continue;
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    at_place(formatted("bad word '{}'", excerpt(word)), [&] {
      const bool has_value = equals != std::string::npos;
      const std::string value = has_value ? percent_decoded(word.substr(equals + 1)) : "";
      if (name == "records") {
        records = within(parse_unsigned(value), 0, kMaxLeaves);
        return;
      }
      if (name.find('_') != std::string::npos) throw InputError("write - in place of _");
      if (spec_option(name).placeholder.empty() == has_value)
        throw InputError("it {} value", has_value ? "takes no" : "needs a");
      if (spec.has(name) && !spec_option(name).is_repeatable) throw InputError("it stands twice");
      spec.set(name, value);
    });
  }
  // That is how a tagged line says that links were skipped.
  if (records && spec.has("recursive") && !spec.has("links")) spec.set("links", "skip");
}

void require_scheme(const Scheme& found, const Scheme* wanted) {
  if (wanted != nullptr && *wanted != found)
    throw InputError("its scheme is {}, not {}", found.name, wanted->name);
}

}  // namespace vkmr
