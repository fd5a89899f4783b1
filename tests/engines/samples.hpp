#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/engine.hpp"
#include "engines/many_trees.hpp"
#include "input/bytes/byte_source.hpp"
#include "input/line_source.hpp"
#include "support/oracle.hpp"

/// Inputs for engines, and what comes of them.
namespace vkmr::test {

/// Seeded bytes of any value but LF, CR and NUL.
std::string random_record(std::size_t size, std::uint64_t seed);
/// `count` different records of 1 to `longest` bytes, or a few more.
std::vector<std::string> random_records(std::size_t count, std::size_t longest = 20);
std::string lines_of(const std::vector<std::string>& records, std::string_view end = "\n");

/// A valid transaction whose parts vary with `seed`, and the same without its witness.
struct Transaction {
  std::string wire;
  std::string stripped;
};
Transaction transaction(std::uint64_t seed, bool has_witness, std::size_t script_size = 30);

/// Gives at most `most` bytes a read, and mostly fewer.
std::unique_ptr<ByteSource> dripping_source(Bytes bytes, std::size_t most);

/// Gives the bytes, and then waits until it is cancelled.
std::unique_ptr<ByteSource> source_that_falls_silent(Bytes bytes);

enum class Arrival { as_file, as_pipe, in_drips };

ByteInput input_of(const std::string& bytes, Arrival arrival = Arrival::as_file);
/// Of bytes that have no byte order mark or header.
std::unique_ptr<LineSource> source_of(const std::string& bytes, Arrival arrival = Arrival::as_file,
                                      const Spec& format = {});

/// All that a user can see of a run.
struct Result {
  std::vector<Subtree> subtrees;
  bool mutated = false;
  RepeatedTail tail = RepeatedTail::no;
  Tally tally;
  /// In hex.
  std::string root;
  std::string error;

  bool operator==(const Result&) const = default;
};
std::ostream& operator<<(std::ostream& out, const Result& result);

struct Job {
  Spec format;
  Arrival arrival = Arrival::as_file;
  std::uint64_t first_index = 0;
};

Result run_engine(Engine& engine, const std::string& bytes, const Job& job = {});
Result run_reference(SchemeId scheme, const std::string& bytes, const Job& job = {});

/// Builds that many small trees on the engine, on more threads than a GPU has seats for. An Error
/// from `build` ends them all.
void build_side_by_side(Engine& engine, std::size_t count,
                        const std::function<void(TreeTurn&, Engine&)>& build);

}  // namespace vkmr::test
