#include "cli/console.hpp"

#include "base/text.hpp"
#include "cli/options.hpp"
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

std::string display_name(std::string_view file) {
  return file == kStandardInput ? "standard input" : printable(file);
}

std::string result_line(std::string_view result, std::string_view name) {
  std::string escaped;
  for (const char character : name) {
    const std::size_t special = std::string_view("\\\n\r").find(character);
    if (special != std::string_view::npos) escaped += '\\';
    escaped += special != std::string_view::npos ? "\\nr"[special] : character;
  }
  return formatted("{}{}  {}\n", escaped.size() > name.size() ? "\\" : "", result, escaped);
}

}  // namespace vkmr::cli
