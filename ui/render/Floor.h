#pragma once

#include "ui/render/Camera.h"
#include "ui/render/ViewOptions.h"

#include <vector>

namespace rigtailor::render {

struct ColoredPoint {
    Vector3f position;
    Eigen::Matrix<float, 4, 1, Eigen::DontAlign> color;
};

/// Returns the grid below the camera target as world-space line endpoint pairs, with alpha fading to 0 at the edge.
std::vector<ColoredPoint> buildFloorGrid(const View& view, const ViewOptions& options);

float getMetersPerUnit(RulerUnit unit);

/// Rounds `minMeters` up to 1, 2 or 5 times a power of ten, or for Source units to a power of two (as in Hammer's
/// grid). The result is in meters.
float roundLength(float minMeters, RulerUnit unit);

}  // namespace rigtailor::render
