#pragma once

#include "ui/render/GizmoGeometry.h"
#include "ui/render/Scene.h"
#include "ui/render/ViewInput.h"
#include "ui/render/ViewOptions.h"

#include <QPainter>

/// The overlay is painted with QPainter, so it is identical for both renderers and antialiased without multisampling.
namespace rigtailor::render {

struct ToolState {
    std::optional<HandlePart> activePart;  ///< The hovered or dragged part.
    QString dragLabel;                     ///< The formatted delta of the current drag.
    std::optional<SurfacePoint> brushHit;
};

struct Overlay {
    const Scene& scene;
    const View& view;
    const ViewOptions& options;
    InstanceBone hovered;
    QString hint;
    QString notice;
    ToolState tools;
};

void paintOverlay(QPainter& painter, const Overlay& overlay);

}  // namespace rigtailor::render
