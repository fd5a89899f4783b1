#include "cli/console.hpp"

#include "base/text.hpp"
#include "os/file.hpp"

namespace vkmr::cli {
namespace {

thread_local std::vector<HeldOutput::Piece>* held = nullptr;

}  // namespace

void print(std::string_view text) {
  if (held != nullptr) return held->push_back({true, std::string(text)});
  try {
    os::File::standard_output().write(bytes_of(text));
  } catch (const InputError& error) {
    throw OutputError(formatted("standard output: {}", error.what()));
  }
}

std::string for_terminal(std::string line) {
  static const bool is_terminal = os::File::standard_output().is_terminal();
  if (!is_terminal) return line;
  line.pop_back();
  return printable(line) + '\n';
}

void print_aside(std::string_view text) noexcept {
  try {
    if (held != nullptr) return held->push_back({false, std::string(text)});
    os::File::standard_error().write(bytes_of(text));
  } catch (const std::exception&) {
  }
}

void tell(std::string_view message) { print_aside(formatted("vkmr: {}\n", message)); }

void HeldOutput::hold(const std::function<void()>& action) {
  const auto stop_holding = [](HeldOutput*) { held = nullptr; };
  const std::unique_ptr<HeldOutput, decltype(stop_holding)> holding(this, stop_holding);
  held = &pieces_;
  action();
}

void HeldOutput::release() const {
  for (const Piece& piece : pieces_) piece.is_result ? print(piece.text) : print_aside(piece.text);
}

}  // namespace vkmr::cli
