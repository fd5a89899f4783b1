#include "engines/vulkan/api/cache_file.hpp"

#include <utility>

#include "base/error.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/replace.hpp"

namespace vkmr::vulkan {
namespace {

constexpr std::size_t kMaxCacheSize = 32 * kMiB;

}  // namespace

CacheFile::CacheFile(std::string name, const Scheme& scheme)
    : name_(std::move(name)), scheme_(scheme), folder_(os::cache_folder()) {
  if (folder_) *folder_ += "/vkmr";
}

Digest CacheFile::checksum(Bytes content) const {
  const auto stream = scheme_.hasher().start_leaf();
  stream->update(bytes_of(name_));
  stream->update(content);
  return stream->finish();
}

std::optional<std::string> CacheFile::path() const {
  return folder_ ? std::optional(*folder_ + "/" + name_) : std::nullopt;
}

std::vector<std::uint8_t> CacheFile::load() const {
  if (!folder_) return {};
  try {
    auto content =
        os::read_regular_file(*path(), kMaxCacheSize).value_or(std::vector<std::uint8_t>{});
    if (content.size() < sizeof(Digest)) return {};
    const Digest stored = digest_from_bytes(Bytes(content).last(sizeof(Digest)));
    content.resize(content.size() - sizeof(Digest));
    if (stored == checksum(content)) return content;
  } catch (const InputError&) {
  }
  return {};
}

void CacheFile::save(std::vector<std::uint8_t> content) const {
  if (!folder_) return;
  const Digest sum = checksum(content);
  content.insert(content.end(), sum.begin(), sum.end());
  try {
    os::make_folders(*folder_);
    os::replace_file(*path(), content, os::Durability::survives_crash);
  } catch (const InputError&) {
  }
}

}  // namespace vkmr::vulkan
