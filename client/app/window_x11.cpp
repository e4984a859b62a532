#include <xcb/xcb.h>

#include "client/app/window.hpp"
#include "shared/core/error.hpp"

namespace fivefold::app {

std::shared_ptr<void> open_display_connection() {
  int screen = 0;
  std::shared_ptr<xcb_connection_t> connection(xcb_connect(nullptr, &screen), xcb_disconnect);
  if (xcb_connection_has_error(connection.get()) != 0) {
    throw UserError("cannot open a window: no display is available")
        .with_hint(
            "check the DISPLAY environment variable, or run fivefold-server to host without a "
            "display");
  }
  return connection;
}

}  // namespace fivefold::app
