#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace vkmr {

using Arguments = std::vector<std::string>;

/// Runs a small program and turns its failure into a message and an exit status.
inline int tool_main(const char* name, void (*run)(const Arguments&), int argc, char** argv) {
  try {
    run(os::start_process(argc, argv));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
    return 2;
  }
}

}  // namespace vkmr
