#pragma once

#include "core/base/Result.h"

#include <string_view>

namespace rigtailor::gltf {

/// Views into the bytes of a binary glTF file.
struct GlbChunks {
    std::string_view json;
    std::string_view binary;  ///< Empty if the file has no BIN chunk.
};

bool isGlb(std::string_view bytes);

Result<GlbChunks> splitGlb(std::string_view bytes, const SourceLocation& location);

/// Returns the start of a binary glTF file, up to the content of its BIN chunk. `binaryByteCount` is a multiple of 4;
/// if it is 0, there is no BIN chunk.
std::string createGlbPrefix(std::string jsonText, size_t binaryByteCount);

}  // namespace rigtailor::gltf
