#include "python/arrays.hpp"

#include <algorithm>

#include "base/task_group.hpp"

namespace vkmr::python {
namespace {

// The structs of Arrow's C data interface, whose layout is frozen.
struct ArrowSchema {
  const char *format, *name, *metadata;
  std::int64_t flags, child_count;
  ArrowSchema **children, *dictionary;
  void (*release)(ArrowSchema*);
  void* owner;
};

struct ArrowArray {
  std::int64_t length, null_count, offset, buffer_count, child_count;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* owner;
};

struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* owner;
};

/// The sizes of this many records are listed at a time.
constexpr std::size_t kRecordsAtOnce = 1 << 22;

void add_fixed_width(const std::uint8_t* data, std::size_t count, std::size_t width,
                     RecordGatherer& gatherer) {
  const std::vector<std::size_t> sizes(std::min(count, kRecordsAtOnce), width);
  for (std::size_t first = 0; first < count; first += sizes.size()) {
    const std::size_t taken = std::min(count - first, sizes.size());
    gatherer.add_in_place({data + first * width, taken * width}, std::span(sizes).first(taken),
                          /*is_text=*/false);
  }
}

template <class Offset>
void add_by_offsets(const ArrowArray& array, bool is_text, RecordGatherer& gatherer) {
  const Offset* offsets = static_cast<const Offset*>(array.buffers[1]) + array.offset;
  std::vector<std::size_t> sizes;
  for (auto left = static_cast<std::size_t>(array.length); left > 0;
       left -= sizes.size(), offsets += sizes.size()) {
    sizes.resize(std::min(left, kRecordsAtOnce));
    Offset signs = offsets[0];
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      signs |= offsets[i + 1] | (offsets[i + 1] - offsets[i]);
      sizes[i] = static_cast<std::size_t>(offsets[i + 1] - offsets[i]);
    }
    if (signs < 0) throw InputError("the Arrow array is damaged: its offsets go back");
    const auto* data = static_cast<const std::uint8_t*>(array.buffers[2]);
    gatherer.add_in_place({data + offsets[0], data + offsets[sizes.size()]}, sizes, is_text);
  }
}

void add_views(const ArrowArray& array, bool is_text, RecordGatherer& gatherer) {
  /// A short record stands in the place of the last three fields.
  struct View {
    std::uint32_t size, prefix, buffer, offset;
  };
  const auto* views = static_cast<const View*>(array.buffers[1]) + array.offset;
  for (const View& view : std::span(views, static_cast<std::size_t>(array.length))) {
    const std::uint8_t* const data =
        view.size <= sizeof view - sizeof view.size
            ? reinterpret_cast<const std::uint8_t*>(&view) + sizeof view.size
            : static_cast<const std::uint8_t*>(array.buffers[2 + view.buffer]) + view.offset;
    gatherer.add({data, view.size}, is_text);
  }
}

std::string_view format_of(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  if (format.starts_with("w:") || format == "vu" || format == "vz" ||
      (format.size() == 1 && format.find_first_of("uUzZ") == 0))
    return format;
  throw nb::type_error(
      "expected one Arrow column of binary or string values; choose a column, or cast it");
}

void add_arrow(const ArrowArray& array, std::string_view format, RecordGatherer& gatherer) {
  if (array.length == 0) return;
  const auto first = static_cast<std::size_t>(array.offset);
  const auto count = static_cast<std::size_t>(array.length);
  const auto* valid = static_cast<const std::uint8_t*>(array.buffers[0]);
  for (std::size_t i = first; array.null_count != 0 && valid != nullptr && i < first + count; ++i) {
    if ((valid[i / 8] >> i % 8 & 1) == 0) gatherer.refuse_null(i - first);
  }
  const bool is_text = format.ends_with('u') || format == "U";
  if (format.starts_with('v')) return add_views(array, is_text, gatherer);
  if (format == "u" || format == "z") return add_by_offsets<std::int32_t>(array, is_text, gatherer);
  if (format.size() == 1) return add_by_offsets<std::int64_t>(array, is_text, gatherer);
  const auto width =
      static_cast<std::size_t>(within(parse_unsigned(format.substr(2)), 0, INT32_MAX));
  add_fixed_width(static_cast<const std::uint8_t*>(array.buffers[1]) + first * width, count, width,
                  gatherer);
}

