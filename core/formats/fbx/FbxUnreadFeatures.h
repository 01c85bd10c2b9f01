#pragma once

#include "core/formats/fbx/FbxDocument.h"

namespace rigtailor::fbx {

/// Counts the objects and animated properties of `document` that `Model` cannot represent.
FeatureCounts countUnreadFeatures(const FbxDocument& document);

}  // namespace rigtailor::fbx
