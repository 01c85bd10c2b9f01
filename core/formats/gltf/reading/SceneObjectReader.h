#pragma once

#include "core/formats/gltf/document/Accessors.h"
#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

CameraLens parseCamera(const json& camera);
LightSource parseLight(const json& light);

/// Adds an object to `model` for each camera and light of the default scene, and for each other node of it that is
/// neither a bone nor a mesh. Fills `file->anchorFromNode`.
void readSceneObjects(const Document& document, const std::shared_ptr<SourceFile>& file,
                      std::span<const BoneIndex> boneOfNode, std::span<const int> meshOfNode, Model& model);

/// Fills `file.retainedPrimitives`, warns about the geometry that a `Model` omits, and counts it in `features`.
void retainPrimitives(const Document& document, AccessorReader& accessors, SourceFile& file, FeatureCounts& features,
                      Diagnostics& diagnostics);

}  // namespace rigtailor::gltf
