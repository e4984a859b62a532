// Runs a GameServer in real time.
#pragma once

#include <functional>

#include "server/session/game_server.hpp"
#include "shared/net/enet_transport.hpp"

namespace fivefold {

class ServerLoop {
 public:
  /// `on_tick` is called once per tick with the duration of the update, including network I/O,
  /// divided by the update's tick count.
  ServerLoop(GameServer& server, net::UdpTransport& transport,
             std::function<void(Duration)> on_tick);

  /// Runs until the shutdown started by GameServer::begin_shutdown() or a stop signal completes.
  /// Calls `on_iteration` after each update: at least ten times per second, even while the
  /// simulation is idle.
  void run_until_stopped(const std::function<void(Time)>& on_iteration);

 private:
  GameServer& server_;
  net::UdpTransport& transport_;
  std::function<void(Duration)> on_tick_;
};

}  // namespace fivefold
