#pragma once

#include <span>
#include <vector>

#include "python/tree.hpp"

namespace vkmr::python {

/// Whether it is an os.PathLike. A str is a record, and never a path.
bool is_path(nb::handle value);

/// Whether a record is a line that the encoding decodes. Only a hash may come as its 32 bytes.
bool needs_decoding(Encoding encoding, std::size_t size, bool is_text);

/// Passes records on to a tree, many at a time.
class RecordGatherer {
 public:
  explicit RecordGatherer(Tree& tree) : tree_(tree), encoding_(tree.spec().encoding) {}

  /// Copies the record.
  void add(Bytes record, bool is_text);
  void add_object(nb::handle record);
  void add_objects(nb::handle iterable);
  /// Records that lie one after another are hashed where they are.
  void add_in_place(Bytes records, std::span<const std::size_t> sizes, bool is_text);
  /// Call this at the end.
  void flush();

  [[nodiscard]] Encoding encoding() const { return encoding_; }
  /// Throws InputError for the record that comes `ahead` places after the next.
  [[noreturn]] void refuse_null(std::uint64_t ahead) const;

 private:
  void add_list(PyObject* list);
  void hold(Bytes record);
  void pass_on(Bytes records, std::span<const std::size_t> sizes);

  Tree& tree_;
  Encoding encoding_;
  std::uint64_t passed_ = 0;
  std::vector<std::uint8_t> bytes_;
  std::size_t used_ = 0;
  std::vector<std::size_t> sizes_;
};

}  // namespace vkmr::python
