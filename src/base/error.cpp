#include "base/error.hpp"

#include "base/text.hpp"

namespace vkmr {

void Error::add_place(std::string_view place) {
  if (has_last_place_) return;
  const std::string prefix = printable(place) + ": ";
  message_.insert(0, prefix);
  places_size_ += prefix.size();
}

void Error::blame(std::string_view place) {
  add_place(place);
  has_last_place_ = true;
}

std::string describe(const Error& error) {
  return formatted("{}{}{}", error.what(), error.hint().empty() ? "" : "; ", error.hint());
}

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Error& ours) {
    return describe(ours);
  } catch (const std::exception& other) {
    return other.what();
  }
}

}  // namespace vkmr
