#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

namespace rigtailor::gltf {

/// Writes the camera and the light of `object`, and refers to them from `node`. One that is unchanged since it was read
/// from glTF keeps its JSON, and stays shared between nodes.
void writeCameraAndLight(OutputDocument& output, const SceneObject& object, json& node);

/// Copies the camera and the light of the node `definition` of `file`, and refers to them from `node`.
void copyCameraAndLight(OutputDocument& output, const SourceFile& file, const json& definition, json& node);

/// Copies the cameras and lights of `file.unused`.
void copyUnusedCamerasAndLights(OutputDocument& output, const SourceFile& file);

}  // namespace rigtailor::gltf
