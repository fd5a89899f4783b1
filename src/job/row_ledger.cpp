#include "job/row_ledger.hpp"

#include "schemes/table.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kKeySize = 20;

}  // namespace

RowLedger::RowLedger(std::string_view types, std::uint64_t first_index)
    : types_(types), first_index_(first_index), totals_(types_.columns().size()) {}

void RowLedger::seek_address(const AbiWord& address) {
  if (!starts_with_address())
    throw InputError("the rows do not start with an address: they are {}", types_.text());
  sought_ = address;
}

void RowLedger::add(const Row& row, std::size_t part) {
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    const ColumnType& type = types_.columns()[i];
    if (type.kind == ColumnType::Kind::string && !of_several_lines_ &&
        row.cells[i].find('\n') != std::string::npos)
      of_several_lines_ = {part, row.line};
    if (type.is_integer())
      totals_[i] += WideInteger(row.words[i], type.kind == ColumnType::Kind::signed_integer);
  }
  if (values_) values_->add(row.cells);
  if (sought_ == row.words.front()) found_.push_back(first_index_ + size_);
  if (++size_ > kMostCompared) return;

  const Digest whole =
      starts_with_address() ? row.words.front() : rfc6962_scheme().leaf(row.record);
  Digest key;
  std::copy(whole.end() - kKeySize, whole.end(), key.begin());
  store_big_endian(static_cast<std::uint32_t>(part), &key[kKeySize]);
  store_big_endian(static_cast<std::uint32_t>(row.line >> 32), &key[kKeySize + 4]);
  store_big_endian(static_cast<std::uint32_t>(row.line), &key[kKeySize + 8]);
  keys_.push_back(key);
}

std::vector<std::optional<std::string>> RowLedger::totals() const {
  std::vector<std::optional<std::string>> texts(totals_.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (types_.columns()[i].is_integer()) texts[i] = totals_[i].decimal();
  }
  return texts;
}

const RowLedger::Repeats& RowLedger::repeats() {
  constexpr std::size_t kMostNamed = 10;
  const auto place_in = [](const Digest& key) {
    return Place{load_big_endian(&key[kKeySize]), big_endian_number(Bytes(key).last(8))};
  };
  const DigestList keys = std::exchange(keys_, {});
  sort_digests(keys.all());
  const Digest* first = nullptr;
  for (const Digest& key : keys.all()) {
    if (first == nullptr || std::memcmp(first->data(), key.data(), kKeySize) != 0) {
      first = &key;
      continue;
    }
    ++repeats_.count;
    repeats_.earliest.emplace(place_in(key), place_in(*first));
    if (repeats_.earliest.size() > kMostNamed)
      repeats_.earliest.erase(std::prev(repeats_.earliest.end()));
  }
  return repeats_;
}

}  // namespace vkmr
