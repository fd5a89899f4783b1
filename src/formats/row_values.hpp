#pragma once

#include "base/json.hpp"
#include "base/mutex.hpp"
#include "base/text.hpp"
#include "proof/sorted_pair_proof.hpp"
#include "spec/row_types.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// The typed rows of a tree as JSON arrays, in bounded memory. Safe from several threads.
class RowValues {
 public:
  RowValues(RowTypes types, std::uint64_t first_index)
      : types_(std::move(types)), first_index_(first_index) {}

  [[nodiscard]] const RowTypes& types() const { return types_; }

  void add(const Cells& cells) {
    const MutexLock lock(mutex_);
    text_.clear();
    types_.append_json(cells, text_);
    values_.push_back(text_);
  }

  void append_to(std::string& out, std::uint64_t index) const {
    const MutexLock lock(mutex_);
    values_.append_to(out, index - first_index_);
  }

 private:
  RowTypes types_;
  std::uint64_t first_index_;
  mutable Mutex mutex_;
  std::string text_ VKMR_GUARDED_BY(mutex_);
  mutable TextSpool values_ VKMR_GUARDED_BY(mutex_){128 * kMiB};
};

/// Reads a row that is written as a JSON array.
inline Cells cells_of(const Json& row) {
  return each([](const Json& value) {
    if (value.type() != Json::Type::array) return std::string(value.text());
    std::string cell = "[";
    for (const Json& element : value.elements())
      append_json_string(element.text(), cell += cell.size() > 1 ? "," : "");
    return cell + ']';
  })(row);
}

/// Reads a row, or the hash that stands for one.
inline SortedPairProof::Subject subject_of(const Json& value) {
  if (value.type() == Json::Type::string) return {.leaf = parse_digest(value.string())};
  return {.row = cells_of(value)};
}

/// Reads a JSON array of type names, and joins them as RowTypes::text() does.
inline std::string types_of_row(const Json& names) {
  return RowTypes(joined(each(&Json::string)(names), ",")).text();
}

}  // namespace vkmr
