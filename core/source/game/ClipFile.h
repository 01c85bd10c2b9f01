#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/studio/StudioModel.h"
#include "core/source/Reference.h"

namespace rigtailor::source {

/// Game clips in the form of the stock animation model: poses of the reference skeleton, facing +X, with its bone
/// lengths and without horizontal root motion.
struct ClipFile {
    std::vector<studio::StudioClip> clips;  ///< Each has at least one frame.
    std::vector<std::string> unreadable;    ///< The names of the clips that could not be decoded.
    size_t matchedBoneCount = 0;            ///< The reference's core bones that the file contains.
    size_t coreBoneCount = 0;
};

/// Reads an SMD, a DMX or (by extension) an MDL. Delta clips are skipped. A skeleton that differs from `reference` is a
/// warning, or an error if no core bone matches.
Result<ClipFile> readClipFile(const fs::path& path, const Reference& reference, ReadContext& context);

}  // namespace rigtailor::source
