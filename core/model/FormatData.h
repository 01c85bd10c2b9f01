#pragma once

#include "core/model/FileFormat.h"

#include <map>
#include <memory>
#include <string>

namespace rigtailor::inline model {

/// Counts by feature name: the name of a glTF extension, or a singular noun such as "camera" or "morph target".
using FeatureCounts = std::map<std::string, size_t>;

/// Data of one object that only its own file format interprets. A reader derives from this class and attaches it to the
/// object, so it follows the object through edits and copies. That format's writer restores it.
struct FormatData {
    virtual ~FormatData() = default;

    FileFormat format = FileFormat::None;  ///< The format that restores the data: `Gltf` also covers GLB and VRM.
    FeatureCounts features;                ///< The features that are lost if another format is written.
};

using FormatDataPointer = std::shared_ptr<const FormatData>;

}  // namespace rigtailor::inline model
