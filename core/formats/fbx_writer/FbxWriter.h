#pragma once

#include "core/base/FilePlan.h"
#include "core/model/Model.h"
#include "core/model/WriteReport.h"

namespace rigtailor::fbx {

/// Writes `model` as binary FBX 7.4, in centimeters with Y up, with embedded images and one take per clip. The same
/// model and file name always give the same bytes.
Result<FilePlan> writeFbx(const Model& model, const fs::path& output, WriteReport& report);

/// Returns the images that `writeFbx` embeds, as files at the relative paths that it names: "STEM.fbm/NAME.ext".
FilePlan planTextureFiles(const Model& model, const fs::path& output);

}  // namespace rigtailor::fbx
