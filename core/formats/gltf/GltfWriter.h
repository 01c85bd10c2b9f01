#pragma once

#include "core/base/FilePlan.h"
#include "core/model/Model.h"
#include "core/model/WriteReport.h"

namespace rigtailor::gltf {

/// Plans one self-contained file: binary for ".glb" and ".vrm", text for ".gltf". The output is deterministic. Node N
/// is bone N, and every mesh and clip is written. The nodes are in the bind pose, except that a VRM avatar, or a glTF
/// model without clips, keeps its node pose unless an edit has made that obsolete. Fails if `model` fails
/// `checkInvariants`. A texture that cannot be decoded is omitted with a warning. The only references to
/// other files are those of a glTF model to missing images.
///
/// ".vrm" has the VRM version of the model's file, or else 1.0; then the bind pose must be a T-pose that faces +Z.
/// Other extensions omit spring bones, expressions and toon shading, and report only the VRM extensions of a VRM model.
Result<FilePlan> writeGltf(const Model& model, const fs::path& outputPath, WriteReport& report);

}  // namespace rigtailor::gltf
