#include "tests/support_source/QcProject.h"

#include "core/base/Numbers.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/source/References.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/trick/ExistingTricks.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

using namespace source;
using namespace studio;

StudioSkeleton createBiped(std::string_view stockId, double legScale) {
    const StudioSkeleton stock = loadStockSkeleton(*findStockSet(stockId));
    StudioSkeleton bones;
    for (StudioBone bone : stock) {
        if (!isCoreBone(bone.name)) {
            continue;
        }
        if (bone.parent == noBone) {
            bone.parentFromBone.translation() += Vector3d(0, 0.5, 33 * (legScale - 1));
        } else {
            bone.parent = findBone(bones, stock[bone.parent].name).value();
            bone.parentFromBone.translation() *=
                bone.name.ends_with("Calf") || bone.name.ends_with("Foot") ? legScale : 1.1;
        }
        if (bone.name.ends_with("UpperArm")) {
            bone.parentFromBone.rotate(Eigen::AngleAxisd(0.3, Vector3d::UnitY()));
        }
        bones.push_back(bone);
    }
    bones.push_back(
        {"Hair", findBone(bones, "ValveBiped.Bip01_Head1").value_or(0), Isometry3d(Eigen::Translation3d(4, 1, 0))});
    return bones;
}

BoneIndex getCoreBone(const StudioSkeleton& bones, std::string_view shortName) {
    return findBone(bones, std::format("ValveBiped.Bip01_{}", shortName)).value();
}

StudioSkeleton removeCoreBone(const StudioSkeleton& bones, std::string_view shortName) {
    const BoneIndex removed = getCoreBone(bones, shortName);
    StudioSkeleton kept = bones;
    for (StudioBone& bone : kept) {
        if (bone.parent == removed) {
            bone = {bone.name, bones[removed].parent, bones[removed].parentFromBone * bone.parentFromBone};
        }
        bone.parent -= bone.parent > removed ? 1 : 0;
    }
    kept.erase(kept.begin() + removed);
    return kept;
}

StudioSkeleton rotateBoneAxes(StudioSkeleton bones, BoneIndex bone, const Vector3d& degrees) {
    const Matrix3d rotation = eulerToRotation(degrees * toRadians(1.0));
    bones[bone].parentFromBone.rotate(rotation);
    for (StudioBone& child : bones) {
        if (child.parent == bone) {
            child.parentFromBone.prerotate(rotation.transpose());
        }
    }
    return bones;
}

std::string formatDefineBoneLines(const StudioSkeleton& bones) {
    std::string lines;
    for (const StudioBone& bone : bones) {
        lines +=
            std::format("$definebone \"{}\" \"{}\" {}\n", bone.name,
                        bone.parent == noBone ? "" : bones[bone.parent].name, formatQcTransform(bone.parentFromBone));
    }
    return lines;
}

std::string formatPoseSmd(const StudioSkeleton& bones) {
    return unwrap(writeSmd({.bones = bones}));
}

std::string formatMeshSmd(const StudioSkeleton& bones) {
    std::string text = formatPoseSmd(bones) + "triangles\n";
    const std::vector<Isometry3d> modelFromBone = toModelSpace(bones);
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        text += "skin\n";
        for (int corner = 0; corner < 3; ++corner) {
            const Vector3d position = modelFromBone[bone].translation() + Vector3d::Unit(corner) / 2;
            text += std::format("{} {} {} {} 0 0 1 0 0\n", bone, formatFixed(position.x()), formatFixed(position.y()),
                                formatFixed(position.z()));
        }
    }
    return text + "end\n";
}

std::string QcProject::toQcText() const {
    return std::format(
        "$modelname test/figure.mdl\n{}$body body \"body.smd\"\n{}{}$sequence idle \"idle.smd\"  fps 30 // "
        "kept\n{}$sequence wave idle.smd\n$includemodel \"{}\"\n",
        preamble, skeleton.value_or(formatDefineBoneLines(bones)), chains, sequences, includedModel);
}

fs::path QcProject::writeTo(const TemporaryDirectory& directory) const {
    directory.writeFile("body.smd", formatMeshSmd(mesh.value_or(bones)));
    directory.writeFile("idle.smd", formatPoseSmd(mesh.value_or(bones)));
    return directory.writeFile("model.qc", toQcText());
}

Result<CompiledQc> compileQc(const fs::path& path) {
    FileSource files;
    CompiledQc compiled;
    ReadContext context{files, compiled.diagnostics};
    RT_TRY(compiled.qc, readQc(path, context));
    RT_TRY(const MeshSources sources, readMeshSources(compiled.qc, StudioDetail::Skeleton, context));
    RT_TRY(compiled.table, buildBoneTable(compiled.qc, sources, context));
    return compiled;
}

double measureTrickError(const fs::path& path, std::string_view stockId) {
    CompiledQc compiled = unwrap(compileQc(path));
    FileSource files;
    ReadContext context{files, compiled.diagnostics};
    const std::vector<ExistingTrick> tricks = findExistingTricks(compiled.qc, context);
    if (tricks.size() != 1) {
        throw std::runtime_error(std::format("The QC has {} tricks.", tricks.size()));
    }
    const DeltaLayer layer = unwrap(compileDelta(compiled.qc, compiled.table, tricks.front().sequence, context));
    const StudioSkeleton stock = loadStockSkeleton(*findStockSet(stockId));
    double maxError = 0;
    for (size_t index = 0; index < compiled.table.bones.size(); ++index) {
        const StudioBone& bone = compiled.table.bones[index];
        Vector3d expected = Vector3d::Zero();
        if (const std::optional<BoneIndex> stockBone = findBone(stock, bone.name); stockBone && isCoreBone(bone.name)) {
            const Vector3d modelOffset = bone.parentFromBone.translation();
            const Vector3d stockOffset = stock[*stockBone].parentFromBone.translation();
            expected = bone.parent != noBone ? Vector3d(modelOffset - stockOffset)
                                             : compiled.qc.getFinalState().getRootRotation() * modelOffset -
                                                   Vector3d(-stockOffset.y(), stockOffset.x(), stockOffset.z());
        }
        const double degrees = toDegrees(Eigen::AngleAxisd(Matrix3d(layer.delta[index].linear())).angle());
        maxError = std::max(maxError, (layer.delta[index].translation() - expected).norm() + degrees);
    }
    return maxError;
}

}  // namespace rigtailor::test
