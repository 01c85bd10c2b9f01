#include "core/source/repair/SkeletonRepair.h"

#include "core/base/Text.h"
#include "core/source/compiler/BoneTableBuilder.h"
#include "core/source/repair/ValveAxes.h"
#include "core/source/trick/TrickPoses.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

BoneTableBuilder createTableBuilder(const BoneTable& table) {
    const std::vector<Isometry3d> modelFromBone = toModelSpace(table.bones);
    BoneTableBuilder builder;
    for (const auto& [index, bone] : std::views::enumerate(table.bones)) {
        builder.addBone({bone.name, bone.parent, modelFromBone[index], table.fixups[index]});
    }
    return builder;
}

bool isNearlyEqual(const Isometry3d& a, const Isometry3d& b) {
    return (a.matrix() - b.matrix()).cwiseAbs().maxCoeff() < 1e-5;
}

/// Replaces the `$definebone` lines with one block for the defined bones, the core bones, the children of bones with a
/// fixup (which studiomdl would otherwise misplace), and the ancestors of these. An unchanged line keeps its text.
Status writeDefinedBones(const QcDescription& qc, const BoneTableBuilder& builder, const std::string& comment,
                         QcEditor& editor) {
    if (qc.unlocksDefinedBones) {
        return makeUnsafeRepairError(
            {qc.script.path()},
            "under $unlockdefinebones the meshes decide the skeleton, so it has to be changed there");
    }
    if (!qc.definedBones.empty()) {
        RT_CHECK(editor.checkContiguous(qc.definedBones.front().command, qc.definedBones.back().command));
    }
    RT_TRY(const BoneTable table, builder.buildTable({qc.script.path()}));
    std::map<std::string, const QcDefinedBone*> definitions;
    for (const QcDefinedBone& bone : qc.definedBones) {
        definitions.try_emplace(toLowerCase(bone.name), &bone);
    }
    const std::vector<bool> isWritten = selectWithAncestors(table.bones, [&](const StudioBone& bone) {
        return isCoreBone(bone.name) || definitions.contains(toLowerCase(bone.name)) ||
               (bone.parent != noBone && !isNearlyEqual(table.fixups[bone.parent], Isometry3d::Identity()));
    });
    std::string lines = comment;
    for (const auto& [index, bone] : std::views::enumerate(table.bones)) {
        const std::string parent = bone.parent == noBone ? "" : table.bones[bone.parent].name;
        const auto existing = definitions.find(toLowerCase(bone.name));
        if (existing != definitions.end() && equalsIgnoringCase(existing->second->parent, parent) &&
            isNearlyEqual(existing->second->parentFromBone, bone.parentFromBone) &&
            isNearlyEqual(existing->second->fixup, table.fixups[index])) {
            RT_TRY(const std::string text, editor.getCommandText(existing->second->command));
            lines += text;
        } else if (isWritten[index]) {
            lines += std::format("$definebone \"{}\" \"{}\" {} {}\n", bone.name, parent,
                                 formatQcTransform(bone.parentFromBone), formatQcTransform(table.fixups[index]));
        }
    }
    for (const QcDefinedBone& bone : qc.definedBones) {
        RT_CHECK(editor.replaceCommand(bone.command, &bone == &qc.definedBones.front() ? lines : ""));
    }
    if (qc.definedBones.empty()) {
        editor.insertBefore(editor.findFirstClipCommand(), lines);
    }
    return {};
}

}  // namespace

Status defineCoreBones(const QcDescription& qc, const BoneTable& table, const Reference& /*reference*/,
                       QcEditor& editor) {
    return writeDefinedBones(qc, createTableBuilder(table), "", editor);
}

Status addMissingCoreBones(const QcDescription& qc, const BoneTable& table, const Reference& reference,
                           QcEditor& editor) {
    const StudioSkeleton& stock = reference.skeleton;
    const std::vector<Isometry3d> stockFromBone = toModelSpace(stock);
    const std::vector<bool> isNeeded = selectWithAncestors(
        stock, [&](const StudioBone& bone) { return isCoreBone(bone.name) && findBone(table.bones, bone.name); });
    BoneTableBuilder builder = createTableBuilder(table);
    for (size_t missing = 0; missing < stock.size(); ++missing) {
        if (!isNeeded[missing] || !isCoreBone(stock[missing].name) || builder.find(stock[missing].name) != noBone) {
            continue;
        }
        const BoneIndex stockParent = stock[missing].parent;
        const BoneIndex parent = stockParent == noBone ? noBone : builder.find(stock[stockParent].name);
        if (parent == noBone) {
            return makeUnsafeRepairError({qc.script.path()}, std::format("the position of {} cannot be inferred",
                                                                         getShortBoneName(stock[missing].name)));
        }
        // The nearest existing descendant gives the length ratio between the model and the reference.
        size_t descendant = missing;
        for (size_t next = missing + 1; next < stock.size() && builder.find(stock[descendant].name) == noBone; ++next) {
            descendant = isNeeded[next] && stock[next].parent == static_cast<BoneIndex>(descendant) ? next : descendant;
        }
        const Isometry3d modelFromParent = builder.entries[parent].modelFromBone;
        const Isometry3d modelFromDescendant = builder.entries[builder.find(stock[descendant].name)].modelFromBone;
        const double modelLength = (modelFromDescendant.translation() - modelFromParent.translation()).norm();
        const double stockLength =
            (stockFromBone[descendant].translation() - stockFromBone[stockParent].translation()).norm();
        Isometry3d parentFromBone = stock[missing].parentFromBone;
        parentFromBone.translation() *= stockLength > 1e-6 ? modelLength / stockLength : 1;
        builder.addBone({stock[missing].name, parent, modelFromParent * parentFromBone});
    }
    for (const StudioBone& bone : stock) {
        const BoneIndex child = builder.find(bone.name);
        const BoneIndex parent = bone.parent == noBone ? noBone : builder.find(stock[bone.parent].name);
        if (child != noBone && parent >= std::ssize(table.bones) && !builder.isAncestorOrSelf(child, parent)) {
            builder.entries[child].parent = parent;
        }
    }
    return writeDefinedBones(qc, builder, "", editor);
}

