#pragma once

#include "core/math/Transform.h"
#include "core/model/FormatData.h"

#include <optional>

namespace rigtailor::inline model {

/// Wraps the glTF format data of a model or a bone, which edits cannot change, with the accumulated changes that an
/// export applies to it.
struct EditedFormatData : FormatData {
    FormatDataPointer original;
    /// For a model or a bone: converts coordinates in its space in the file to its current space.
    Eigen::Affine3d currentFromSource = Eigen::Affine3d::Identity();
    double scale = 1;                 ///< For a model: the uniform scale in `currentFromSource`.
    bool omitsUnusedObjects = false;  ///< For a model: omits the objects that nothing in the file refers to.
    /// For a bone of a VRM avatar whose bind pose was replaced: its frame in the T-pose, relative to its bind frame.
    std::optional<Eigen::Affine3d> bindFromRest;
};

/// Returns the changes that are recorded in `data`, which are the defaults if it is not an `EditedFormatData`.
const EditedFormatData& getRecordedEdits(const FormatDataPointer& data);

/// Replaces `data` with an unshared wrapper, and returns that for modification. Returns null unless `data` is from
/// glTF.
EditedFormatData* detachRecordedEdits(FormatDataPointer& data);

}  // namespace rigtailor::inline model
