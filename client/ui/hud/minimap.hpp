// Minimap of the entire arena, in the top-right corner of the HUD.
#pragma once

#include <memory>
#include <optional>

#include "client/render/canvas/camera.hpp"
#include "client/ui/toolkit/arena_thumbnail.hpp"
#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

class Minimap {
 public:
  void draw_minimap(UiContext& ui, const Frame& frame, const Camera& camera);

 private:
  std::shared_ptr<const Arena> arena_;  ///< The arena for which `thumbnail_` is cached.
  std::optional<ArenaThumbnail> thumbnail_;
};

}  // namespace fivefold::ui
