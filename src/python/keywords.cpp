#include "python/keywords.hpp"

#include <algorithm>

#include "base/hex.hpp"

namespace vkmr::python {
namespace {

bool is_list(nb::handle value) {
  return nb::isinstance<nb::tuple>(value) || nb::isinstance<nb::list>(value);
}

std::string text_in(nb::handle value) {
  if (!nb::isinstance<nb::str>(value)) refuse_type("a str", value);
  return std::string(text_of(bytes_in(value).value()));
}

/// A float is refused, since it may have lost digits.
std::string text_of_value(nb::handle value) {
  if (nb::isinstance<nb::str>(value)) return text_in(value);
  if (nb::isinstance<nb::bool_>(value)) return value.is(Py_True) ? "true" : "false";
  if (const auto bytes = bytes_in(value)) return formatted("0x{}", to_hex(*bytes));
  if (PyIndex_Check(value.ptr()) != 0) {
    const nb::object number = nb::steal(PyNumber_Index(value.ptr()));
    if (!number.is_valid()) throw nb::python_error();
    return text_in(nb::str(number));
  }
  if (nb::isinstance(value, nb::module_::import_("decimal").attr("Decimal")))
    return text_in(value.attr("__format__")("f"));
  refuse_type("a str, bytes, int, bool or Decimal", value);
}

std::string json_array_of(nb::handle values) {
  std::string text = "[";
  for (const nb::handle value : values)
    append_json_string(text_of_value(value), text += text.size() > 1 ? "," : "");
  return text + ']';
}

void set_option(const SpecOption& option, nb::handle value, GivenSpec& spec) {
  const auto text_of_option = [&](nb::handle one) {
    const std::optional<Bytes> bytes = option.word != "salt" ? bytes_in(one) : std::nullopt;
    return bytes ? std::string(text_of(*bytes)) : text_of_value(one);
  };
  if (option.placeholder.empty()) {
    if (!nb::isinstance<nb::bool_>(value)) refuse_type("True or False", value);
    if (value.is(Py_True)) spec.set(option.word);
    if (value.is(Py_False) && option.word == "sort") spec.set("no-sort");
  } else if (!is_list(value)) {
    spec.set(option.word, text_of_option(value));
  } else if (nb::len(value) > 0) {
    std::vector<std::string> texts;
    for (const nb::handle element : value) texts.push_back(text_of_option(element));
    spec.set(option.word, joined(texts, option.is_repeatable ? "\n" : ","));
  }
}

void set_keyword(std::string word, nb::handle value, Keywords& keywords) {
  std::replace(word.begin(), word.end(), '_', '-');
  const std::span<const SpecOption> options = spec_options();
  const auto option = std::find_if(options.begin(), options.end(),
                                   [&](const SpecOption& one) { return one.word == word; });
  EngineChoice& engines = keywords.engines;
  if (option != options.end()) {
    if (!value.is_none()) set_option(*option, value, keywords.spec);
  } else if (word == "device") {
    if (!value.is_none()) engines.device = text_in(value);
    if (engines.device.empty()) throw InputError("it is empty");
  } else if (word == "threads") {
    if (!value.is_none())
      engines.tuning.threads =
          static_cast<unsigned>(within(count_in(value), 1, Tuning::kMaxThreads));
  } else if (word == "cross-check") {
    engines.cross_check = static_cast<bool>(nb::bool_(value));
  } else {
    std::replace(word.begin(), word.end(), '-', '_');
    throw nb::type_error(formatted("unexpected keyword argument '{}'", printable(word)).c_str());
  }
}

}  // namespace

Keywords::Keywords(nb::handle scheme, const nb::kwargs& keywords) {
  if (!scheme.is_none()) at_place("scheme", [&] { spec.set("scheme", text_in(scheme)); });
  for (const auto [key, given] : keywords) {
    const std::string name = text_in(key);
    at_place(name, [&, value = given] { set_keyword(name, value, *this); });
  }
}

void refuse_type(std::string_view wanted, nb::handle value) {
  throw nb::type_error(
      formatted("expected {}, not {}", wanted, nb::inst_name(value).c_str()).c_str());
}

std::optional<Bytes> bytes_in(nb::handle value) {
  PyObject* const object = value.ptr();
  Py_ssize_t size = 0;
  const char* data = nullptr;
  if (PyBytes_CheckExact(object) || PyBytes_Check(object)) {
    char* start = nullptr;
    PyBytes_AsStringAndSize(object, &start, &size);
    data = start;
  } else if (PyUnicode_Check(object)) {
    data = PyUnicode_AsUTF8AndSize(object, &size);
    if (data == nullptr) throw nb::python_error();
  } else if (PyByteArray_Check(object)) {
    data = PyByteArray_AsString(object);
    size = PyByteArray_Size(object);
  } else {
    return std::nullopt;
  }
  return bytes_of({data, static_cast<std::size_t>(size)});
}

std::string path_in(nb::handle value) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(value.ptr(), &encoded) == 0) throw nb::python_error();
  return std::string(text_of(bytes_in(nb::steal(encoded)).value()));
}

std::optional<std::uint64_t> count_in(nb::handle value) {
  if (value.is_none()) return std::nullopt;
  if (PyIndex_Check(value.ptr()) == 0) refuse_type("an int", value);
  return within(parse_unsigned(text_of_value(value)), 0, kMaxLeaves);
}

std::optional<TrustedRoot> root_in(nb::handle value) {
  if (value.is_none()) return std::nullopt;
  const std::optional<Bytes> bytes = bytes_in(value);
  if (!bytes) refuse_type("a root as bytes or str", value);
  return nb::isinstance<nb::str>(value) ? TrustedRoot::parse(text_of(*bytes))
                                        : TrustedRoot{digest_from_bytes(*bytes)};
}

Cells cells_in(nb::handle row, const RowTypes& types) {
  if (!is_list(row)) refuse_type("a row as a tuple", row);
  const std::vector<ColumnType>& columns = types.columns();
  const bool has_indexes = nb::len(row) == columns.size();
  auto column = columns.begin();
  Cells cells;
  for (const nb::handle value : row) {
    while (!has_indexes && column != columns.end() && column->is_index) ++column;
    const bool is_string = column != columns.end() && (column++)->kind == ColumnType::Kind::string;
    if (value.is_none()) throw InputError("column {}: it is None", cells.size() + 1);
    cells.push_back(is_string        ? text_in(value)
                    : is_list(value) ? json_array_of(value)
                                     : text_of_value(value));
  }
  return cells;
}

}  // namespace vkmr::python
