#include "job/run/row_ledger.hpp"

#include "schemes/table.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kKeySize = 20;

void find_repeats(const DigestList& keys, RowLedger::Repeats& repeats) {
  constexpr std::size_t kMostNamed = 10;
  const auto place_in = [](const Digest& key) {
    return RowLedger::Place{load_big_endian(&key[kKeySize]), big_endian_number(Bytes(key).last(8))};
  };
  sort_digests(keys.all());
  const Digest* first = nullptr;
  for (const Digest& key : keys.all()) {
    if (first == nullptr || std::memcmp(first->data(), key.data(), kKeySize) != 0) {
      first = &key;
      continue;
    }
    ++repeats.count;
    repeats.earliest.emplace(place_in(key), place_in(*first));
    if (repeats.earliest.size() > kMostNamed)
      repeats.earliest.erase(std::prev(repeats.earliest.end()));
  }
}

}  // namespace

RowLedger::RowLedger(std::string_view types, std::uint64_t first_index)
    : types_(types), first_index_(first_index), totals_(types_) {
  for (std::size_t i = 0; i < types_.columns().size(); ++i) {
    if (types_.columns()[i].is_address()) repeats_.push_back({i});
  }
  if (repeats_.empty()) repeats_.emplace_back();
  keys_.resize(repeats_.size());
}

void RowLedger::seek_address(const AbiWord& address) {
  if (!types_.first_address_column())
    throw InputError("the rows have no address: they are {}", types_.text());
  sought_ = address;
}

void RowLedger::add(const Row& row, std::size_t part) {
  for (std::size_t i = 0; i < row.cells.size() && !of_several_lines_; ++i) {
    if (types_.columns()[i].kind == ColumnType::Kind::string &&
        row.cells[i].find('\n') != std::string::npos)
      of_several_lines_ = {part, row.line};
  }
  totals_.add(row.words);
  if (values_) values_->add(row.cells);
  if (sought_ && sought_ == row.words[repeats_.front().column.value()])
    found_.push_back(first_index_ + size_);
  if (++size_ > kMostCompared) return;

  Digest key;
  store_big_endian(static_cast<std::uint32_t>(part), &key[kKeySize]);
  store_big_endian(static_cast<std::uint32_t>(row.line >> 32), &key[kKeySize + 4]);
  store_big_endian(static_cast<std::uint32_t>(row.line), &key[kKeySize + 8]);
  for (std::size_t i = 0; i < repeats_.size(); ++i) {
    const auto take = [&](const Digest& whole) {
      std::memcpy(key.data(), &whole[whole.size() - kKeySize], kKeySize);
    };
    const std::optional<std::size_t>& column = repeats_[i].column;
    column ? take(row.words[*column]) : take(rfc6962_scheme().leaf(row.record));
    keys_[i].push_back(key);
  }
}

const std::vector<RowLedger::Repeats>& RowLedger::repeats() {
  for (std::size_t i = 0; i < repeats_.size(); ++i) {
    find_repeats(std::exchange(keys_[i], {}), repeats_[i]);
    repeats_[i].is_partial = size_ > kMostCompared;
  }
  return repeats_;
}

}  // namespace vkmr
