#include "input/transaction.hpp"

#include <algorithm>

namespace vkmr {
namespace {

constexpr std::size_t kVersionSize = 4;
constexpr std::size_t kMarkerAndFlagSize = 2;
constexpr std::size_t kOutpointSize = 36;
constexpr std::size_t kSequenceSize = 4;
constexpr std::size_t kLockTimeSize = 4;

void skip_witness(WireReader& reader, std::uint64_t inputs) {
  bool has_items = false;
  for (std::uint64_t i = 0; i < inputs; ++i) {
    for (std::uint64_t items = reader.count(); items > 0; --items) {
      reader.string();
      has_items = true;
    }
  }
  if (!has_items) throw InputError("it has a witness flag but no witness");
}

Transaction read_transaction(WireReader& reader) {
  const Bytes bytes = reader.rest();
  reader.enter("version");
  reader.take(kVersionSize);
  reader.enter("inputs");
  std::uint64_t inputs = reader.count();
  const bool has_witness = inputs == 0;
  if (has_witness) {
    if (reader.number(1) != 1) throw InputError("it has no inputs, or an unknown witness flag");
    inputs = reader.count();
  }
  for (std::uint64_t i = 0; i < inputs; ++i) {
    reader.take(kOutpointSize);
    reader.string();
    reader.take(kSequenceSize);
  }
  const std::size_t outputs = reader.offset();
  reader.enter("outputs");
  for (std::uint64_t left = reader.count(); left > 0; --left) {
    reader.take(kAmountSize);
    reader.string();
  }
  const std::size_t witness = reader.offset();
  reader.enter("witness");
  if (has_witness) skip_witness(reader, inputs);
  const std::size_t lock_time = reader.offset();
  reader.enter("lock time");
  reader.take(kLockTimeSize);
  return {bytes.first(reader.offset()), bytes.subspan(outputs, witness - outputs),
          bytes.subspan(witness, lock_time - witness)};
}

/// Describes the sign of another coin that the transaction's first bytes have, if any.
std::optional<std::string_view> other_coin(Bytes bytes) {
  if (bytes.size() < kVersionSize + kMarkerAndFlagSize) return std::nullopt;
  const std::uint64_t version = WireReader(bytes).number(kVersionSize);
  if (bytes[kVersionSize] == 0 && bytes[kVersionSize + 1] >> 1 == 4) return "Litecoin's MWEB flag";
  if (version >= 0x80000003 && version <= 0x80000006) return "a version of Zcash's";
  if ((version & 0xffff) == 3 && version >> 16 > 0 && version >> 16 < 16) return "a type of Dash's";
  return std::nullopt;
}

Transaction read_or_explain(Bytes bytes, bool is_alone) {
  try {
    WireReader reader(bytes);
    const Transaction transaction = read_transaction(reader);
    if (is_alone) reader.finish();
    return transaction;
  } catch (const InputError& error) {
    const auto mark = other_coin(bytes);
    throw LayoutError(mark ? formatted("not a Bitcoin transaction: it has {}", *mark)
                           : formatted("malformed transaction: {}", error.what()));
  }
}

}  // namespace

Transaction first_transaction(Bytes bytes) { return read_or_explain(bytes, false); }

bool starts_with_coinbase(Bytes bytes) {
  using namespace std::string_view_literals;
  std::string_view rest = text_of(bytes.subspan(std::min(kVersionSize, bytes.size())));
  if (rest.starts_with("\0\1"sv)) rest.remove_prefix(kMarkerAndFlagSize);
  // A coinbase has one input, which spends nothing.
  return rest.starts_with("\1" + std::string(32, '\0') + std::string(4, '\xff'));
}

void check_transaction_size(std::size_t size) {
  if (size > kMaxTransactionSize) {
    throw InputError("a transaction may have at most {}", format_size(kMaxTransactionSize));
  }
}

Transaction check_transaction(Bytes transaction) {
  check_transaction_size(transaction.size());
  return read_or_explain(transaction, true);
}

std::size_t strip_witness(MutableBytes transaction) {
  const std::size_t witness_size = check_transaction(transaction).witness.size();
  if (witness_size == 0) return transaction.size();
  const std::size_t lock_time =
      transaction.size() - kLockTimeSize - witness_size - kMarkerAndFlagSize;
  std::memmove(&transaction[kVersionSize], &transaction[kVersionSize + kMarkerAndFlagSize],
               lock_time - kVersionSize);
  std::memmove(&transaction[lock_time], transaction.last(kLockTimeSize).data(), kLockTimeSize);
  return lock_time + kLockTimeSize;
}

}  // namespace vkmr
