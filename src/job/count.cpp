#include "job/count.hpp"

#include "engines/cpu/cpu_engine.hpp"

namespace vkmr {

Failure count_inputs(Inputs inputs, const Context& context,
                     const std::function<void(const Dataset&, std::uint64_t records)>& publish) {
  // Typed rows need a scheme to be read, and all that have them count the same.
  if (inputs.spec.has("types")) inputs.spec.set("scheme", keccak_scheme().name);
  const std::vector<Dataset> datasets = inputs.datasets(inputs.spec.with_defaults());

  return for_each_dataset(datasets, context, [&](std::size_t position, Context& own) {
    const Tuning tuning{.threads = own.most_threads()};
    std::uint64_t records = 0;
    read_records(
        datasets[position], own,
        [&](BatchSource& source) { records += count_records(source, tuning); },
        FolderFiles::only_listed);
    own.deliver([&, position, records] { publish(datasets[position], records); });
  });
}

}  // namespace vkmr