template <class Struct>
Struct& in_capsule(nb::handle capsule, const char* name) {
  void* const pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return *static_cast<Struct*>(pointer);
}

void add_arrow_stream(ArrowStream& stream, RecordGatherer& gatherer) {
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* const cause = stream.get_last_error(&stream);
    throw InputError("the Arrow stream has failed: {}",
                     printable(cause != nullptr ? cause : "it gives no cause"));
  };
  ArrowSchema schema{};
  check(stream.get_schema(&stream, &schema));
  const ScopeExit release_schema([&] { schema.release(&schema); });
  for (const std::string_view format = format_of(schema);;) {
    ArrowArray array{};
    check(stream.get_next(&stream, &array));
    if (array.release == nullptr) return;
    const ScopeExit release_array([&] { array.release(&array); });
    add_arrow(array, format, gatherer);
  }
}

/// NumPy calls these formats S, V and uint8. Elements of S end before their trailing NULs.
bool add_buffer(const Py_buffer& buffer, RecordGatherer& gatherer) {
  const std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  const bool has_rows = buffer.ndim == 2 && format == "B";
  const bool has_strings = buffer.ndim == 1 && format.ends_with('s');
  if (!has_rows && !has_strings && !(buffer.ndim == 1 && format.ends_with('x'))) return false;
  const auto* const data = static_cast<const std::uint8_t*>(buffer.buf);
  const Py_ssize_t width = has_rows ? buffer.shape[1] : buffer.itemsize;
  if (has_rows && width > 1 && buffer.strides[1] != 1)
    throw InputError("the bytes of a row must be neighbours; use numpy.ascontiguousarray");

  const auto size = static_cast<std::size_t>(width);
  const bool is_padded =
      has_strings && !(holds_leaves(gatherer.encoding()) && size == sizeof(Digest));
  const auto record = [&](Py_ssize_t index) {
    const std::string_view whole = text_of({data + index * buffer.strides[0], size});
    return bytes_of(is_padded ? whole.substr(0, whole.find_last_not_of('\0') + 1) : whole);
  };
  Py_ssize_t full = buffer.strides[0] == width && !is_padded ? buffer.shape[0] : 0;
  while (buffer.strides[0] == width && full < buffer.shape[0] && record(full).size() == size)
    ++full;
  add_fixed_width(data, static_cast<std::size_t>(full), size, gatherer);
  for (Py_ssize_t index = full; index < buffer.shape[0]; ++index)
    gatherer.add(record(index), /*is_text=*/false);
  return true;
}

}  // namespace

bool add_array(nb::handle array, RecordGatherer& gatherer) {
  if (PyList_CheckExact(array.ptr()) || PyTuple_CheckExact(array.ptr())) return false;
  if (nb::hasattr(array, "__arrow_c_array__")) {
    const nb::object capsules = array.attr("__arrow_c_array__")();
    add_arrow(in_capsule<ArrowArray>(capsules[1], "arrow_array"),
              format_of(in_capsule<ArrowSchema>(capsules[0], "arrow_schema")), gatherer);
    return true;
  }
  // A Series of pandas has this method even where there is no pyarrow for it to use.
  if (nb::hasattr(array, "__arrow_c_stream__")) {
    nb::object capsule;
    try {
      capsule = array.attr("__arrow_c_stream__")();
    } catch (const nb::python_error& error) {
      if (error.matches(PyExc_ImportError) && !nb::hasattr(array, "columns")) return false;
      throw;
    }
    add_arrow_stream(in_capsule<ArrowStream>(capsule, "arrow_array_stream"), gatherer);
    return true;
  }
  // The buffer of a masked array does not show its gaps.
  if (PyObject_CheckBuffer(array.ptr()) == 0 || nb::hasattr(array, "mask")) return false;
  Py_buffer buffer{};
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const ScopeExit release([&] { PyBuffer_Release(&buffer); });
  return add_buffer(buffer, gatherer);
}

}  // namespace vkmr::python
