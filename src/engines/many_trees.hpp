#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/turns.hpp"
#include "engines/engine.hpp"

namespace vkmr {

class TreeTurn;

/// Trees that have nothing to do with each other, such as those of several files.
struct ManyTrees {
  std::size_t count = 0;
  /// The bytes that a tree will read. A tree without a size is built only after all earlier ones
  /// are delivered, so give none for what must wait for its turn, such as a pipe.
  std::function<std::optional<std::uint64_t>(std::size_t position)> size_of;
  /// Whether one thread has to do most of the reading of a tree that has a size, as for an archive.
  /// Such trees go side by side however large they are. May be empty.
  std::function<bool(std::size_t position)> is_serial;
  /// Builds one tree. Several threads may call it at once.
  std::function<void(TreeTurn&)> build;
  /// Takes an Error that `build` threw, unless that is a device's. It is called in order, like a
  /// delivery, and the other trees go on unless it throws.
  std::function<void(std::size_t position, const Error&)> on_failure;
};

/// What the trees are built with.
struct TreeWorkers {
  /// Safe from several threads.
  std::function<std::shared_ptr<Engine>(const Scheme&)> engine_for;
  /// The most trees that are built at the same time.
  unsigned trees_at_once = 1;
  /// If so, the first tree is built alone, so that only one thread tries to open the device.
  bool opens_a_device = false;
};

/// Builds small trees side by side, one on each thread, and the others in turn with all threads. A
/// GPU takes the small trees of several threads in one submit.
///
/// A device's failure, any exception that is no Error, and whatever a delivery throws end all
/// trees. They are thrown here once the earlier trees are delivered.
void build_trees(const ManyTrees& trees, const TreeWorkers& workers);

/// What the code for one tree is given. It is for the thread that builds that tree.
class TreeTurn {
 public:
  [[nodiscard]] std::size_t position() const { return position_; }
  /// If so, the tree should show no progress.
  [[nodiscard]] bool runs_beside_others() const { return share_.has_value(); }
  /// The most threads that the tree may use beside others.
  [[nodiscard]] std::optional<unsigned> share() const { return share_; }

  /// Returns once all earlier trees are delivered. From then on, this tree counts as built alone.
  void wait_for_earlier_trees();

  /// An engine whose runs keep to this tree's share of the machine.
  [[nodiscard]] std::shared_ptr<Engine> engine_for(const Scheme& scheme) const;

  /// For messages and results. Runs `delivery` now if the tree is built alone, and otherwise after
  /// those of all earlier trees, even if this tree goes on to fail. It must own what it uses. Only
  /// one delivery runs at a time.
  void deliver(std::function<void()> delivery);

 private:
  friend void build_trees(const ManyTrees& trees, const TreeWorkers& workers);

  TreeTurn(const TreeWorkers& workers, Turns& deliveries, std::size_t position,
           std::optional<unsigned> share)
      : workers_(workers), deliveries_(deliveries), position_(position), share_(share) {}

  /// Builds the tree, and returns what runs the deliveries that are still due.
  std::function<void()> take(const ManyTrees& trees);

  const TreeWorkers& workers_;
  Turns& deliveries_;
  std::size_t position_;
  std::optional<unsigned> share_;
  std::vector<std::function<void()>> held_;
  bool is_delivering_ = false;
};

}  // namespace vkmr
