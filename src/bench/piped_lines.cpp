#include "bench/piped_lines.hpp"

#include <memory>
#include <utility>

#include "base/stopwatch.hpp"
#include "base/task_group.hpp"
#include "input/batch.hpp"

namespace vkmr::bench {
namespace {

/// Leaves the pipe open, since closing it early would kill the process that writes to it.
class PipeEnd final : public ByteSource {
 public:
  explicit PipeEnd(const os::File& pipe) : pipe_(pipe) {}
  std::size_t read(MutableBytes into) override { return pipe_.read(into); }

 private:
  const os::File& pipe_;
};

void empty(const os::File& pipe) {
  const BatchBuffer buffer(kMiB);
  while (pipe.read({buffer.data(), kMiB}) > 0) {
  }
}

}  // namespace

double time_pipe(const RandomLines& lines, const std::function<void(ByteInput)>& read) {
  std::pair<os::File, os::File> ends = os::File::pipe();
  const Stopwatch clock;
  TaskGroup tasks([] {});
  tasks.start([&] { write_lines(lines, os::File(std::move(ends.second))); });
  tasks.finish([&] {
    try {
      read(ByteInput(std::make_unique<PipeEnd>(ends.first)));
    } catch (...) {
      empty(ends.first);
      throw;
    }
    empty(ends.first);
  });
  return clock.seconds();
}

}  // namespace vkmr::bench
