#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/fbx/FbxNodes.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

/// The morph target that a blend shape channel drives. A channel has several if its mesh is instanced.
struct FbxMorph {
    const FbxObject* channel = nullptr;
    int mesh = 0;
    int morph = 0;
    double restPercent = 0;
    double fullPercent = 100;  ///< The channel's value at a morph weight of 1.
};
using FbxMorphs = std::vector<FbxMorph>;

/// Adds a clip for each take that has keys, sampled at its keys and frames. `model` has one bone per node.
Status addFbxClips(const FbxDocument& document, const FbxNodes& nodes, const FbxMorphs& morphs, Model& model,
                   ReadContext& context);

/// Returns the warning for a pose that `FbxNodes::resolveInheritance` cannot represent exactly.
Diagnostic makeNonUniformScaleWarning(const SourceLocation& location, std::string_view poseName);

}  // namespace rigtailor::fbx
