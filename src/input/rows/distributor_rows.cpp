#include "input/rows/distributor_rows.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace vkmr {

DistributorRows::DistributorRows(CsvReader& reader, ByteStream& stream, const Spec& spec,
                                 Tally& found)
    : encoder_(RowTypes(spec.types), spec.row_encoding()) {
  constexpr std::size_t kAddressesAtOnce = 1024;
  while (const std::optional<Row> row = reader.next(stream, found)) {
    Entry& entry = entries_.emplace_back(Entry{{}, row->words[2], row->line});
    checksummed_address(row->words[1]).copy(entry.address.data(), entry.address.size());
    if (entries_.size() % kAddressesAtOnce == 0) reader.check_addresses(stream);
  }
  reader.check_addresses(stream);
  std::sort(entries_.begin(), entries_.end(), [](const Entry& one, const Entry& other) {
    return std::tie(one.address, one.line) < std::tie(other.address, other.line);
  });

  std::map<std::uint64_t, std::uint64_t> repeats;
  for (std::size_t i = 1; i < entries_.size(); ++i) {
    if (entries_[i].address == entries_[i - 1].address)
      repeats[entries_[i].line] = entries_[i - 1].line;
  }
  BadRows bad_rows;
  for (const auto& [line, earlier] : repeats) {
    bad_rows.add(line, InputError("it repeats the address of line {}, which this distributor "
                                  "refuses",
                                  earlier));
  }
  bad_rows.throw_if_any();
}

std::optional<Row> DistributorRows::next() {
  if (next_ == entries_.size()) return std::nullopt;
  const Entry& entry = entries_[next_];
  cells_ = {std::to_string(next_++), std::string(entry.address.begin(), entry.address.end()),
            WideInteger(entry.amount, /*is_signed=*/false).decimal()};
  return encoder_.encode(cells_, entry.line);
}

}  // namespace vkmr
