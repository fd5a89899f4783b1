#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace vkmr {

enum class Compression { gzip, zstd, xz, bzip2, zip };

constexpr std::string_view name_of(Compression compression) {
  constexpr std::array<std::string_view, 5> kNames{"gzip", "zstd", "xz", "bzip2", "zip"};
  return kNames[static_cast<std::size_t>(compression)];
}

/// Tells the format by the magic number that `head` starts with. Ten bytes are enough.
inline std::optional<Compression> compression_of(std::string_view head) {
  if (head.starts_with("\x1f\x8b")) return Compression::gzip;
  // A frame that decoders skip may come first, as from pzstd.
  const bool is_skippable =
      head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  if (head.starts_with("\x28\xb5\x2f\xfd") || is_skippable) return Compression::zstd;
  if (head.starts_with("\xfd\x37zXZ")) return Compression::xz;
  if (head.starts_with("BZh") && head.size() >= 10 &&
      (head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17rE8P\x90")) {
    return Compression::bzip2;
  }
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) return Compression::zip;
  return std::nullopt;
}

}  // namespace vkmr
