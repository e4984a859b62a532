#include "server/port_mapping/port_mapper.hpp"

#include "shared/net/address.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::server {

const protocol::PortMappingStatus& PortMapper::poll_status(Time now) {
  if (!process_ && now >= next_start_time_) {
    process_.emplace(
        current_executable_path,
        ChildProcessOptions{.arguments = {port_mapper_subcommand, net::to_string(server_address_)},
                            .stderr_path = "/dev/null",
                            .has_report_channel = true});
  }
  if (!process_) return status_;
  while (const auto bytes = process_->receive_report()) {
    const auto report = protocol::decode_report(*bytes);
    if (const auto* status = report ? std::get_if<protocol::PortMappingStatus>(&*report) : nullptr)
      status_ = *status;
  }
  // The process exits only if it exceeds a limit, or if a stop signal reaches its process group.
  if (process_->wait_for_exit() && !is_stop_requested()) {
    process_.reset();
    // A new process takes over an existing mapping, and so removes it at exit.
    next_start_time_ =
        status_.state == protocol::PortMappingState::mapped ? now : now + mapping_retry_interval;
    status_ = {protocol::PortMappingState::invalid_response};
  }
  return status_;
}

}  // namespace fivefold::server
