#pragma once

#include "ui/render/Camera.h"
#include "ui/render/DrawList.h"

namespace rigtailor::render {

/// Returns an instance that draws nothing, and locks the viewport to `camera` while it is in the draw list.
ModelInstance createFixedCameraInstance(const Camera& camera);

std::optional<Camera> findFixedCamera(const DrawList& list);

}  // namespace rigtailor::render
