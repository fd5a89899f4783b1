#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "cli/exit_code.hpp"
#include "job/root.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"

namespace vkmr::test {

using ::testing::HasSubstr;
using ::testing::StartsWith;

using Records = std::vector<std::string>;

/// Calls the operations directly, in a folder that has the file abc. It keeps their events.
class Operations : public ::testing::Test, protected Events {
 protected:
  Operations() { write("abc", "a\nb\nc\n"); }

  void note(std::string_view message) override { said_ += formatted("note: {}\n", message); }
  void warn(std::string_view message) override { said_ += formatted("{}\n", message); }
  void fail(const Error& error) override { said_ += failure_text(error) + "\n"; }

  [[nodiscard]] std::string path(const std::string& name) const {
    return folder_.path(name).string();
  }
  [[nodiscard]] bool exists(const std::string& name) const {
    return std::filesystem::exists(path(name));
  }
  /// Returns the file's path.
  std::string write(const std::string& name,
                    std::string_view content) const {  // NOLINT(modernize-use-nodiscard)
    folder_.write(name, content);
    return path(name);
  }

  /// The exit status, the message and the hint.
  static std::string failure_text(const Error& error) {
    return formatted("{} {}", cli::exit_code(error.kind()), describe(error));
  }

  /// "ok", or the failure that `action` throws.
  static std::string attempt(const std::function<void()>& action) {
    try {
      action();
      return "ok";
    } catch (const Error& error) {
      return failure_text(error);
    }
  }

  /// From words such as "scheme=rfc6962 exact".
  static GivenSpec given(std::string_view words) {
    GivenSpec spec;
    for (const std::string& word : split(words, " ")) {
      const std::vector<std::string> parts = split(word, "=");
      if (!word.empty()) spec.set(parts.front(), parts.size() > 1 ? parts.back() : "");
    }
    return spec;
  }

  [[nodiscard]] DataRequest data(const std::string& name, std::string_view options = "") const {
    return {.inputs = {.names = {path(name)}, .spec = given(options)}};
  }

  static std::string root_of(const Records& records, SchemeId scheme = SchemeId::bitcoin) {
    return format_digest(oracle::root(scheme, records));
  }

  static Records numbers(int first, int last) {
    Records records;
    for (int i = first; i <= last; ++i) records.push_back(std::to_string(i));
    return records;
  }

  static std::string lines_of(const Records& records) {
    return records.empty() ? "" : joined(records, "\n") + "\n";
  }

  /// The root in hex, "shard", or the failure.
  std::string find_root(DataRequest request, RootForm form = RootForm::line) {
    said_.clear();
    std::string result;
    const std::string thrown = attempt([&] {
      const Failure failure =
          find_roots({std::move(request), form}, context_, [&](const RootResult& found) {
            result = found.data.tree.root ? format_digest(*found.data.tree.root) : "shard";
          });
      if (failure) result = said_;
    });
    return thrown == "ok" ? result : thrown;
  }

  /// Saves the records as a state, or as a tree if the name ends so, and returns its path.
  std::string save(const std::string& name, const Records& records, std::string_view options = "",
                   std::optional<std::uint64_t> first_index = std::nullopt) {
    write("to-save", lines_of(records));
    DataRequest request = data("to-save", options);
    (name.ends_with("tree") ? request.outputs.tree : request.outputs.state) = path(name);
    request.first_index = first_index;
    EXPECT_THAT(find_root(request, RootForm::report), ::testing::Not(HasSubstr(" ")));
    return path(name);
  }

  /// What a publisher would sign for those records.
  static TrustedRoot tagged(const Records& records, std::string_view options, SchemeId scheme) {
    return TrustedRoot::read(tagged_line(oracle::root(scheme, records), Records{"published.csv"},
                                         {given(options).with_defaults(), records.size()}));
  }

  const Records kAbc{"a", "b", "c"};
  Shell folder_;
  std::string said_;
  EnginePool engines_{{.device = "cpu"}};
  Context context_{engines_, *this};
};

}  // namespace vkmr::test
