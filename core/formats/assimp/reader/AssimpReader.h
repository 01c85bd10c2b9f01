#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

/// COLLADA and the other formats that Assimp reads. Assimp reads out of bounds and loops on malformed input, so it runs
/// in the worker program `rigtailor-assimp`, which is installed in the directory of the other programs.
namespace rigtailor::assimp {

bool hasColladaHeader(std::string_view header);

/// Whether `header` starts a DirectX X, MD5 or Blitz3D file.
bool hasOtherHeader(std::string_view header);

Result<Model> readWithAssimp(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::assimp
