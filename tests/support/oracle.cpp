#include "support/oracle.hpp"

#include <utility>

#ifdef _WIN32
#include "os/win32.hpp"
// It needs the types of windows.h.
#include <bcrypt.h>

#include <stdexcept>
#else
#define OPENSSL_SUPPRESS_DEPRECATED  // The EVP interface is several times slower on short messages.
#include <openssl/sha.h>
#include <algorithm>
#include <bit>
#endif

namespace vkmr::test::oracle {

Digest sha256(std::string_view message) {
  Digest digest;
#ifdef _WIN32
  static const BCRYPT_ALG_HANDLE algorithm = [] {
    BCRYPT_ALG_HANDLE opened = nullptr;
    BCryptOpenAlgorithmProvider(&opened, BCRYPT_SHA256_ALGORITHM, nullptr, 0);
    return opened;
  }();
  if (BCryptHash(algorithm, nullptr, 0, const_cast<std::uint8_t*>(bytes_of(message).data()),
                 static_cast<ULONG>(message.size()), digest.data(), sizeof digest) != 0) {
    throw std::runtime_error("the system's SHA-256 failed");
  }
#else
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, message.data(), message.size());
  SHA256_Final(digest.data(), &context);
#endif
  return digest;
}

Digest keccak256(std::string_view message, std::uint8_t padding) {
  constexpr std::size_t kRate = 136;
  std::string padded = std::string(message) + static_cast<char>(padding);
  padded.resize(round_up(padded.size(), kRate));
  padded.back() = static_cast<char>(padded.back() | 0x80);
  std::array<std::uint64_t, 25> a{};
  for (std::size_t block = 0; block < padded.size(); block += kRate) {
    for (std::size_t i = 0; i < kRate / 8; ++i)
      a[i] ^= load_little_endian_64(&bytes_of(padded)[block + 8 * i]);
    for (unsigned round = 0, lfsr = 1; round < 24; ++round) {
      std::array<std::uint64_t, 5> c{};
      std::array<std::uint64_t, 25> b{};
      for (std::size_t i = 0; i < 25; ++i) c[i % 5] ^= a[i];
      for (std::size_t i = 0; i < 25; ++i) a[i] ^= c[(i + 4) % 5] ^ std::rotl(c[(i + 1) % 5], 1);
      b[0] = a[0];
#pragma GCC unroll 24
      for (unsigned t = 0, x = 1, y = 0; t < 24; ++t, x = std::exchange(y, (2 * x + 3 * y) % 5)) {
        b[y + 5 * ((2 * x + 3 * y) % 5)] =
            std::rotl(a[x + 5 * y], static_cast<int>((t + 1) * (t + 2) / 2));
      }
      for (std::size_t i = 0; i < 25; ++i)
        a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
      for (unsigned j = 0; j < 7; ++j, lfsr = (lfsr << 1 ^ (lfsr >> 7) * 0x71) % 256)
        a[0] ^= std::uint64_t{lfsr % 2} << ((1U << j) - 1);
    }
  }
  Digest digest;
  for (std::size_t i = 0; i < 4; ++i) store_little_endian_64(a[i], &digest[8 * i]);
  return digest;
}

Digest array_root(const std::vector<Digest>& leaves) {
  std::vector<Digest> slots(leaves.size() - 1);
  slots.insert(slots.end(), leaves.rbegin(), leaves.rend());
  for (std::size_t i = leaves.size() - 1; i-- > 0;)
    slots[i] = node(SchemeId::openzeppelin, slots[2 * i + 1], slots[2 * i + 2]);
  return slots.front();
}

Digest leaf(SchemeId scheme, std::string_view record) {
  if (scheme == SchemeId::keccak) return keccak256(record);
  if (scheme == SchemeId::openzeppelin) return keccak256(text_of(keccak256(record)));
  if (scheme == SchemeId::bitcoin) return sha256(text_of(sha256(record)));
  return scheme == SchemeId::rfc6962 ? sha256('\0' + std::string(record)) : sha256(record);
}

Digest node(SchemeId scheme, const Digest& left, const Digest& right) {
  if (scheme == SchemeId::keccak || scheme == SchemeId::openzeppelin) {
    return keccak256(
        std::string(text_of(std::min(left, right))).append(text_of(std::max(left, right))));
  }
  const std::string both = std::string(text_of(left)).append(text_of(right));
  return scheme == SchemeId::rfc6962 ? sha256('\1' + both) : leaf(scheme, both);
}

std::vector<Digest> leaves(SchemeId scheme, const std::vector<std::string>& records) {
  std::vector<Digest> result;
  result.reserve(records.size());
  for (const std::string& record : records) result.push_back(leaf(scheme, record));
  return result;
}

Digest root(SchemeId scheme, std::vector<Digest> level) {
  if (level.empty() && scheme == SchemeId::rfc6962) return sha256("");
  if (scheme == SchemeId::bittorrent) level.resize(std::bit_ceil(level.size()));
  while (level.size() > 1) {
    if (level.size() % 2 == 1 && scheme == SchemeId::bitcoin) level.push_back(level.back());
    std::vector<Digest> above;
    for (std::size_t i = 0; i < level.size(); i += 2) {
      above.push_back(i + 1 < level.size() ? node(scheme, level[i], level[i + 1]) : level[i]);
    }
    level = std::move(above);
  }
  return level.at(0);
}

Digest root(SchemeId scheme, const std::vector<std::string>& records) {
  return root(scheme, leaves(scheme, records));
}

Digest chunk_root(SchemeId scheme, std::string_view file, std::size_t chunk_size) {
  std::vector<Digest> hashes;
  for (std::size_t at = 0; at < file.size(); at += chunk_size)
    hashes.push_back(leaf(scheme, file.substr(at, chunk_size)));
  return root(scheme, hashes);
}

Digest verity_root(SchemeId scheme, const std::string& file, std::size_t block_size,
                   const std::string& salt) {
  std::string prefix = salt;
  if (scheme == SchemeId::fsverity && !salt.empty()) prefix.resize(64);
  std::string level = file;
  do {
    level.resize(round_up(level.size(), block_size));
    std::string hashes;
    for (std::size_t at = 0; at < level.size(); at += block_size)
      hashes += text_of(sha256(prefix + level.substr(at, block_size)));
    level = hashes;
  } while (level.size() > sizeof(Digest));
  level.resize(sizeof(Digest));
  if (scheme == SchemeId::dmverity) return digest_from_bytes(bytes_of(level));

  std::string descriptor{
      1, 1, static_cast<char>(floor_log2(block_size)), static_cast<char>(salt.size()), 0, 0, 0, 0};
  for (int shift = 0; shift < 64; shift += 8)
    descriptor += static_cast<char>(std::uint64_t{file.size()} >> shift);
  descriptor.append(level).append(32, '\0').append(salt).resize(256);
  return sha256(descriptor);
}

}  // namespace vkmr::test::oracle
