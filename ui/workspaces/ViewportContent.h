#pragma once

#include "core/project/Project.h"
#include "ui/render/DrawList.h"
#include "ui/session/ViewState.h"

namespace rigtailor::ui::workspaces {

/// A draw list with the model ID of each instance. The viewport reframes when `models` changes.
struct ViewportContent {
    render::DrawList drawList;
    std::vector<AssetId> models;                 ///< One per instance; 0 if not in the project.
    Vector3f facingInWorld = Vector3f::UnitZ();  ///< Defines the front view.
    float rowEnd = 0;                            ///< Extent of the row along the instances' left axis.
    /// Identifies content that is not a project model. The viewport reframes when it changes.
    QString framingKey;

    /// Adds `instance` without moving it. The first instance sets `facingInWorld`.
    void addInstance(AssetId model, render::ModelInstance instance, const ModelBounds& bounds);

    /// Returns the rotation about Y that aligns the facing of `bounds` with `facingInWorld`.
    Eigen::AngleAxisf computeFacingRotation(const ModelBounds& bounds) const;

    /// Adds `instance`, translated to the right of the existing instances in the front view.
    void appendToRow(AssetId model, render::ModelInstance instance, const ModelBounds& bounds);
};

}  // namespace rigtailor::ui::workspaces
