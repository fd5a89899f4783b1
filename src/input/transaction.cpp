#include "input/transaction.hpp"

#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kVersionSize = 4;
constexpr std::size_t kMarkerAndFlagSize = 2;
constexpr std::size_t kOutpointSize = 36;
constexpr std::size_t kSequenceSize = 4;
constexpr std::size_t kAmountSize = 8;
constexpr std::size_t kLockTimeSize = 4;

class FieldReader {
 public:
  explicit FieldReader(Bytes bytes) : bytes_(bytes) {}

  /// Names the part that errors speak of.
  void enter(std::string_view part) { part_ = part; }
  [[nodiscard]] std::size_t offset() const { return offset_; }

  Bytes take(std::uint64_t count) {
    if (count > bytes_.size() - offset_) {
      throw InputError("malformed transaction: it ends within its {}", part_);
    }
    offset_ += count;
    return bytes_.subspan(offset_ - count, count);
  }

  std::uint64_t compact_size() {
    const std::uint8_t first = take(1)[0];
    if (first < 0xfd) return first;
    const Bytes digits = take(std::size_t{2} << (first - 0xfd));
    std::uint64_t value = 0;
    for (std::size_t i = digits.size(); i-- > 0;) value = value << 8 | digits[i];
    const std::uint64_t least = digits.size() == 2 ? 0xfd : std::uint64_t{1} << 4 * digits.size();
    if (value < least) {
      throw InputError("malformed transaction: a length in its {} is not in shortest form", part_);
    }
    return value;
  }

  void skip_string() { take(compact_size()); }

 private:
  Bytes bytes_;
  std::size_t offset_ = 0;
  std::string_view part_;
};

void skip_witness(FieldReader& reader, std::uint64_t inputs) {
  bool has_items = false;
  for (std::uint64_t i = 0; i < inputs; ++i) {
    for (std::uint64_t items = reader.compact_size(); items > 0; --items) {
      reader.skip_string();
      has_items = true;
    }
  }
  if (!has_items) throw InputError("malformed transaction: it has a witness flag but no witness");
}

/// Checks the transaction and returns where its witness starts, if it has one.
std::optional<std::size_t> find_witness(Bytes transaction) {
  check_transaction_size(transaction.size());
  FieldReader reader(transaction);
  reader.enter("version");
  reader.take(kVersionSize);

  reader.enter("inputs");
  std::uint64_t inputs = reader.compact_size();
  const bool has_witness = inputs == 0;
  if (has_witness) {
    if (reader.take(1)[0] != 1) {
      throw InputError("malformed transaction: it has no inputs, or an unknown witness flag");
    }
    inputs = reader.compact_size();
  }
  for (std::uint64_t i = 0; i < inputs; ++i) {
    reader.take(kOutpointSize);
    reader.skip_string();
    reader.take(kSequenceSize);
  }

  reader.enter("outputs");
  for (std::uint64_t outputs = reader.compact_size(); outputs > 0; --outputs) {
    reader.take(kAmountSize);
    reader.skip_string();
  }

  const std::size_t witness = reader.offset();
  reader.enter("witness");
  if (has_witness) skip_witness(reader, inputs);

  reader.enter("lock time");
  reader.take(kLockTimeSize);
  if (const std::size_t extra = transaction.size() - reader.offset(); extra > 0) {
    throw InputError("malformed transaction: {} after its lock time", counted(extra, "byte"));
  }
  return has_witness ? std::optional(witness) : std::nullopt;
}

}  // namespace

void check_transaction_size(std::size_t size) {
  if (size > kMaxTransactionSize) {
    throw InputError("a transaction may have at most {}", format_size(kMaxTransactionSize));
  }
}

void check_transaction(Bytes transaction) { find_witness(transaction); }

std::size_t strip_witness(MutableBytes transaction) {
  const auto witness = find_witness(transaction);
  if (!witness) return transaction.size();
  const std::size_t lock_time = *witness - kMarkerAndFlagSize;
  std::memmove(&transaction[kVersionSize], &transaction[kVersionSize + kMarkerAndFlagSize],
               lock_time - kVersionSize);
  std::memmove(&transaction[lock_time], transaction.last(kLockTimeSize).data(), kLockTimeSize);
  return lock_time + kLockTimeSize;
}

}  // namespace vkmr
