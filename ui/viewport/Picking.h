#pragma once

#include "ui/render/Scene.h"
#include "ui/render/ViewOptions.h"

namespace rigtailor::viewport {

/// Returns the bone drawn at or near `pixel`. Fast enough to call on every pointer move.
render::InstanceBone pickDrawnBone(const render::Scene& scene, const render::View& view,
                                   const render::ViewOptions& options, const QPointF& pixel);

/// Returns the dominant bone of the nearest surface at `pixel`. Skins every visible mesh.
render::InstanceBone pickSkinBone(const render::Scene& scene, const render::View& view,
                                  const render::ViewOptions& options, const QPointF& pixel);

}  // namespace rigtailor::viewport
