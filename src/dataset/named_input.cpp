#include "dataset/named_input.hpp"

#include "base/text.hpp"

namespace vkmr {

std::string display_name(std::string_view name) {
  return name == kStandardInput ? "standard input" : printable(name);
}

ByteInput open_input(const std::string& name) {
  return ByteInput(name == kStandardInput ? os::File::standard_input() : os::File::open(name));
}

void reading(std::string_view name, const std::function<void()>& action) {
  try {
    action();
  } catch (Error& error) {
    if (error.kind() != ErrorKind::device) error.add_place(display_name(name));
    throw;
  }
}

}  // namespace vkmr
