#include "engines/leaves.hpp"

#include <algorithm>
#include <vector>

#include "input/record_source.hpp"

namespace vkmr {

HashedLeaves::HashedLeaves(Engine& engine, BatchSource& source, std::size_t count,
                           RunReport& report)
    : LevelSink(kOnlyLeaves), leaves_(new Digest[count]), count_(count) {
  const RunResult result =
      engine.run(source, CompactRange(engine.scheme()), {.sink = this, .stops_at_leaves = true});
  if (result.tree.end() != count) throw DeviceError("the device did not return every leaf");
  report.add(result.report);
}

void HashedLeaves::on_level(NodeId first, std::span<const Digest> leaves) {
  if (first.index + leaves.size() > count_)
    throw DeviceError("the device returned too many leaves");
  std::copy(leaves.begin(), leaves.end(), leaves_.get() + first.index);
}

void read_leaves(std::span<const Digest> leaves, const std::function<void(BatchSource&)>& consume) {
  const std::vector<std::size_t> sizes(std::min<std::size_t>(leaves.size(), 1 << 20),
                                       sizeof(Digest));
  while (!leaves.empty()) {
    const std::size_t count = std::min(leaves.size(), sizes.size());
    RecordSource source(bytes_of_digests(leaves.first(count)), std::span(sizes).first(count),
                        Encoding::hash);
    consume(source);
    leaves = leaves.subspan(count);
  }
}

CompactRange with_leaves(Engine& engine, CompactRange tree, std::span<const Digest> leaves) {
  read_leaves(leaves, [&](BatchSource& source) { tree = engine.run(source, tree).tree; });
  return tree;
}

}  // namespace vkmr
