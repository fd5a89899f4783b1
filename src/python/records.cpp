#include "python/records.hpp"

#include <algorithm>

#include "proof/given_record.hpp"

namespace vkmr::python {

bool is_path(nb::handle value) {
  return !PyList_CheckExact(value.ptr()) && !PyTuple_CheckExact(value.ptr()) &&
         nb::hasattr(value, "__fspath__");
}

bool needs_decoding(Encoding encoding, std::size_t size, bool is_text) {
  return encoding != Encoding::text &&
         (is_text || !holds_leaves(encoding) || size != sizeof(Digest));
}

void RecordGatherer::add(Bytes record, bool is_text) {
  if (!needs_decoding(encoding_, record.size(), is_text)) return hold(record);
  std::vector<std::uint8_t> decoded;
  try {
    decoded = decoded_line(text_of(record), encoding_);
    if (holds_leaves(encoding_)) digest_from_bytes(decoded);
  } catch (InputError& error) {
    error.add_place(formatted("record {}", passed_ + sizes_.size() + 1));
    throw;
  }
  hold(decoded);
}

void RecordGatherer::add_object(nb::handle record) {
  if (const std::optional<Bytes> bytes = bytes_in(record))
    return add(*bytes, encoding_ != Encoding::text && nb::isinstance<nb::str>(record));
  if (record.is_none()) refuse_null(0);
  if (!PyMemoryView_Check(record.ptr())) refuse_type("a record as bytes or str", record);
  const nb::bytes copy(record);
  add(bytes_in(copy).value(), /*is_text=*/false);
}

void RecordGatherer::add_objects(nb::handle iterable) {
  if (PyList_CheckExact(iterable.ptr()) && encoding_ == Encoding::text)
    return add_list(iterable.ptr());
  for_each_item(iterable, [this](nb::handle record) { add_object(record); });
}

void RecordGatherer::add_list(PyObject* list) {
  // Another thread may change the list whenever records are passed on, so it is asked each time.
  for (Py_ssize_t index = 0; index < Py_SIZE(list); ++index) {
    PyObject* const record = PyList_GetItem(list, index);
    char* data = nullptr;
    Py_ssize_t size = 0;
    if (PyBytes_CheckExact(record) && PyBytes_AsStringAndSize(record, &data, &size) == 0) {
      hold(bytes_of({data, static_cast<std::size_t>(size)}));
    } else {
      add_object(nb::borrow(record));
    }
  }
}

void RecordGatherer::add_in_place(Bytes records, std::span<const std::size_t> sizes, bool is_text) {
  const auto is_ready = [&](std::size_t size) { return !needs_decoding(encoding_, size, is_text); };
  if (encoding_ == Encoding::text || std::all_of(sizes.begin(), sizes.end(), is_ready)) {
    flush();
    return pass_on(records, sizes);
  }
  for (const std::size_t size : sizes) {
    add(records.first(size), is_text);
    records = records.subspan(size);
  }
}

void RecordGatherer::hold(Bytes record) {
  if (record.size() > bytes_.size() - used_)
    bytes_.resize(
        std::max(std::min(8 * bytes_.size() + kKiB, kGatheredBytes), used_ + record.size()));
  std::copy(record.begin(), record.end(), bytes_.data() + used_);
  used_ += record.size();
  sizes_.push_back(record.size());
  if (used_ + sizes_.size() * sizeof(std::size_t) >= kGatheredBytes) flush();
}

void RecordGatherer::flush() {
  pass_on(Bytes(bytes_).first(used_), sizes_);
  used_ = 0;
  sizes_.clear();
}

void RecordGatherer::pass_on(Bytes records, std::span<const std::size_t> sizes) {
  check_signals();
  tree_.use(records.size() + sizes.size_bytes(), [&](GrowingTree& growing) {
    growing.fail_tree_on_error([&] { growing.add(records, sizes); });
  });
  passed_ += sizes.size();
}

void RecordGatherer::refuse_null(std::uint64_t ahead) const {
  throw InputError("record {}: it is null, which has no bytes to hash",
                   passed_ + sizes_.size() + ahead + 1);
}

}  // namespace vkmr::python
