#include "engines/vulkan/compute/step.hpp"

namespace vkmr::vulkan {

Step::Step(const ComputeResources& resources, const std::deque<Slice*>& closed)
    : resources_(resources), closed_(closed) {
  resources_.commands.begin();
  commands().barrier();
  if (const auto& times = resources_.step_times) {
    times->reset(commands(), 0, kTimestamps);
    times->write(commands(), 0);
  }
}

void Step::end_phase(std::optional<Stage> stage) {
  // A reduction pass shares the phase, unless each stage is to be timed on its own.
  if (!resources_.step_times) reduce_further();
  barrier(stage);
}

void Step::finish_reducing(const Slice& slice) {
  while (slice.state() == Slice::State::reducing) barrier(reduce_further());
}

std::optional<Stage> Step::reduce_further() {
  for (Slice* slice : closed_) {
    if (slice->state() != Slice::State::reducing) continue;
    const bool hashes = slice->has_passes_left();
    slice->reduce_further(commands());
    return hashes ? std::optional(Stage::reduce) : std::nullopt;
  }
  return std::nullopt;
}

void Step::barrier(std::optional<Stage> stage) {
  commands().barrier();
  if (!resources_.step_times) return;
  intervals_.push_back(stage);
  resources_.step_times->write(commands(), static_cast<std::uint32_t>(intervals_.size()));
}

void Step::run(StageTimes& times) {
  commands().show_host();
  resources_.commands.run();
  if (!resources_.step_times) return;
  const std::vector<double> seconds =
      resources_.step_times->intervals(0, static_cast<std::uint32_t>(intervals_.size() + 1));
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    if (intervals_[i]) times.add(*intervals_[i], seconds[i]);
  }
}

}  // namespace vkmr::vulkan
