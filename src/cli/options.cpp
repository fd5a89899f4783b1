#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/option_rules.hpp"

namespace vkmr::cli {
namespace {

struct CommandHelp {
  Command command;
  std::string_view name;
  std::string_view summary;
};

constexpr std::array<CommandHelp, 6> kCommands{{
    {Command::prove, "prove", "Print proofs that records are in the tree, or that it only grew"},
    {Command::verify, "verify", "Check proofs against a root that you trust"},
    {Command::count, "count", "Count the records without hashing them"},
    {Command::merge, "merge", "Join saved states and print their root"},
    {Command::devices, "devices", "List what --device can choose"},
    {Command::bench, "bench", "Measure each device against its own limits"},
}};

constexpr std::array<std::pair<std::string_view, Reduction>, 2> kReductionNames{
    {{"subgroup", Reduction::subgroup}, {"plain", Reduction::plain}}};

constexpr std::array<std::pair<std::string_view, ProofFormat>, 4> kProofFormatNames{
    {{"json", ProofFormat::json},
     {"electrum", ProofFormat::electrum},
     {"txoutproof", ProofFormat::txoutproof},
     {"tlog", ProofFormat::tlog}}};

std::uint64_t within(std::optional<std::uint64_t> value, std::uint64_t least, std::uint64_t most) {
  if (!value || *value < least || *value > most) {
    throw InputError("it must be a whole number from {} to {}", least, most);
  }
  return *value;
}

std::uint64_t parse_index(std::string_view text) {
  return within(parse_unsigned(text), 0, kMaxLeaves);
}

std::string not_empty(const std::string& text) {
  if (text.empty()) throw InputError("it must not be empty");
  return text;
}

std::string help_row(std::string_view subject, std::string_view text) {
  return formatted("  {:<24}  {}\n", subject, text);
}

/// CLI11's own layout changes with its version, and the manual page is written from this one.
std::string help_of(const CLI::App& app) {
  std::string usage = app.get_name() + " [OPTIONS]";
  std::vector<std::string> groups = app.get_groups();
  std::stable_partition(groups.begin(), groups.end(),
                        [](const std::string& group) { return group == "Arguments"; });
  std::string lists;
  for (const std::string& group : groups) {
    lists += formatted("\n{}:\n", group);
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_group() != group) continue;
      std::string subject = option->get_name(false, true);
      if (option->get_positional()) {
        usage += " " + option->get_type_name();
      } else if (option->get_items_expected_min() > 0) {
        subject += " " + option->get_type_name();
      }
      lists += help_row(subject, option->get_description());
    }
  }
  const std::string footer = app.get_footer();
  return formatted("{}\nUsage: {}\n{}{}{}", app.get_description(), usage, lists,
                   footer.empty() ? "" : "\n", footer);
}

/// The options of one command, read into `options`.
class Parser {
 public:
  Parser(const CommandHelp* command, Options& options) : options_(options) {
    app_.name(command != nullptr ? formatted("vkmr {}", command->name) : "vkmr");
    app_.description(
        command != nullptr
            ? formatted("{}.", command->summary)
            : "Print the Merkle root of the lines of each FILE, or of standard input.");
    app_.set_help_flag("-h,--help", "Print this help")->group(group_);
    app_.allow_windows_style_options(false);
    options_.command = command != nullptr ? command->command : Command::root;
    describe_command();
  }

  /// Whether the argument is an option whose value is the next one.
  [[nodiscard]] bool awaits_value(const std::string& argument) const {
    const CLI::Option* option = app_.get_option_no_throw(argument);
    return option != nullptr && option->get_items_expected_min() > 0;
  }

  struct SortedArguments {
    std::vector<std::string> options;
    std::vector<std::string> files;
  };

