#include "shared/platform/program_entry.hpp"

#include <cstdio>
#include <string>

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "shared/core/error.hpp"
#include "shared/core/redaction.hpp"
#include "shared/core/text.hpp"

namespace fivefold {

std::string_view get_version() { return FIVEFOLD_VERSION; }

int run_program(std::string_view name, const std::function<int()>& entry_point) noexcept {
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt(std::string(name)));
    spdlog::set_pattern("%Y-%m-%d %H:%M:%S %^%l%$ %v");
    return entry_point();
  } catch (const std::exception& error) {
    // The message may quote an untrusted file, so remove terminal control characters.
    constexpr std::size_t max_message_length = 1000;
    const std::string line =
        std::string(name) + ": " + sanitize_text(redact_invites(error.what()), max_message_length);
    std::fprintf(stderr, "%s\n", line.c_str());
    return dynamic_cast<const UserError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace fivefold
