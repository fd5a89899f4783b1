#include "base/error.hpp"
#include "os/beneath.hpp"

namespace vkmr::os {

OpenedBeneath open_beneath(const std::string& /*folder*/, const std::string& /*path*/,
                           Opening /*opening*/) {
  throw InputError(
      "on Windows, vkmr cannot make sure that it writes through no link, so it repairs nothing");
}

void flush_file_system(const std::string& /*path*/) {}

}  // namespace vkmr::os
