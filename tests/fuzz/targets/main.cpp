// libFuzzer entry points. libFuzzer ignores options that begin with two dashes:
// --target=NAME selects the target, and --seeds=DIRECTORY writes its seed corpus before fuzzing.
#include <cstdlib>
#include <format>
#include <fstream>
#include <span>

#include <spdlog/spdlog.h>

#include "tests/fuzz/targets/targets.hpp"

namespace {

const fivefold::fuzz::FuzzTarget* selected_target = nullptr;

std::string find_option_value(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span arguments(*argv, *argc);
  for (const fivefold::fuzz::FuzzTarget& target : fivefold::fuzz::fuzz_targets) {
    if (target.name == find_option_value(arguments, "--target=")) selected_target = &target;
  }
  if (selected_target == nullptr) {
    spdlog::error("--target: expected server, client, files or links, got '{}'",
                  find_option_value(arguments, "--target="));
    std::exit(2);
  }
  spdlog::set_level(spdlog::level::off);

  const std::string seed_directory = find_option_value(arguments, "--seeds=");
  if (seed_directory.empty()) return 0;
  int seed_number = 0;
  for (const auto& seed : selected_target->make_seeds()) {
    std::ofstream(std::format("{}/seed-{}", seed_directory, ++seed_number), std::ios::binary)
        .write(reinterpret_cast<const char*>(seed.data()), std::ssize(seed));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  selected_target->run_input({data, size});
  return 0;
}
