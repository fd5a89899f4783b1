#include "job/context.hpp"

#include <string>

namespace vkmr {
namespace {

class EventsInTurn final : public Events {
 public:
  EventsInTurn(Events& events, TreeTurn& turn) : events_(events), turn_(turn) {}

  void note(std::string_view message) override { deliver(&Events::note, message); }
  void warn(std::string_view message) override { deliver(&Events::warn, message); }
  void watch(const std::function<ReadProgress()>& progress,
             const std::function<void()>& work) override {
    turn_.runs_beside_others() ? work() : events_.watch(progress, work);
  }

 private:
  void deliver(void (Events::*event)(std::string_view), std::string_view message) {
    turn_.deliver(
        [&events = events_, event, text = std::string(message)] { (events.*event)(text); });
  }

  Events& events_;
  TreeTurn& turn_;
};

}  // namespace

void Context::build_trees(ManyTrees trees,
                          const std::function<void(std::size_t position, Context&)>& build) const {
  trees.build = [&](TreeTurn& turn) {
    EventsInTurn events(events_, turn);
    Context context(engines_, events, &turn);
    build(turn.position(), context);
  };
  engines_.build_trees(trees);
}

}  // namespace vkmr
