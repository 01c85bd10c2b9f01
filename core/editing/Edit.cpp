#include "core/editing/Edit.h"

#include "core/base/Text.h"
#include "core/editing/BoneNames.h"
#include "core/editing/skeleton/EditContext.h"
#include "core/editing/weights/WeightEdits.h"
#include "core/humanoid/Matcher.h"
#include "core/model/Invariants.h"
#include "core/model/Reindexing.h"

#include <cfenv>

namespace rigtailor::editing {
namespace {

Status deleteMeshes(EditContext& context) {
    std::vector<std::string> names;
    names.reserve(context.model.meshes.size());
    for (const Mesh& mesh : context.model.meshes) {
        names.push_back(toValidUtf8(mesh.name));
    }
    const std::set<std::string> existingNames(names.begin(), names.end());
    std::set<std::string> deletedNames;
    for (const std::string& name : context.edit.meshes) {
        if (!existingNames.contains(*deletedNames.insert(toValidUtf8(name)).first)) {
            return makeEditError(context.edit, "meshes",
                                 std::format("the model has no mesh '{}'. It has {}.", name,
                                             names.empty() ? "none" : formatList(names, 12)));
        }
    }
    const auto isKept = [&](const std::string& name) { return !deletedNames.contains(name); };
    removeMeshes(context.model, names | std::views::transform(isKept) | std::ranges::to<std::vector<bool>>());
    // An export must not include the images of a deleted mesh.
    removeUnusedMaterials(context.model);
    return {};
}

Status editWeights(EditContext& context) {
    return applyWeightEdit(context.model, context.edit, context.diagnostics, context.job);
}

auto selectEditFunction(EditType type) -> Status (*)(EditContext&) {
    switch (type) {
    case EditType::Transform:
        return transformModel;
    case EditType::ApplyScale:
        return applyScale;
    case EditType::AddRoot:
        return addRoot;
    case EditType::AddBone:
        return addBone;
    case EditType::Rename:
        return renameBones;
    case EditType::Delete:
        return deleteBones;
    case EditType::Reparent:
        return reparentBone;
    case EditType::MoveJoint:
        return moveJoint;
    case EditType::Orient:
        return orientBones;
    case EditType::Roll:
        return rollBone;
    case EditType::Symmetrize:
        return symmetrizeJoints;
    case EditType::SetRestPose:
        return setRestPose;
    case EditType::MergeArmatures:
        return mergeArmatures;
    case EditType::DeleteMesh:
        return deleteMeshes;
    default:
        return editWeights;
    }
}

/// Arithmetic on finite numbers gives a number that is not finite only by raising one of these flags.
constexpr int nonFiniteResultFlags = FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID;

/// Fails if the edit has caused an overflow or exceeded a limit. Checking every vertex and key takes longer than most
/// edits, so only the skeleton is checked unless one of `nonFiniteResultFlags` is raised.
Status checkEditedModel(const EditContext& context) {
    const Status status = std::fetestexcept(nonFiniteResultFlags) != 0
                              ? checkInvariants(context.model, {})
                              : checkInvariants(Model{.skeleton = context.model.skeleton}, {});
    if (!status && status.error().code == "model.invalid") {
        return makeEditError(context.edit, "op", "the result exceeds the floating-point range. Use smaller values.");
    }
    return status;
}

}  // namespace

bool isWeightEdit(EditType type) {
    return type >= EditType::LimitWeights && type <= EditType::PaintWeights;
}

std::vector<BoneId> createBoneIds(const Skeleton& skeleton) {
    return std::views::iota(0, skeleton.size()) | std::ranges::to<std::vector<BoneId>>();
}

Diagnostic attachEditIndex(Diagnostic diagnostic, size_t index, const Edit& edit) {
    if (diagnostic.code != makeCancellationError().code) {
        diagnostic.message = std::format("Edit {} ({}): {}", index, getEditTypeName(edit.type), diagnostic.message);
    }
    return diagnostic;
}

Status applyEdit(EditContext& context) {
    RT_CHECK(validateEdit(context.edit));
    std::feclearexcept(nonFiniteResultFlags);
    RT_CHECK(selectEditFunction(context.edit.type)(context));
    return checkEditedModel(context);
}

Status applyEdit(Model& model, const Edit& edit, Diagnostics& diagnostics, const JobControl& job) {
    std::vector<BoneId> boneIds = createBoneIds(model.skeleton);
    EditContext context{model, edit, diagnostics, boneIds, job};
    return applyEdit(context);
}

Result<Model> applyEdits(Model model, std::span<const Edit> edits, Diagnostics& diagnostics, const JobControl& job) {
    const auto count = static_cast<double>(edits.size());
    for (size_t index = 0; index < edits.size(); ++index) {
        const Edit& edit = edits[index];
        const JobControl subtask = job.createSubrange(index / count, (index + 1) / count);
        RT_CHECK(subtask.reportProgress(0, "Applying edits"));
        Diagnostics warnings;
        if (const Status status = edit.isEnabled ? applyEdit(model, edit, warnings, subtask) : Status(); !status) {
            return attachEditIndex(status.error(), index, edit);
        }
        for (Diagnostic& warning : warnings) {
            diagnostics.push_back(attachEditIndex(std::move(warning), index, edit));
        }
    }
    return model;
}

Result<humanoid::HumanoidMap> resolveHumanoidMap(const Model& model, const Edit& edit) {
    humanoid::HumanoidMap map = humanoid::matchHumanoid(model).map;
    const BoneNames names(model.skeleton);
    for (const auto& [roleName, boneName] : edit.roles) {
        if (const auto role = humanoid::parseRole(roleName)) {
            RT_TRY(map[*role], boneName.empty() ? noBone : names.resolveBone("roles", boneName));
        }
    }
    return map;
}

}  // namespace rigtailor::editing
