// Has the first Vulkan device compile every shader and run none, for tools/shader-stats.sh.
// Each name goes to standard error, before what the driver prints there about that shader.

#include <cstdio>
#include <set>

#include "engines/vulkan/api/pipelines.hpp"
#include "schemes/table.hpp"

int main() try {
  using namespace vkmr;
  using vulkan::Shader;
  const auto instance = std::make_shared<vulkan::Instance>();
  vulkan::Device device(instance, instance->devices().at(0));
  std::fprintf(stderr, "Device: %s, %s\n", device.info().name.c_str(),
               device.info().driver.c_str());
  const auto compile = [&](const std::string& name, Shader shader, const Scheme& scheme) {
    std::fprintf(stderr, "Shader: %s\n", name.c_str());
    const vulkan::Pipelines compiled(device, scheme, {&shader, 1}, device.info().hash_form);
  };

  compile("count", Shader::count, default_scheme());
  compile("sum", Shader::sum, default_scheme());
  compile("place", Shader::place, default_scheme());
  std::set<std::string_view> compiled_names;
  for (const Scheme* row : all_schemes()) {
    const Scheme& scheme = *row;
    const std::string_view name = scheme.shaders;
    if (!compiled_names.insert(name).second) continue;
    compile(formatted("map, {}", name), Shader::map, scheme);
    compile(formatted("reduce_subgroup, {}", name), Shader::reduce_subgroup, scheme);
    compile(formatted("reduce_plain, {}", name), Shader::reduce_plain, scheme);
    compile(formatted("ceiling, {}", name), Shader::ceiling, scheme);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "compile_shaders: %s\n", error.what());
  return 1;
}