Status restoreCoreParents(const QcDescription& qc, const BoneTable& table, const Reference& reference,
                          QcEditor& editor) {
    std::string lines;
    for (const StudioBone& stock : reference.skeleton) {
        const std::optional<BoneIndex> bone = isCoreBone(stock.name) ? findBone(table.bones, stock.name) : std::nullopt;
        const std::optional<BoneIndex> parent =
            stock.parent == noBone ? noBone : findBone(table.bones, reference.skeleton[stock.parent].name);
        if (bone && parent && table.bones[*bone].parent != *parent) {
            lines += std::format("$hierarchy \"{}\" \"{}\"\n", table.bones[*bone].name,
                                 *parent == noBone ? "" : table.bones[*parent].name);
        }
    }
    if (!qc.forcedParents.empty()) {
        editor.insertAfter(qc.forcedParents.back().command, lines);
    } else {
        editor.insertBefore(editor.findFirstClipCommand(), lines);
    }
    return {};
}

Status reorientCoreBones(const QcDescription& qc, const BoneTable& table, const Reference& reference,
                         QcEditor& editor) {
    const Matrix3d stockFromModel = QcState().getRootRotation().transpose() * qc.getFinalState().getRootRotation();
    BoneTableBuilder builder = createTableBuilder(table);
    JointPositionMap joints;
    for (const BoneTableBuilder::Entry& entry : builder.entries) {
        joints[toLowerCase(entry.name)] = stockFromModel * entry.modelFromBone.translation();
    }
    // The torso and feet copy the stock orientation, so the body must be oriented like the stock skeleton.
    const auto isAlongAxis = [&](const char* from, const char* to, const Vector3d& axis) {
        const auto start = joints.find(std::string("valvebiped.bip01_") + from);
        const auto end = joints.find(std::string("valvebiped.bip01_") + to);
        return start != joints.end() && end != joints.end() &&
               (end->second - start->second).normalized().dot(axis) > 0.7;
    };
    if (!isAlongAxis("r_thigh", "l_thigh", Vector3d::UnitX()) || !isAlongAxis("pelvis", "head1", Vector3d::UnitZ())) {
        return makeUnsafeRepairError({qc.script.path()},
                                     "the body does not stand upright and face -Y; correct $upaxis or $origin first");
    }
    const std::vector<Matrix3d> axes = computeValveAxes(reference.skeleton, joints);
    for (size_t index = 0; index < axes.size(); ++index) {
        const BoneIndex bone = builder.find(reference.skeleton[index].name);
        if (bone != noBone && isCoreBone(builder.entries[bone].name)) {
            BoneTableBuilder::Entry& entry = builder.entries[bone];
            const Matrix3d rotation =
                entry.modelFromBone.linear().transpose() * stockFromModel.transpose() * axes[index];
            entry.fixup.rotate(rotation);
            entry.modelFromBone.rotate(rotation);
        }
    }
    return writeDefinedBones(qc, builder, "// Re-oriented to Valve's bone axes.\n", editor);
}

std::optional<Diagnostic> findRotatedBoneUse(const QcDescription& qc, const BoneTable& before, const BoneTable& after) {
    const std::vector<Isometry3d> oldTransforms = toModelSpace(before.bones);
    const std::vector<Isometry3d> newTransforms = toModelSpace(after.bones);
    std::set<std::string> rotatedBones;
    for (const auto& [bone, oldTransform] : std::views::zip(before.bones, oldTransforms)) {
        if (const std::optional<BoneIndex> index = findBone(after.bones, bone.name);
            index && !oldTransform.linear().isApprox(newTransforms[*index].linear(), 0.02)) {
            rotatedBones.insert(toLowerCase(bone.name));
        }
    }
    constexpr std::array localSpaceCommands{"$attachment", "$hbox", "$jigglebone", "$collisionjoints"};
    const auto isRotatedBone = [&](const qc::QcToken& token) {
        return rotatedBones.contains(toLowerCase(qc.resolveBoneName(token.text)));
    };
    for (const qc::QcCommand& command : qc.script.commands) {
        if ((command.name == "$proceduralbones" && !rotatedBones.empty()) ||
            (std::ranges::contains(localSpaceCommands, command.name) &&
             std::ranges::any_of(command.tokens, isRotatedBone))) {
            return makeWarning(
                "repair.unconfirmed", qc.script.getLocation(command),
                "This {} has numbers in the axes of a bone that re-orienting rotates. Check the attachments, "
                "hitboxes, jiggle bones, helper bones and joint limits on the core bones afterwards.",
                command.name);
        }
    }
    return std::nullopt;
}

}  // namespace rigtailor::source
