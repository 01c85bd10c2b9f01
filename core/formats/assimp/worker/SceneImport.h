#pragma once

#include "core/base/Result.h"
#include "core/formats/assimp/reader/ImportMessages.h"

namespace rigtailor::assimp {

/// Runs Assimp on `request` and converts its scene. On malformed input it may crash or never return.
Result<ImportReply> importScene(ImportRequest request);

inline Diagnostic makeMalformedSceneError(std::string_view cause, int line = 0) {
    return makeError("assimp.malformed", {{}, line},
                     "The file cannot be imported ({}). Export it again, preferably as GLB or FBX.", cause);
}

}  // namespace rigtailor::assimp
