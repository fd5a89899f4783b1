#include "formats/names.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

void check_version(std::string_view noun, std::uint64_t found, std::uint64_t known) {
  if (found == 0 || found > known) {
    throw InputError("the {} has version {}, and this vkmr reads {}version {}{}", noun, found,
                     known > 1 ? "up to " : "", known, found > known ? "; use a newer vkmr" : "");
  }
}

std::string_view order_name(ByteOrder order) {
  return order == ByteOrder::digest ? "digest" : "display";
}

ByteOrder order_named(std::string_view name) {
  for (const ByteOrder order : {ByteOrder::digest, ByteOrder::display}) {
    if (order_name(order) == name) return order;
  }
  throw InputError("unknown byte order '{}'", excerpt(name));
}

}  // namespace vkmr
