#include "engines/samples.hpp"

#include <algorithm>
#include <atomic>
#include <ostream>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "dataset/read_input.hpp"
#include "engines/reference/reference_engine.hpp"
#include "hash/sha256/hasher.hpp"

namespace vkmr::test {
namespace {

std::uint64_t next_random(std::uint64_t& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 33;
}

class DrippingSource : public ByteSource {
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

class SilentSource : public DrippingSource {
 public:
  explicit SilentSource(Bytes bytes) : DrippingSource(bytes, 1000) {}

  std::size_t read(MutableBytes into) override {
    if (const std::size_t count = DrippingSource::read(into)) return count;
    cancelled_.wait(false);
    throw Cancelled();
  }
  void cancel() override {
    cancelled_ = true;
    cancelled_.notify_all();
  }

 private:
  std::atomic<bool> cancelled_ = false;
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

std::unique_ptr<ByteSource> dripping_source(Bytes bytes, std::size_t most) {
  return std::make_unique<DrippingSource>(bytes, most);
}

std::unique_ptr<ByteSource> source_that_falls_silent(Bytes bytes) {
  return std::make_unique<SilentSource>(bytes);
}

ByteInput input_of(const std::string& bytes, Arrival arrival) {
  if (arrival == Arrival::as_file) return ByteInput(memory_storage(bytes_of(bytes)));
  return ByteInput(dripping_source(bytes_of(bytes), arrival == Arrival::in_drips ? 7 : 70000));
}

std::unique_ptr<LineSource> source_of(const std::string& bytes, Arrival arrival,
                                      const Spec& format) {
  return std::make_unique<LineSource>(input_of(bytes, arrival), format);
}

std::ostream& operator<<(std::ostream& out, const Result& result) {
  return out << formatted(
             "root '{}', {} records in {} lines, {} CRs, mutated {}, tail {}, error '{}'",
             result.root, result.tally.records, result.tally.lines, result.tally.dropped_crs,
             result.mutated, static_cast<int>(result.tail), result.error);
}

Result run_engine(Engine& engine, const std::string& bytes, const Job& job) {
  try {
    CompactRange tree(engine.scheme(), job.first_index);
    Tally tally;
    read_input(input_of(bytes, job.arrival), job.format, [&](BatchSource& source) {
      tree = engine.run(source, tree).tree;
      tally = source.tally();
    });
    return {.subtrees = tree.subtrees(),
            .mutated = tree.mutated(),
            .tail = job.first_index == 0 ? tree.repeated_tail() : RepeatedTail::no,
            .tally = tally,
            .root = job.first_index == 0 ? format_digest(engine.root(tree)) : ""};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    return {.error = error.what()};
  }
}

Result run_reference(SchemeId scheme, const std::string& bytes, const Job& job) {
  return run_engine(*make_reference_engine(scheme_of(scheme)), bytes, job);
}

void build_side_by_side(Engine& engine, std::size_t count,
                        const std::function<void(TreeTurn&, Engine&)>& build) {
  std::shared_ptr<Engine> borrowed(&engine, [](Engine*) {});
  build_trees({.count = count,
               .size_of = [](std::size_t) { return 1; },
               .build = [&](TreeTurn& turn) { build(turn, *turn.engine_for(engine.scheme())); },
               .on_failure = [](std::size_t, const Error&) { throw; }},
              {.engine_for = [&](const Scheme&) { return borrowed; }, .trees_at_once = 30});
}

}  // namespace vkmr::test
