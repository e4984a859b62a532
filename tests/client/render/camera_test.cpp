#include "client/render/canvas/camera.hpp"

#include "shared/core/random.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold {
namespace {

TEST_CASE("Camera shows 4000 x 2250 units at both 1280 x 720 and 3840 x 2160") {
  const Vec2 window_size = GENERATE(Vec2(1280, 720), Vec2(3840, 2160));
  Camera camera;
  camera.update_view({.camera_target = {3000, 5000}}, window_size, {}, 1, 0);
  CHECK(camera.get_visible_area().size().x == Approx(4000));
  CHECK(camera.get_visible_area().size().y == Approx(2250));
  CHECK(distance(camera.to_world({}), {1000, 3875}) < 0.01F);
}

TEST_CASE("Camera stays within the replicated area, and shake does not affect to_world") {
  Random random(2);
  Frame frame{.camera_target = {8000, 8000}};
  frame.events.push_back({.kind = EventKind::boss_died, .position = frame.camera_target});
  Camera shaking_camera;
  Camera steady_camera;
  for (int i = 0; i < 500; ++i) {
    const Vec2 window_size(random.next_int(0, 5120), random.next_int(0, 2880));
    const Vec2 aim_offset = random.next_point_in_disc(4000);
    shaking_camera.update_view(frame, window_size, aim_offset, 1, 0.3F);
    steady_camera.update_view(frame, window_size, aim_offset, 0, 0.3F);
    const Rect replicated_area = Rect::from_center(frame.camera_target, view_half_size + 0.01F);
    REQUIRE((replicated_area.contains(shaking_camera.get_visible_area().min) &&
             replicated_area.contains(shaking_camera.get_visible_area().max)));
    const Vec2 screen_position = random.next_point_in_rect({{}, window_size});
    REQUIRE(distance(steady_camera.to_screen(steady_camera.to_world(screen_position)),
                     screen_position) < 0.01F);
    REQUIRE(shaking_camera.to_world(screen_position) == steady_camera.to_world(screen_position));
  }
}

}  // namespace
}  // namespace fivefold
