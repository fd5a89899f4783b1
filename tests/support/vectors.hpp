#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace vkmr::test {

/// One row of expected.tsv in the public test vectors.
struct Vector {
  std::string kind;
  std::filesystem::path input;
  std::string count;
  std::string index;
  std::string leaf;
  std::string expected;
};

std::filesystem::path vectors_folder();

/// Whether the vectors are in ../shared/vectors, or where VKMR_VECTORS says.
bool have_vectors();

/// Throws if there is no row of that kind.
std::vector<Vector> vectors_of_kind(std::string_view kind);

/// The same for field/expected.tsv. They have only a kind, an input and what is expected.
std::vector<Vector> field_vectors_of_kind(std::string_view kind);

}  // namespace vkmr::test

#define VKMR_SKIP_WITHOUT_VECTORS() \
  if (!::vkmr::test::have_vectors()) GTEST_SKIP() << "the public test vectors are absent"
