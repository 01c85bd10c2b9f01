#pragma once

#include "core/formats/fbx_writer/TakeWriter.h"
#include "core/model/WriteReport.h"

namespace rigtailor::fbx::writer {

/// Writes the bones, meshes, materials, scene objects and bind pose of `model`.
AnimationTargets writeScene(SceneEncoder& scene, const Model& model, const fs::path& output, WriteReport& report);

}  // namespace rigtailor::fbx::writer