  /// CLI11 would read a file named `[a,b]` as a list, and give `--record=` the next argument.
  [[nodiscard]] SortedArguments sort(const std::vector<std::string>& arguments) const {
    SortedArguments sorted;
    for (auto next = arguments.begin(); next != arguments.end();) {
      const std::string& argument = *next++;
      if (argument == "--") {
        sorted.files.insert(sorted.files.end(), next, arguments.end());
        break;
      }
      const std::string but_last = argument.substr(0, argument.size() - 1);
      if (!but_last.starts_with('-')) {
        sorted.files.push_back(argument);
      } else if (argument.ends_with('=') && awaits_value(but_last)) {
        sorted.options.insert(sorted.options.end(), {but_last, ""});
      } else {
        sorted.options.push_back(argument);
        if (awaits_value(argument) && next != arguments.end()) sorted.options.push_back(*next++);
      }
    }
    return sorted;
  }

  /// Returns whether there is work to do.
  bool parse(const std::vector<std::string>& arguments) {
    SortedArguments sorted = sort(arguments);
    options_.files = std::move(sorted.files);
    std::reverse(sorted.options.begin(), sorted.options.end());
    try {
      app_.parse(sorted.options);
    } catch (const CLI::CallForHelp&) {
      print(help_of(app_));
      return false;
    } catch (const CLI::CallForVersion&) {
      print("vkmr " VKMR_VERSION "\n");
      return false;
    } catch (const CLI::ParseError& error) {
      // Some versions of CLI11 start with the program's name, as every message of ours does.
      std::string_view cause = error.what();
      const std::string prefix = app_.get_name() + ": ";
      if (cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
      throw InputError("{}; see `{} --help`", printable(cause), app_.get_name());
    }
    return true;
  }

 private:
  void describe_command() {
    switch (options_.command) {
      case Command::root:
        return describe_root();
      case Command::prove:
        return describe_prove();
      case Command::verify:
        return describe_verify();
      case Command::count:
        files("FILE", "[FILE...]", "Files to count; - or none for standard input");
        add_records();
        group_ = "Speed";
        return add_threads();
      case Command::merge:
        files("STATE", "STATE...", "Files from --save-state, in any order");
        add_expect();
        add_json();
        return add_save_state();
      case Command::devices:
        return add_json();
      case Command::bench:
        add_device("Measure only this one: cpu, vulkan, or an index or part of a name");
        add_scheme();
        return add_json();
    }
  }

  void describe_root() {
    app_.set_version_flag("--version", VKMR_VERSION, "Print the version")->group(group_);
    files("FILE", "[FILE...]", "Files to hash, each on its own; - or none for standard input");
    add_tree();
    add_json();
    std::string footer = "Commands, each with its own --help:\n";
    for (const CommandHelp& command : kCommands) {
      footer += help_row(formatted("vkmr {}", command.name), command.summary);
    }
    app_.footer(footer + "\nExit status: 0 success, 1 mismatch, 2 bad usage or input, " +
                "3 device failure.\n");
  }

  void describe_prove() {
    files("FILE", "[FILE]", "The file to hash; - or none for standard input");
    group_ = "What to prove (choose one)";
    const auto add_indexes = [&](const std::string& list) {
      // Repeated options arrive joined by LF.
      for (std::size_t at = 0; at <= list.size();) {
        const std::size_t comma = std::min(list.find_first_of(",\n", at), list.size());
        const auto index = parse_unsigned(list.substr(at, comma - at));
        if (!index) throw InputError("it must be whole numbers with commas between them");
        options_.indexes.push_back(within(index, 0, kMaxLeaves));
        at = comma + 1;
      }
    };
    value("--index", "I[,J...]", "The records at these positions, counted from 0", add_indexes)
        ->multi_option_policy(CLI::MultiOptionPolicy::Join);
    text("--record", "TEXT", "Every record that equals this one", options_.record);
    flag("--all", "Every record", options_.all);
    value("--consistency", "OLD_SIZE", "That the first OLD_SIZE records are unchanged (rfc6962)",
          [&](const std::string& size) { options_.old_size = parse_index(size); });

    group_ = "Proof format";
    choice("--format", "FORMAT", "json (default), electrum, txoutproof or tlog", kProofFormatNames,
           options_.proof_format);
    value("--block-height", "N", "The block's height, for electrum",
          [&](const std::string& height) { options_.block_height = parse_index(height); });
    text("--block-header", "HEX", "The block's 80-byte header, for txoutproof",
         options_.block_header);
    text("--checkpoint", "FILE", "The tree's checkpoint, for tlog", options_.checkpoint);
    add_tree();
  }

  void describe_verify() {
    files("FILE", "[FILE]", "The proofs; - or none for standard input");
    group_ = "What you trust";
    text("--root", "HEX", "The tree's root", options_.root);
    add_scheme("Its scheme, which a proof must not choose: bitcoin or rfc6962");
    value("--size", "N", "Its number of records, which a proof must not choose",
          [&](const std::string& size) { options_.size = parse_index(size); });
    text("--checkpoint", "FILE", "A log's checkpoint, for all three; signatures are not checked",
         options_.checkpoint);
    text("--old-root", "HEX", "The earlier root, for a consistency proof", options_.old_root);
    group_ = "What is proved";
    text("--record", "TEXT", "The record", options_.record);
    text("--leaf", "HEX", "Its leaf hash", options_.leaf);
    add_encoding("What --record holds");
    group_ = "Output";
    flag("-q,--quiet", "Print only failures", options_.quiet);
  }

  /// Ends in the group for output.
  void add_tree() {
    group_ = "Records";
    add_scheme();
    add_records();

    group_ = "Speed";
    add_device("auto (default), cpu, vulkan, reference, or one from `vkmr devices`");
    add_threads();
    Tuning& tuning = options_.engine.tuning;
    value("--batch-size", "BYTES", "Input read at a time, such as 4096 or 4M",
          [&](const std::string& size) {
            tuning.batch_size =
                within(parse_size(size), Tuning::kMinBatchSize, Tuning::kMaxBatchSize);
          });
    value("--slice-size", "LEAVES", "Leaves that a GPU reduces at a time; a power of two",
          [&](const std::string& size) {
            tuning.slice_leaves =
                within(parse_size(size), Tuning::kMinSliceLeaves, Tuning::kMaxSliceLeaves);
            if (!std::has_single_bit(*tuning.slice_leaves))
              throw InputError("it must be a power of two");
          });
    choice("--reduction", "KIND", "How a GPU reduces them: subgroup or plain", kReductionNames,
           tuning.reduction);

    group_ = "States";
    add_save_state();
    text("--resume", "FILE", "Append the input to this saved state", options_.resume);
    if (options_.command == Command::root) {
      value("--first-index", "N", "Hash a shard that starts at record N, for `vkmr merge`",
            [&](const std::string& index) { options_.first_index = parse_index(index); });
    }

    group_ = "Checks and output";
    add_expect();
    flag("--cross-check", "Fail unless a second, CPU engine agrees", options_.engine.cross_check);
    flag("--stats", "Show sizes and times on standard error", options_.stats);
  }

  void add_records() {
    group_ = "Records";
    InputFormat& format = options_.format;
    add_encoding("What a line holds");
    flag("--exact", "Keep empty lines, CRs and byte order marks", format.exact);
    value("--header", "N", "Skip the first N lines",
          [&](const std::string& count) { format.header_lines = parse_index(count); });
    flag("-z", "Records end in NUL, not in a line end", format.nul_separated);
    value("--chunk-size", "BYTES", "Cut the input into records of this size, not into lines",
          [&](const std::string& size) {
            format.chunk_size = within(parse_size(size), 1, kMaxLeaves);
          });
    flag("-q,--quiet", "Do not say what was dropped or converted", options_.quiet);
  }

  void add_encoding(std::string_view subject) {
    choice("--input", "KIND",
           formatted("{}: text (default), hex, base64, hash, txid, tx or wtx", subject),
           kEncodingNames, options_.format.encoding);
  }

  void add_scheme(const std::string& help = "The kind of tree: bitcoin (default) or rfc6962") {
    std::vector<std::pair<std::string_view, SchemeId>> names;
    names.reserve(kSchemeIds.size());
    for (const SchemeId id : kSchemeIds) names.emplace_back(scheme_name(id), id);
    choice("--scheme", "SCHEME", help, names, options_.scheme);
  }

  void add_device(const std::string& help) {
    value("--device", "DEVICE", help,
          [&](const std::string& device) { options_.engine.device = not_empty(device); });
  }

  void add_threads() {
    value("--threads", "N", "The most threads that read and hash", [&](const std::string& count) {
      options_.engine.tuning.threads = within(parse_unsigned(count), 1, Tuning::kMaxThreads);
    });
  }

  void add_expect() {
    value("--expect", "ROOT", "Fail unless this is the root", [&](const std::string& root) {
      parse_digest(root);
      options_.expect = root;
    });
  }

  void add_json() { flag("--json", "Print JSON", options_.json); }

  void add_save_state() {
    value("--save-state", "FILE", "Save the tree, to resume or merge it later",
          [&](const std::string& file) { options_.save_state = not_empty(file); });
  }

  /// For the help alone. `usage` is how its first line shows them.
  void files(const std::string& name, const std::string& usage, const std::string& help) {
    const auto refuse = [](const std::string& given) {
      throw InputError("'{}' was not expected", printable(given));
    };
    app_.add_option_function<std::string>(name, refuse, help)->type_name(usage)->group("Arguments");
  }

  void flag(const std::string& names, const std::string& help, bool& target) {
    app_.add_flag_callback(
            names, [&target] { target = true; }, help)
        ->group(group_);
  }

  /// `accept` throws InputError with the reason if it does not.
  CLI::Option* value(const std::string& name, const std::string& placeholder,
                     const std::string& help, std::function<void(const std::string&)> accept) {
    const auto parse = [name, accept = std::move(accept)](const std::string& given) {
      try {
        accept(given);
      } catch (const InputError& error) {
        throw InputError("bad {} '{}': {}", name, printable(given), error.what());
      }
    };
    return app_.add_option_function<std::string>(name, parse, help)
        ->type_name(placeholder)
        ->group(group_);
  }

  void text(const std::string& name, const std::string& placeholder, const std::string& help,
            std::optional<std::string>& target) {
    value(name, placeholder, help, [&target](const std::string& given) { target = given; });
  }

  template <class Names, class Target>
  void choice(const std::string& name, const std::string& placeholder, const std::string& help,
              const Names& names, Target& target) {
    value(name, placeholder, help, [names, &target](const std::string& given) {
      std::vector<std::string_view> known;
      for (const auto& [known_name, meaning] : names) {
        if (known_name == lower_case(given)) {
          target = meaning;
          return;
        }
        known.push_back(known_name);
      }
      throw InputError("it must be one of {}", joined(known, ", "));
    });
  }

  CLI::App app_;
  Options& options_;
  std::string group_ = "Options";
};

/// Removes and returns the command, which only the first argument that is no option can be.
const CommandHelp* take_command(std::vector<std::string>& arguments) {
  const auto named = [](const std::string& argument) {
    return std::find_if(kCommands.begin(), kCommands.end(),
                        [&](const CommandHelp& command) { return command.name == argument; });
  };
  Options unused;
  for (auto argument = arguments.begin(); argument < arguments.end() && *argument != "--";
       ++argument) {
    const auto command = named(*argument);
    if (command == kCommands.end()) continue;
    const std::vector<std::string> so_far(arguments.begin(), argument + 1);
    if (so_far.size() == 1 ||
        (!Parser(nullptr, unused).awaits_value(argument[-1]) &&
         Parser(&*command, unused).sort(so_far).files == std::vector{*argument})) {
      arguments.erase(argument);
      return &*command;
    }
  }
  return nullptr;
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments) {
  Options options;
  // CLI11 takes longer to set up than a short input takes to hash.
  if (arguments.empty()) return options;

  const CommandHelp* command = take_command(arguments);
  if (!Parser(command, options).parse(arguments)) return std::nullopt;
  check_combinations(options);
  options.engine.tuning.times_stages = options.json || options.stats;
  return options;
}

}  // namespace vkmr::cli
