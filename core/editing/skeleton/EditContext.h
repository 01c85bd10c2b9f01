#pragma once

#include "core/editing/Edit.h"

namespace rigtailor::editing {

/// Identifies a bone across edits: its index in the unedited model, or for an added bone the name it was added with.
using BoneId = std::variant<BoneIndex, std::string>;

/// The inputs and outputs of one edit.
struct EditContext {
    Model& model;
    const Edit& edit;
    Diagnostics& diagnostics;
    std::vector<BoneId>& boneIds;  ///< Parallel to the model's bones.
    const JobControl& job;
};

/// Returns the IDs of the bones of an unedited model.
std::vector<BoneId> createBoneIds(const Skeleton& skeleton);

/// Validates and applies `context.edit`. After a failure, the model is unspecified.
Status applyEdit(EditContext& context);

/// Returns `diagnostic` with the index and the operation of its edit before the message.
Diagnostic attachEditIndex(Diagnostic diagnostic, size_t index, const Edit& edit);

/// The operations, each for a valid edit of its type.
Status transformModel(EditContext& context);
Status applyScale(EditContext& context);
Status moveJoint(EditContext& context);
Status symmetrizeJoints(EditContext& context);
Status orientBones(EditContext& context);
Status rollBone(EditContext& context);
Status addRoot(EditContext& context);
Status addBone(EditContext& context);
Status deleteBones(EditContext& context);
Status reparentBone(EditContext& context);
Status mergeArmatures(EditContext& context);
Status renameBones(EditContext& context);
Status setRestPose(EditContext& context);

/// Fails unless `context.edit.name` is valid for a bone, and no bone other than `renamedBone` has it.
Status checkNewBoneName(const EditContext& context, BoneIndex renamedBone = noBone);

}  // namespace rigtailor::editing
