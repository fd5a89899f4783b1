// strm ARG... writes each argument as a line. It has no options, so any text can be a record.

#include "os/file.hpp"
#include "tool_main.hpp"

namespace vkmr {
namespace {

void run(const Arguments& arguments) {
  std::string lines;
  for (const std::string& argument : arguments) lines.append(argument).push_back('\n');
  os::File::standard_output().write(bytes_of(lines));
}

}  // namespace
}  // namespace vkmr

int main(int argc, char** argv) { return vkmr::tool_main("strm", vkmr::run, argc, argv); }
