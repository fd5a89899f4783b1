#include "support/vectors.hpp"

#include <sstream>
#include <stdexcept>

#include "os/process.hpp"
#include "support/shell.hpp"

namespace vkmr::test {

std::filesystem::path vectors_folder() {
  if (const auto folder = os::environment("VKMR_VECTORS"))
    return std::filesystem::absolute(*folder);
  return source_folder().parent_path() / "shared" / "vectors";
}

bool have_vectors() { return std::filesystem::exists(vectors_folder() / "expected.tsv"); }

namespace {

std::vector<Vector> rows_of_kind(const std::filesystem::path& folder, std::string_view kind,
                                 void (*read)(std::istream&, Vector&, std::string& input)) {
  std::vector<Vector> rows;
  std::istringstream table(read_file(folder / "expected.tsv"));
  for (std::string line; std::getline(table, line);) {
    Vector row;
    std::string input;
    std::istringstream columns(line);
    read(columns, row, input);
    row.input = folder / input;
    if (row.kind == kind) rows.push_back(row);
  }
  if (rows.empty()) throw std::runtime_error("no vectors of kind " + std::string(kind));
  return rows;
}

}  // namespace

std::vector<Vector> vectors_of_kind(std::string_view kind) {
  return rows_of_kind(
      vectors_folder(), kind, [](std::istream& columns, Vector& row, std::string& input) {
        columns >> row.kind >> input >> row.count >> row.index >> row.leaf >> row.expected;
      });
}

std::vector<Vector> field_vectors_of_kind(std::string_view kind) {
  return rows_of_kind(vectors_folder() / "field", kind,
                      [](std::istream& columns, Vector& row, std::string& input) {
                        columns >> input >> row.kind >> row.expected;
                      });
}

}  // namespace vkmr::test
