#include "core/source/trick/TrickPoses.h"

#include "core/source/References.h"

namespace rigtailor::source {
namespace {

using namespace studio;

/// Returns the source skeleton that compiles to `compiled`, by inverting `rootRotation` and the fixups of `table`.
StudioSkeleton toSourceSkeleton(const StudioSkeleton& compiled, const BoneTable& table, const Matrix3d& rootRotation) {
    const std::vector<bool> isIncluded =
        selectWithAncestors(compiled, [](const StudioBone& bone) { return isCoreBone(bone.name); });
    std::vector<BoneIndex> indexInFile(compiled.size(), noBone);
    StudioSkeleton file;
    for (size_t index = 0; index < compiled.size(); ++index) {
        if (!isIncluded[index]) {
            continue;
        }
        const StudioBone& bone = compiled[index];
        const bool isRoot = bone.parent == noBone;
        const Isometry3d parentFixup = isRoot ? Isometry3d(rootRotation.transpose()) : table.fixups[bone.parent];
        indexInFile[index] = static_cast<BoneIndex>(file.size());
        file.push_back({bone.name, isRoot ? noBone : indexInFile[bone.parent],
                        parentFixup * bone.parentFromBone * table.fixups[index].inverse()});
    }
    return file;
}

}  // namespace

std::vector<bool> selectWithAncestors(const StudioSkeleton& bones,
                                      const std::function<bool(const StudioBone&)>& isSelected) {
    std::vector<bool> isIncluded(bones.size());
    for (auto bone = std::ssize(bones) - 1; bone >= 0; --bone) {
        isIncluded[bone] = isIncluded[bone] || isSelected(bones[bone]);
        if (isIncluded[bone] && bones[bone].parent != noBone) {
            isIncluded[bones[bone].parent] = true;
        }
    }
    return isIncluded;
}

TrickPoses makeTrickPoses(const BoneTable& table, const StudioSkeleton& stock, const RootRotations& rotations) {
    const Matrix3d stockRootRotation = QcState().getRootRotation();
    StudioSkeleton modelBones = table.bones;
    for (StudioBone& bone : modelBones) {
        if (bone.parent == noBone) {
            bone.parentFromBone.prerotate(rotations.atEnd);
        }
    }

    TrickPoses poses;
    StudioSkeleton atStockOffsets = modelBones;
    for (StudioBone& bone : atStockOffsets) {
        if (!isCoreBone(bone.name)) {
            poses.custom.push_back(bone.name);
            continue;
        }
        const Vector3d offset = bone.parentFromBone.translation();
        BoneComparison& comparison = poses.matched.emplace_back(BoneComparison{bone.name, {}, offset.norm()});
        if (const std::optional<BoneIndex> matchingBone = findBone(stock, bone.name)) {
            const Vector3d stockOffset = stock[*matchingBone].parentFromBone.translation();
            bone.parentFromBone.translation() = bone.parent == noBone ? stockRootRotation * stockOffset : stockOffset;
            comparison.stockLength = stockOffset.norm();
            comparison.delta = offset - bone.parentFromBone.translation();
        }
    }
    poses.proportions = toSourceSkeleton(modelBones, table, rotations.atBlock);
    poses.reference = toSourceSkeleton(atStockOffsets, table, rotations.atBlock);
    return poses;
}

}  // namespace rigtailor::source
