#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "archive/decoder.hpp"
#include "base/error.hpp"
#include "os/file_common.hpp"
#include "os/shared_library.hpp"

namespace vkmr {
namespace {

struct IsaL {
  // The tarball carries a copy, for systems that have none.
  os::SharedLibrary library{
      "gzip data needs ISA-L (libisal)",
      {"libisal.so.2", "$ORIGIN/../lib/vkmr/libisal.so.2", "libisal.2.dylib"}};
  VKMR_FUNCTION_OF(library, isal_inflate_init);
  VKMR_FUNCTION_OF(library, isal_read_gzip_header);
  VKMR_FUNCTION_OF(library, isal_inflate);
};

const IsaL& isa_l() {
  static const IsaL functions;
  return functions;
}

void check_inflation(int status) {
  if (status >= 0) return;
  const bool is_header = status == ISAL_INVALID_WRAPPER || status == ISAL_UNSUPPORTED_METHOD;
  throw InputError("the gzip data is damaged: {}", status == ISAL_INCORRECT_CHECKSUM
                                                       ? "its checksum is wrong"
                                                   : is_header ? "a header is invalid"
                                                               : "a block is invalid");
}

/// Each extra field of a header has two letters, a size of 16 bits, and that many bytes.
bool has_bgzf_field(Bytes extra) {
  for (std::size_t at = 0; at + 4 <= extra.size();
       at += 4U + extra[at + 2] + 256U * extra[at + 3]) {
    if (extra[at] == 'B' && extra[at + 1] == 'C') return true;
  }
  return false;
}

[[noreturn]] void refuse_cut_bgzf() {
  throw InputError("the gzip data is cut short: it is BGZF, and lacks its end block");
}

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() { start_member(); }

  Step decode(Bytes archive, MutableBytes into) override {
    if (is_between_members() && archive.empty()) refuse_cut_bgzf();
    if (is_between_members() && !find_member(archive)) return {archive.size(), 0};
    const std::uint32_t offered = os::one_transfer(archive.size());
    const std::uint32_t room = os::one_transfer(into.size());
    state_.next_in = const_cast<std::uint8_t*>(archive.data());
    state_.avail_in = offered;
    state_.next_out = into.data();
    state_.avail_out = room;
    if (place_ == Place::in_header) {
      refuse_reserved_flags(archive);
      // Left to itself, isal_inflate() forgets a header that arrives in pieces.
      const int status = isa_l().isal_read_gzip_header(&state_, &header_);
      check_inflation(status);
      header_size_ += offered - state_.avail_in;
      if (status == ISAL_DECOMP_OK) place_ = Place::in_member;
    }
    if (place_ == Place::in_member) {
      check_inflation(isa_l().isal_inflate(&state_));
      if (state_.block_state == ISAL_BLOCK_FINISH) end_member();
    }
    return {offered - state_.avail_in, room - state_.avail_out};
  }

  [[nodiscard]] bool may_end() const override { return is_between_members() && !awaits_end_block_; }

 private:
  enum class Place { in_header, in_member, after_member, in_padding };

  [[nodiscard]] bool is_between_members() const { return place_ >= Place::after_member; }

  /// Returns false if only zeros follow, which gzip allows at the end of an archive.
  bool find_member(Bytes archive) {
    if (place_ == Place::after_member && archive.front() == 0x1f) {
      start_member();
      return true;
    }
    if (std::any_of(archive.begin(), archive.end(), [](std::uint8_t byte) { return byte != 0; })) {
      throw InputError("the gzip data is damaged: other bytes follow it");
    }
    place_ = Place::in_padding;
    return false;
  }

  /// They announce fields that no decoder knows, and ISA-L ignores them.
  void refuse_reserved_flags(Bytes rest_of_header) const {
    constexpr std::size_t kFlagsAt = 3;
    if (header_size_ <= kFlagsAt && kFlagsAt - header_size_ < rest_of_header.size() &&
        (rest_of_header[kFlagsAt - header_size_] & 0xe0) != 0)
      check_inflation(ISAL_INVALID_WRAPPER);
  }

  void start_member() {
    header_size_ = 0;
    isa_l().isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    header_ = {.extra = extra_.data(), .extra_buf_len = UINT16_MAX};
    place_ = Place::in_header;
  }

  /// BGZF that is cut between two members is valid gzip, so that format ends with an empty member.
  void end_member() {
    place_ = Place::after_member;
    const bool is_bgzf = has_bgzf_field(Bytes(extra_).first(header_.extra_len));
    if (awaits_end_block_ && !is_bgzf) refuse_cut_bgzf();
    awaits_end_block_ = is_bgzf && state_.total_out > 0;
  }

  // These two are large, and ISA-L writes them before it reads them.
  inflate_state state_;
  std::array<std::uint8_t, UINT16_MAX> extra_;
  isal_gzip_header header_{};
  /// As far as it has been read.
  std::size_t header_size_ = 0;
  bool awaits_end_block_ = false;
  Place place_ = Place::in_header;
};

}  // namespace

std::unique_ptr<Decoder> make_gzip_decoder() { return std::make_unique<GzipDecoder>(); }

}  // namespace vkmr
