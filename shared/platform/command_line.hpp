// Command-line parsing. CLI11 is slow to compile: include this header in only one source file per
// program, and link CLI11::CLI11.
#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "shared/core/error.hpp"
#include "shared/platform/program_entry.hpp"

namespace fivefold {

/// Adds --version to `app` and parses `argv`. Returns false if it handled --help or --version, in
/// which case the program should exit. Throws a UserError if the command line is invalid.
inline bool parse_command_line(CLI::App& app, int argc, const char* const* argv) {
  app.set_version_flag("--version", app.get_name() + " " + std::string(get_version()));
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& exit_request) {
    app.exit(exit_request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw UserError("{}", error.what()).with_hint("see --help");
  }
}

}  // namespace fivefold
