#include "core/source/port/PortSkeleton.h"

#include "core/base/Text.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/source/CompilerNames.h"
#include "core/source/References.h"
#include "core/source/port/DuplicateBones.h"

#include <algorithm>
#include <limits>

namespace rigtailor::source {
namespace {

double computeSegmentDistance(const Vector3d& point, const Vector3d& start, const Vector3d& end) {
    const Vector3d segment = end - start;
    const double t = std::clamp(segment.dot(point - start) / std::max(segment.squaredNorm(), 1e-12), 0.0, 1.0);
    return (start + t * segment - point).norm();
}

/// Each core bone is modeled as a segment from its joint, centered on its skin centroid.
BoneIndex findNearestCoreBone(std::span<const PortBone> core, const SourceBody& body, const Vector3d& point) {
    const auto computeDistance = [&](const PortBone& bone) {
        return bone.source == noBone
                   ? std::numeric_limits<double>::max()
                   : computeSegmentDistance(point, body.getJointPosition(bone.source),
                                            2 * body.skinCentroids[bone.source] - body.getJointPosition(bone.source));
    };
    return static_cast<BoneIndex>(std::ranges::min_element(core, {}, computeDistance) - core.begin());
}

/// Returns whether `bone` lies near a segment from its driver bone to a core child of that bone.
bool isAlongDriverBone(const PortSkeleton& port, size_t coreCount, BoneIndex bone) {
    const BoneIndex driverBone = port.driverBones[bone];
    return std::ranges::any_of(std::span(port.bones).first(coreCount), [&](const PortBone& child) {
        const Vector3d end = child.modelFromBone.translation();
        return child.parent == driverBone && isCoreBone(child.name) &&
               computeSegmentDistance(port.getJointPosition(bone), port.getJointPosition(driverBone), end) <
                   0.15 * (end - port.getJointPosition(driverBone)).norm();
    });
}

/// Appends a suffix to a core bone name, since the stock animations would otherwise animate the custom bone.
std::string sanitizeCustomBoneName(std::string_view name) {
    return isCoreBone(name) ? std::format("{}_own", name) : studio::toSmdBoneName(name);
}

void renameCustomBones(std::vector<PortBone>& bones, size_t coreCount, Diagnostics& diagnostics) {
    std::vector<std::string> names;
    for (size_t index = 0; index < bones.size(); ++index) {
        if (index >= coreCount || !isCoreBone(bones[index].name)) {
            names.push_back(bones[index].name);
        }
    }
    names = makeCompilerNames(names, sanitizeCustomBoneName, "bone", diagnostics);
    for (size_t index = bones.size(); index-- > coreCount; names.pop_back()) {
        bones[index].name = names.back();
    }
}

/// The source model's non-core bones, grouped by how they are ported.
struct CustomBoneSelection {
    std::vector<bool> isKept;
    std::vector<std::string> aboveHips;
    std::vector<std::string> overLimit;
    std::vector<std::string> unweighted;
    std::vector<std::string> duplicates;
};

CustomBoneSelection selectCustomBones(const PortSkeleton& port, const Skeleton& skeleton, const SourceBody& body,
                                      const CustomBoneRequest& request) {
    CustomBoneSelection selection{std::vector<bool>(skeleton.bones.size())};
    std::vector<double> subtreeWeights = body.skinWeights;
    for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
        if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
            subtreeWeights[parent] += subtreeWeights[bone];
        }
    }
    std::vector<BoneIndex> skinned;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const bool isWeighted = body.skinWeights[bone] > 0;
        if (port.boneRemap[bone] != noBone) {
            if (port.findPortedBone(bone) == noBone) {
                (isWeighted ? selection.duplicates : selection.unweighted).push_back(skeleton.bones[bone].name);
            }
        } else if (!isWeighted && !(request.isSimulated[bone] && subtreeWeights[bone] > 0)) {
            if (skeleton.bones[bone].isJoint) {
                selection.unweighted.push_back(skeleton.bones[bone].name);
            }
        } else if (skeleton.isAncestor(bone, port.bones.front().source)) {
            selection.aboveHips.push_back(skeleton.bones[bone].name);
        } else {
            skinned.push_back(bone);
        }
    }
    std::ranges::stable_sort(skinned, std::greater(), [&](BoneIndex bone) {
        return std::pair<bool, double>(request.hasPriority[bone], body.skinWeights[bone]);
    });
    for (size_t rank = 0; rank < skinned.size(); ++rank) {
        selection.isKept[skinned[rank]] = port.bones.size() + rank < request.boneLimit;
        if (!selection.isKept[skinned[rank]]) {
            selection.overLimit.push_back(skeleton.bones[skinned[rank]].name);
        }
    }
    return selection;
}

