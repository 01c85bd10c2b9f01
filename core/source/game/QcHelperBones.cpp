#include "core/source/game/QcHelperBones.h"

#include "core/base/Text.h"
#include "core/formats/vrd/Vrd.h"
#include "core/source/game/GameAssembly.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// `name` may omit the bone name's prefix up to the first dot. Returns `noBone` if no bone matches.
BoneIndex findVrdBone(const QcDescription& qc, const studio::StudioSkeleton& bones, const std::string& name) {
    if (const std::optional<BoneIndex> exact = studio::findBone(bones, qc.resolveBoneName(name))) {
        return *exact;
    }
    const auto found = std::ranges::find_if(bones, [&](const studio::StudioBone& bone) {
        return equalsIgnoringCase(std::string_view(bone.name).substr(bone.name.find('.') + 1), name);
    });
    return found == bones.end() ? noBone : static_cast<BoneIndex>(found - bones.begin());
}

/// VRD transforms use the mesh's bone axes, so `parentFromBone` needs the fixups of `bone` and its parent.
Isometry3d applyFixups(const BoneTable& table, BoneIndex bone, const Isometry3d& parentFromBone) {
    const BoneIndex parent = table.bones[bone].parent;
    return (parent == noBone ? parentFromBone : table.fixups[parent].inverse() * parentFromBone) * table.fixups[bone];
}

vrd::HelperBone compileHelper(const vrd::VrdHelper& definition, vrd::HelperBone helper, const BoneTable& table,
                              double scale) {
    const Vector3d controlOffset =
        table.bones[helper.control].parentFromBone.translation() * definition.controlOffsetWeight;
    for (const vrd::HelperTrigger& trigger : definition.triggers) {
        const Isometry3d control = applyFixups(table, helper.control, Isometry3d(trigger.control));
        const Isometry3d local = applyFixups(
            table, helper.bone, Eigen::Translation3d(trigger.position * scale + controlOffset) * trigger.rotation);
        helper.triggers.push_back({trigger.toleranceRadians, Eigen::Quaterniond(control.linear()),
                                   Eigen::Quaterniond(local.linear()), local.translation()});
    }
    return helper;
}

Result<std::vector<vrd::VrdHelper>> readHelperFile(const QcDescription& qc, const SourceLocation& location,
                                                   FileSource& files) {
    if (!qc.helperBoneFile) {
        return makeError("vrd.absent", location, "The file of $proceduralbones was not found. Restore it.");
    }
    RT_TRY(std::string bytes, files.read(*qc.helperBoneFile));
    return vrd::parseVrd(std::move(bytes), *qc.helperBoneFile);
}

}  // namespace

void addQcHelperBones(GameModel& model, const QcDescription& qc, const BoneTable& table, ReadContext& context) {
    const auto command = std::ranges::find(qc.script.commands, "$proceduralbones", &qc::QcCommand::name);
    if (command == qc.script.commands.end()) {
        return;
    }
    const auto helpers = readHelperFile(qc, qc.script.getLocation(*command), context.files);
    if (!helpers) {
        const Diagnostic& error = helpers.error();
        context.diagnostics.push_back(
            makeWarning(error.code, error.location,
                        error.message + " Until then, the preview's wrists and knees may look twisted."));
        model.unsimulated.emplace_back("the helper bones");
        return;
    }
    const double scale = qc.getStateBefore(command - qc.script.commands.begin()).scale;
    std::vector<std::string> skipped;
    for (const vrd::VrdHelper& definition : *helpers) {
        const vrd::HelperBone helper{findVrdBone(qc, table.bones, definition.bone),
                                     findVrdBone(qc, table.bones, definition.control)};
        if (helper.bone == noBone) {
            continue;  // Models share VRD files, so unknown helper bones are expected.
        }
        if (definition.isSupported && !definition.triggers.empty() && helper.control != noBone &&
            table.bones[helper.bone].parent == findVrdBone(qc, table.bones, definition.parent)) {
            model.rig.helpers.push_back(compileHelper(definition, helper, table, scale));
        } else {
            skipped.push_back(definition.bone);
        }
    }
    std::ranges::stable_sort(model.rig.helpers, {}, &vrd::HelperBone::bone);
    addUnsimulatedFeature(model.unsimulated, "helper bone", std::move(skipped));
}

}  // namespace rigtailor::source
