#pragma once

#include "core/formats/mdl/MdlFile.h"
#include "core/source/audit/ModelKind.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/trick/RagdollAudit.h"

#include <optional>
#include <string>
#include <vector>

namespace rigtailor::source {

struct AuditedTrick {
    std::string name;
    SourceLocation location;
    Result<DeltaLayer> layer;
    /// The root translation from the QC's `origin`. `std::nullopt` for an MDL, which cannot distinguish it from errors.
    std::optional<Vector3d> userTranslation;
    double scale = 1;  ///< The `$scale` in effect when the trick's files were loaded.
    /// Whether this is a third-party trick on a model whose meshes differ from `$definebone`, so that it may be
    /// intended to restore the mesh proportions.
    bool mayRestoreMeshShape = false;
    bool isInactive = false;        ///< `autoplay` is missing.
    bool addsAbsolutePose = false;  ///< `subtract` is missing, and the file is not a precomputed delta.
};

/// The model data that an audit reads, from a QC or an MDL.
struct AuditInput {
    fs::path file;
    BoneTable table;
    Matrix3d rootRotation;
    std::vector<QcIncludedModel> includedModels;
    std::vector<AuditedTrick> tricks;
    std::optional<AuditedRagdoll> ragdoll;
    std::vector<std::string> chainEndBones;  ///< In IK chain order.
    SourceLocation chainsLocation;
    ModelKind kind = ModelKind::Body;
};

AuditInput createQcAuditInput(const QcDescription& qc, BoneTable table, ReadContext& context);
AuditInput createMdlAuditInput(const mdl::MdlFile& mdl, const fs::path& file);

}  // namespace rigtailor::source