void reportBones(const PortSkeleton& port, size_t coreCount, const Skeleton& skeleton,
                 const CustomBoneSelection& selection, PortReport& report) {
    std::vector<std::string> generated;
    std::vector<std::string> inChain;
    for (size_t index = 0; index < port.bones.size(); ++index) {
        const PortBone& bone = port.bones[index];
        const auto isDescendant = [&](const PortBone& core) {
            return core.source != noBone && skeleton.isAncestor(bone.source, core.source);
        };
        if (bone.source == noBone && isCoreBone(bone.name)) {
            generated.emplace_back(getShortBoneName(bone.name));
        } else if (index >= coreCount && std::ranges::any_of(std::span(port.bones).first(coreCount), isDescendant)) {
            inChain.push_back(bone.name);
        }
    }
    addNamedEntry(report.generated, generated, "bone", "that the animations need");
    addNamedEntry(report.merged, inChain, "bone", "moved out of a limb or spine chain, and parented to it");
    addNamedEntry(report.merged, selection.duplicates, "bone", "of a duplicate armature, each into its original");
    addNamedEntry(report.merged, selection.aboveHips, "bone", "above the hips, into the pelvis");
    addNamedEntry(report.merged, selection.overLimit, "bone", "over the limit, each into its parent");
    addNamedEntry(report.dropped, selection.unweighted, "bone", "without weights");
}

}  // namespace

BoneIndex PortSkeleton::findPortedBone(BoneIndex sourceBone) const {
    const BoneIndex bone = boneRemap[sourceBone];
    return bone != noBone && bones[bone].source == sourceBone ? bone : noBone;
}

studio::StudioSkeleton PortSkeleton::toStudioSkeleton() const {
    studio::StudioSkeleton studio;
    for (const PortBone& bone : bones) {
        const Isometry3d modelFromParent =
            bone.parent == noBone ? Isometry3d::Identity() : bones[bone.parent].modelFromBone;
        studio.push_back({bone.name, bone.parent, modelFromParent.inverse() * bone.modelFromBone});
    }
    return studio;
}

PortSkeleton addCustomBones(std::vector<PortBone> core, const Skeleton& skeleton, const SourceBody& body,
                            const CustomBoneRequest& request, PortReport& report, Diagnostics& diagnostics) {
    const size_t coreCount = core.size();
    PortSkeleton port{std::move(core)};
    port.boneRemap = findDuplicateBones(port.bones, skeleton, body);
    for (BoneIndex bone = 0; bone < std::ssize(port.bones); ++bone) {
        port.driverBones.push_back(isCoreBone(port.bones[bone].name) ? bone
                                                                     : port.driverBones[port.bones[bone].parent]);
        port.isBodyDeformBone.push_back(true);
        if (port.bones[bone].source != noBone) {
            port.boneRemap[port.bones[bone].source] = bone;
        }
    }
    const CustomBoneSelection selection = selectCustomBones(port, skeleton, body, request);
    std::vector<BoneIndex> keptAncestors(port.boneRemap.size(), noBone);  // Per bone: the new parent of its children.
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        BoneIndex& targetBone = port.boneRemap[bone];
        if (targetBone == noBone && skeleton.isAncestor(bone, port.bones.front().source)) {
            targetBone = 0;
            continue;
        }
        targetBone = targetBone == noBone && parent != noBone ? keptAncestors[parent] : targetBone;
        if (targetBone == noBone && (body.skinWeights[bone] > 0 || selection.isKept[bone])) {
            targetBone = findNearestCoreBone(std::span(port.bones).first(coreCount), body, body.skinCentroids[bone]);
        }
        if (selection.isKept[bone]) {
            port.bones.push_back({skeleton.bones[bone].name, targetBone, body.modelFromBone[bone], bone});
            port.driverBones.push_back(port.driverBones[targetBone]);
            const bool isParentBodyBone = port.isBodyDeformBone[targetBone];
            targetBone = static_cast<BoneIndex>(port.bones.size()) - 1;
            port.isBodyDeformBone.push_back(isParentBodyBone && !request.isSimulated[bone] &&
                                            isAlongDriverBone(port, coreCount, targetBone));
        }
        keptAncestors[bone] = targetBone;
    }
    renameCustomBones(port.bones, coreCount, diagnostics);
    reportBones(port, coreCount, skeleton, selection, report);
    return port;
}

}  // namespace rigtailor::source
