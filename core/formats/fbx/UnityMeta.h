#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

/// The import settings that Unity stores beside a model, in MODEL.meta.
struct UnityMeta {
    fs::path file;
    float globalScale = 1;
    bool usesFileScale = true;                      ///< If false, Unity reads one file unit as one meter.
    std::map<std::string, std::string> boneOfRole;  ///< Bone names by VRM 1.0 role name.

    /// Returns the factor by which Unity scales a model whose file has the unit `metersPerFileUnit`.
    float computeScale(float metersPerFileUnit) const {
        return usesFileScale ? globalScale : globalScale / metersPerFileUnit;
    }

    /// Sets the declared roles of `model`, and warns of bones that it lacks. If it lacks most, no role is declared.
    void declareRoles(Model& model, Diagnostics& diagnostics) const;
};

/// Returns the default settings if `modelFile` has no .meta file, and also, with a warning, if that is malformed.
Result<UnityMeta> readUnityMeta(const fs::path& modelFile, ReadContext& context);

}  // namespace rigtailor::fbx
