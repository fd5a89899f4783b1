#include "cli/diff_report.hpp"

#include "base/block_printer.hpp"
#include "cli/console.hpp"

namespace vkmr::cli {
namespace {

/// The differing records of one side, as text. They wait until all are known to be the ones that
/// were compared.
class ShownRecords {
 public:
  ShownRecords(Comparison& comparison, std::uint64_t IndexPair::*member, const Options& options,
               DiffSide& side, std::uint64_t sum) {
    std::uint64_t position = 0;
    const auto next_range = [&]() -> std::optional<IndexRange> {
      while (position < comparison.count) {
        const Difference difference = comparison.at(position++);
        if (difference.begin.*member < difference.end.*member)
          return IndexRange{difference.begin.*member, difference.end.*member};
      }
      return std::nullopt;
    };
    exist_ = side.read_texts(options, next_range, sum,
                             [&](std::string_view text) { texts_.push_back(text); });
  }

  [[nodiscard]] bool exist() const { return exist_; }

  void print_next(std::uint64_t count, std::string_view mark, BlockPrinter& out) {
    std::string text;
    for (; exist_ && count > 0; --count) {
      text.clear();
      texts_.append_to(text, next_record_++);
      out.add(formatted("{}{}\n", mark, text));
    }
  }

 private:
  TextSpool texts_{16 * kMiB};
  bool exist_ = false;
  std::uint64_t next_record_ = 0;
};

/// As `diff` writes lines [begin, end): an empty range is the line before it.
std::string range_from_one(std::uint64_t begin, std::uint64_t end) {
  return end - begin > 1 ? formatted("{},{}", begin + 1, end) : std::to_string(end);
}

}  // namespace

void print_differences_as_json(Comparison& comparison) {
  BlockPrinter out(print);
  for (std::uint64_t position = 0; position < comparison.count; ++position) {
    const auto [begin, end] = comparison.at(position);
    out.add(formatted("{{\"old\":[{},{}],\"new\":[{},{}]}}\n", begin.in_old, end.in_old,
                      begin.in_new, end.in_new));
  }
  out.flush();
}

void print_differences(Comparison& comparison, const Options& options, DiffSide& old_side,
                       DiffSide& new_side) {
  ShownRecords olds(comparison, &IndexPair::in_old, options, old_side,
                    comparison.alignment.old_sum);
  ShownRecords news(comparison, &IndexPair::in_new, options, new_side,
                    comparison.alignment.new_sum);
  BlockPrinter out(print);
  std::uint64_t changed = 0;
  std::uint64_t deleted = 0;
  std::uint64_t inserted = 0;
  for (std::uint64_t position = 0; position < comparison.count; ++position) {
    const auto [begin, end] = comparison.at(position);
    const std::uint64_t old_count = end.in_old - begin.in_old;
    const std::uint64_t new_count = end.in_new - begin.in_new;
    const std::uint64_t both = std::min(old_count, new_count);
    changed += both;
    deleted += old_count - both;
    inserted += new_count - both;

    const char one_sided = old_count > 0 ? 'd' : 'a';
    out.add(formatted("{}{}{}\n", range_from_one(begin.in_old, end.in_old),
                      both > 0 ? 'c' : one_sided, range_from_one(begin.in_new, end.in_new)));
    olds.print_next(old_count, "< ", out);
    if (both > 0 && olds.exist() && news.exist()) out.add("---\n");
    news.print_next(new_count, "> ", out);
    if (const auto size = options.spec.chunk_size; size && new_count > 0) {
      out.add(formatted("> {} from byte {}\n", counted(new_count, "chunk"), begin.in_new * *size));
    }
  }
  out.add(formatted("{}: {} changed, {} deleted, {} inserted\n",
                    counted(comparison.count, "difference"), counted(changed, "record"), deleted,
                    inserted));
  out.flush();
}

}  // namespace vkmr::cli
