#pragma once

#include <string>
#include <vector>

#include "base/base64.hpp"
#include "base/format.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"

namespace vkmr::test {

/// Writes an unsigned log of c2sp.org/tlog-tiles into the folder `log`, and returns its path. It
/// has 257 to 511 entries, so that there is one full tile and one partial tile of leaves.
inline std::string write_small_log(const Shell& folder, const std::vector<std::string>& entries) {
  constexpr std::size_t kFullTile = 256;
  const auto write = [&](const std::string& name, std::string_view bytes) {
    std::filesystem::create_directories(folder.path("log/" + name).parent_path());
    folder.write("log/" + name, bytes);
  };
  for (const std::size_t first : {std::size_t{0}, kFullTile}) {
    std::string leaves;
    std::string bundle;
    for (std::size_t i = first; i < std::min(first + kFullTile, entries.size()); ++i) {
      leaves += text_of(oracle::leaf(SchemeId::rfc6962, entries[i]));
      bundle.append({'\0', static_cast<char>(entries[i].size())}).append(entries[i]);
    }
    const std::string name = first == 0 ? "000" : formatted("001.p/{}", entries.size() - kFullTile);
    write("tile/0/" + name, leaves);
    write("tile/entries/" + name, bundle);
  }
  const std::vector<std::string> full(entries.begin(), entries.begin() + kFullTile);
  write("tile/1/000.p/1", text_of(oracle::root(SchemeId::rfc6962, full)));
  write("checkpoint",
        formatted("log.example\n{}\n{}\n\n\xe2\x80\x94 log.example c2lnbmVk\n", entries.size(),
                  to_base64(oracle::root(SchemeId::rfc6962, entries))));
  return folder.path("log").string();
}

}  // namespace vkmr::test
