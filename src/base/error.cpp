#include "base/error.hpp"

#include "base/text.hpp"

namespace vkmr {

void Error::add_place(std::string_view place) {
  const std::string prefix = printable(place) + ": ";
  message_.insert(0, prefix);
  places_size_ += prefix.size();
}

}  // namespace vkmr
