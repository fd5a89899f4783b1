#include "log/entry_bundle.hpp"

#include <algorithm>

#include "input/transaction.hpp"

namespace vkmr {
namespace {

/// RFC 6962 hashes a version and a type, both 0, before what static CT stores.
constexpr std::uint32_t kLeafPrefixSize = 2;

Bytes read_vector(WireReader& reader, unsigned length_size) {
  return reader.take(big_endian_number(reader.take(length_size)));
}

Bytes read_plain_entry(WireReader& reader) { return read_vector(reader, 2); }

Bytes read_ct_entry(WireReader& reader) {
  const Bytes start = reader.rest();
  reader.take(8);  // The timestamp.
  const std::uint64_t type = big_endian_number(reader.take(2));
  if (type > 1) throw InputError("an unknown type of entry");
  const bool is_precertificate = type == 1;
  if (is_precertificate) reader.take(sizeof(Digest));  // Of the issuer's key.
  read_vector(reader, 3);                              // The certificate.
  read_vector(reader, 2);                              // Extensions.
  const Bytes hashed = start.first(start.size() - reader.rest().size());
  if (is_precertificate) read_vector(reader, 3);
  read_vector(reader, 2);  // The chain's fingerprints.
  return hashed;
}

Bytes read_go_entry(WireReader& reader) {
  const std::size_t end = text_of(reader.rest()).find("\n\n");
  if (end == std::string_view::npos) throw InputError("no blank line");
  return reader.take(end + 2).first(end + 1);
}

}  // namespace

void EntryBundle::parse(EntryFormat format, std::size_t count, std::uint64_t first,
                        std::size_t limit) {
  if (!is_gzipped(file_.bytes())) return list(file_.bytes(), format, count, first);
  // An entry of 8075 bytes can begin as gzip does.
  try {
    if (format == EntryFormat::tlog_tiles) return list(file_.bytes(), format, count, first);
  } catch (const InputError&) {
    // Then it is gzip.
  }
  inflate_whole(file_.bytes(), limit, inflated_);
  list(inflated_.bytes(), format, count, first);
}

void EntryBundle::list(MutableBytes entries, EntryFormat format, std::size_t count,
                       std::uint64_t first) {
  data_ = entries.data() - kLeafPrefixSize;
  records_.clear();
  WireReader reader(entries);
  reader.enter("bytes");
  const auto read_record = format == EntryFormat::tlog_tiles  ? read_plain_entry
                           : format == EntryFormat::static_ct ? read_ct_entry
                                                              : read_go_entry;
  while (records_.size() < count) {
    Bytes record;
    try {
      record = read_record(reader);
    } catch (const InputError&) {
      throw InputError("it is cut short or damaged, at entry {}", first + records_.size());
    }
    const auto begin = static_cast<std::uint32_t>(record.data() - data_);
    Extent& extent =
        records_.emplace_back(Extent{begin, begin + static_cast<std::uint32_t>(record.size())});
    if (format != EntryFormat::static_ct) continue;
    // The prefix takes the place of the last bytes before it, which are not hashed.
    extent.begin -= kLeafPrefixSize;
    std::fill_n(entries.data() - kLeafPrefixSize + extent.begin, kLeafPrefixSize, std::uint8_t{0});
  }
  if (!reader.rest().empty()) {
    throw InputError("it is damaged: it has {} after entry {}, which should be its last",
                     counted(reader.rest().size(), "byte"), first + count - 1);
  }
}

}  // namespace vkmr
