#include "engines/samples.hpp"

#include <algorithm>
#include <ostream>

#include "base/error.hpp"
#include "reference/reference_engine.hpp"
#include "sha256/schemes.hpp"

namespace vkmr::test {
namespace {

std::uint64_t next_random(std::uint64_t& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 33;
}

class DrippingSource : public Source {
 public:
  DrippingSource(Bytes bytes, std::size_t most) : rest_(bytes), most_(most) {}

  std::size_t read(MutableBytes into) override {
    const auto count =
        std::min<std::size_t>({into.size(), rest_.size(), 1 + next_random(random_) % most_});
    std::copy_n(rest_.data(), count, into.data());
    rest_ = rest_.subspan(count);
    return count;
  }

 private:
  Bytes rest_;
  std::size_t most_;
  std::uint64_t random_ = 1;
};

std::string sized(const std::string& bytes) {
  const std::size_t size = bytes.size();
  std::string prefix(1, static_cast<char>(size < 0xfd ? size : size <= 0xffff ? 0xfd : 0xfe));
  const int digits = size < 0xfd ? 0 : size <= 0xffff ? 2 : 4;
  for (int i = 0; i < digits; ++i) prefix += static_cast<char>(size >> 8 * i);
  return prefix + bytes;
}

}  // namespace

std::string random_record(std::size_t size, std::uint64_t seed) {
  std::string record(size, ' ');
  for (char& byte : record) {
    do {
      byte = static_cast<char>(next_random(seed));
    } while (byte == '\n' || byte == '\r' || byte == '\0');
  }
  return record;
}

std::vector<std::string> random_records(std::size_t count, std::size_t longest) {
  std::vector<std::string> records;
  records.reserve(count);
  for (std::uint64_t i = 0, random = count; i < count; ++i) {
    records.push_back(std::to_string(i) + random_record(next_random(random) % longest, i));
  }
  return records;
}

std::string lines_of(const std::vector<std::string>& records, std::string_view end) {
  std::string text;
  for (const std::string& record : records) text.append(record).append(end);
  return text;
}

Transaction transaction(std::uint64_t seed, bool has_witness, std::size_t script_size) {
  const std::uint64_t inputs = 1 + seed % 3;
  std::string body(1, static_cast<char>(inputs));
  std::string witness;
  for (std::uint64_t i = 0; i < inputs; ++i) {
    body += random_record(36, seed + i) + sized(random_record(script_size, seed)) + "seqn";
    witness += '\2' + sized(random_record(71, seed)) + sized("");
  }
  body += '\1' + random_record(8, seed) + sized(random_record(22, seed));
  const std::string version("\2\0\0\0", 4);
  const std::string stripped = version + body + "lock";
  return {has_witness ? version + '\0' + '\1' + body + witness + "lock" : stripped, stripped};
}

std::unique_ptr<Source> dripping_source(Bytes bytes, std::size_t most) {
  return std::make_unique<DrippingSource>(bytes, most);
}

std::unique_ptr<Input> input_of(const std::string& bytes, const InputFormat& format,
                                Arrival arrival) {
  if (arrival == Arrival::as_file) {
    return std::make_unique<Input>(memory_storage(bytes_of(bytes)), format);
  }
  const std::size_t most = arrival == Arrival::in_drips ? 7 : 70000;
  return std::make_unique<Input>(dripping_source(bytes_of(bytes), most), format);
}

std::ostream& operator<<(std::ostream& out, const Result& result) {
  return out << formatted(
             "root '{}', {} records in {} lines, {} CRs, mutated {}, tail {}, error '{}'",
             result.root, result.tally.records, result.tally.lines, result.tally.dropped_crs,
             result.mutated, static_cast<int>(result.tail), result.error);
}

Result run_engine(Engine& engine, SchemeId scheme, const std::string& bytes, const Job& job) {
  try {
    const auto input = input_of(bytes, job.format, job.arrival);
    input->skip_header();
    CompactRange tree(sha256::scheme(scheme), job.first_index);
    engine.run(*input, tree, nullptr);
    return {.subtrees = tree.subtrees(),
            .mutated = tree.mutated(),
            .tail = job.first_index == 0 ? tree.repeated_tail() : RepeatedTail::no,
            .tally = input->tally(),
            .root = job.first_index == 0 ? format_digest(engine.root(tree)) : ""};
  } catch (const Error& error) {
    if (error.exit_code() != ExitCode::bad_input) throw;
    return {.error = error.what()};
  }
}

Result run_reference(SchemeId scheme, const std::string& bytes, const Job& job) {
  return run_engine(*make_reference_engine(scheme), scheme, bytes, job);
}

}  // namespace vkmr::test
