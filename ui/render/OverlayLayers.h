#pragma once

#include "ui/render/Overlay.h"

/// The layers that `paintOverlay` composes. Each function is a no-op if its element is disabled.
namespace rigtailor::render {

/// Paints the skeletons, and their axes if `showsBoneAxes`.
void paintBones(QPainter& painter, const Overlay& overlay);
/// A selected bone and the bones of an instance without meshes are visible even if `showsBones` is false.
bool isBoneVisible(const ModelInstance& instance, BoneIndex bone, const ViewOptions& options);

void paintHandles(QPainter& painter, const Overlay& overlay);
void paintBrush(QPainter& painter, const Overlay& overlay);

/// Paints a vertical ruler from the floor, to the left of the instances and at their depth.
void paintRuler(QPainter& painter, const Overlay& overlay);
void paintAxisGizmo(QPainter& painter, const Overlay& overlay);
void paintMessages(QPainter& painter, const Overlay& overlay);
/// Paints the weight ramp while weights are displayed, and otherwise `DrawList::legend`.
void paintLegend(QPainter& painter, const Overlay& overlay);

}  // namespace rigtailor::render
