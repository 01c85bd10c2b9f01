#pragma once

#include "core/source/game/GameRig.h"
#include "ui/session/ViewState.h"

namespace rigtailor::ui::workspaces {

inline constexpr auto metersPerUnit = static_cast<float>(studio::metersPerSourceUnit);

/// Rotates a model that faces +X in the game partly toward the viewer, so that its stride remains visible.
Matrix3d getViewFromGame();

/// Returns the model-space transforms of `pose` in meters, rotated by `getViewFromGame`.
std::vector<Affine3f> toViewSpace(const studio::StudioSkeleton& bones, const studio::StudioPose& pose);

/// Returns bounds of `rig` that are independent of frame and clip, so that instance positions are constant.
ModelBounds computeRigBounds(const source::GameRig& rig);

}  // namespace rigtailor::ui::workspaces
