#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/options.hpp"
#include "job/read_input.hpp"

namespace vkmr::cli {

/// The input of a command that takes one at most: the file named, or standard input.
std::string only_file(const Options& options);

/// Opens the file, or standard input for "-", for `read`. Warnings, and errors of the input, start
/// with its name.
void with_input(const std::string& name,
                const std::function<void(ByteInput, const OnSuspicion&)>& read);

/// The same for its records. It also tells the user what was dropped or converted.
void with_records(const std::string& name, const Options& options,
                  const std::function<void(LineSource&)>& consume);

/// The line for a file's result: alone if no file was named.
std::string result_for(const Options& options, std::string_view result, std::string_view name);

}  // namespace vkmr::cli
