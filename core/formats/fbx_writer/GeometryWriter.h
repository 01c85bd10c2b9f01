#pragma once

#include "core/formats/fbx_writer/ControlPoints.h"
#include "core/formats/fbx_writer/SceneEncoder.h"

namespace rigtailor::fbx::writer {

/// Writes the geometry of `mesh`, and connects it and its materials to `nodeId`.
/// `materialIds` is the result of `writeMaterials`.
ObjectId writeGeometry(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points, std::string_view name,
                       ObjectId nodeId, std::span<const ObjectId> materialIds, FeatureCounts& dropped);

}  // namespace rigtailor::fbx::writer
