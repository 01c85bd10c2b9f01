#include "core/source/port/TwistHelpers.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/References.h"
#include "core/source/port/PortNames.h"
#include "core/source/port/PortWeights.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

struct ForearmSegment {
    ForearmSegment(std::span<const PortBone> bones, std::string_view side)
        : forearm(findCoreBone(bones, std::format("{}Forearm", side))),
          hand(findCoreBone(bones, std::format("{}Hand", side))), elbow(bones[forearm].modelFromBone.translation()),
          offset(bones[hand].modelFromBone.translation() - elbow) {}

    /// Returns 0 at the elbow and 1 at the wrist.
    double computeFraction(const Vector3d& point) const {
        return offset.dot(point - elbow) / std::max(offset.squaredNorm(), 1e-12);
    }

    Vector3d getPoint(double fraction) const { return elbow + fraction * offset; }

    BoneIndex forearm;
    BoneIndex hand;
    Vector3d elbow;
    Vector3d offset;
};

/// No stock model has a bone of this name, so bone merging leaves the helper to its VRD.
std::string allocateHelperName(const PortSkeleton& skeleton, std::string_view side, size_t number) {
    UniqueNames names;
    for (const PortBone& bone : skeleton.bones) {
        names.allocateName(bone.name);
    }
    return names.allocateName(std::format("ValveBiped.Twist_{}Forearm{}", side, number));
}

/// `bone` must be a child of the forearm with the same axes. The first trigger is the rest pose, which the engine uses
/// if no trigger is within its tolerance.
vrd::HelperBone makeRollHelper(const PortSkeleton& skeleton, const ForearmSegment& segment, BoneIndex bone,
                               double fraction) {
    const Isometry3d forearmFromModel = skeleton.bones[segment.forearm].modelFromBone.inverse();
    const Eigen::Quaterniond handRotation((forearmFromModel * skeleton.bones[segment.hand].modelFromBone).linear());
    vrd::HelperBone helper{bone, segment.hand};
    for (const double degrees : {0.0, 90.0, -90.0}) {
        const auto makeRoll = [&](double factor) {
            return Eigen::Quaterniond(Eigen::AngleAxisd(toRadians(factor * degrees), Vector3d::UnitX()));
        };
        helper.triggers.push_back({toRadians(90.0), makeRoll(1) * handRotation, makeRoll(fraction),
                                   forearmFromModel * skeleton.getJointPosition(bone)});
    }
    return helper;
}

/// Splits each weight of `chain.front()` between the two bones of `chain` that are nearest along the forearm.
void distributeForearmWeights(studio::StudioMesh& mesh, const ForearmSegment& segment,
                              std::span<const BoneIndex> chain) {
    editInfluences(mesh, [&](std::vector<BoneWeight>& influences, size_t vertex) {
        const auto original = std::ranges::find(influences, chain.front(), &BoneWeight::bone);
        if (original == influences.end()) {
            return;
        }
        const float weight = original->weight;
        influences.erase(original);
        const double position = std::clamp(segment.computeFraction(mesh.positions[vertex].cast<double>()), 0.0, 1.0) *
                                static_cast<double>(chain.size() - 1);
        for (const auto& [index, bone] : std::views::enumerate(chain)) {
            if (const double factor = 1 - std::abs(position - static_cast<double>(index)); factor > 0) {
                influences.push_back({bone, static_cast<float>(factor) * weight});
            }
        }
    });
}

}  // namespace

std::vector<BoneIndex> findForearmTwistBones(std::span<const PortBone> core, std::string_view side,
                                             const Skeleton& skeleton, const SourceBody& body) {
    const ForearmSegment segment(core, side);
    const BoneIndex forearm = core[segment.forearm].source;
    const BoneIndex hand = core[segment.hand].source;
    const double length = segment.offset.norm();
    const auto computeDistance = [&](const Vector3d& point) {
        return (point - segment.getPoint(std::clamp(segment.computeFraction(point), 0.0, 1.0))).norm();
    };
    std::vector<BoneIndex> bones;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        // A bone at the elbow whose skin is also there corrects the elbow's bend, and must not roll.
        if (body.skinWeights[bone] > 0 && computeDistance(body.getJointPosition(bone)) < 0.08 * length &&
            computeDistance(body.skinCentroids[bone]) < 0.15 * length &&
            segment.computeFraction(body.skinCentroids[bone]) > 0.15 && skeleton.isAncestor(forearm, bone) &&
            !skeleton.isAncestor(hand, bone) && !std::ranges::contains(core, bone, &PortBone::source)) {
            bones.push_back(bone);
        }
    }
    return bones;
}

std::vector<vrd::HelperBone> driveForearmTwistBones(PortSkeleton& skeleton, std::string_view side,
                                                    std::span<const BoneIndex> twistBones, const SourceBody& body) {
    const ForearmSegment segment(skeleton.bones, side);
    std::vector<vrd::HelperBone> helpers;
    for (const BoneIndex source : twistBones) {
        const BoneIndex index = skeleton.findPortedBone(source);
        if (index == noBone) {
            continue;
        }
        PortBone& bone = skeleton.bones[index];
        const Vector3d position = segment.getPoint(segment.computeFraction(bone.modelFromBone.translation()));
        bone.name = allocateHelperName(skeleton, side, helpers.size() + 1);
        bone.parent = segment.forearm;
        bone.modelFromBone = skeleton.bones[segment.forearm].modelFromBone;
        bone.modelFromBone.translation() = position;
        const double fraction = std::clamp(segment.computeFraction(body.skinCentroids[source]), 0.0, 1.0);
        helpers.push_back(makeRollHelper(skeleton, segment, index, fraction));
    }
    return helpers;
}

std::vector<vrd::HelperBone> generateForearmHelpers(PortSkeleton& skeleton, std::string_view side,
                                                    std::span<studio::StudioMesh> meshes) {
    const ForearmSegment segment(skeleton.bones, side);
    std::vector<vrd::HelperBone> helpers;
    std::vector<BoneIndex> chain{segment.forearm};
    for (size_t number = 1; number <= generatedHelpersPerForearm; ++number) {
        const double fraction = static_cast<double>(number) / generatedHelpersPerForearm;
        PortBone bone{allocateHelperName(skeleton, side, number), segment.forearm,
                      skeleton.bones[segment.forearm].modelFromBone};
        bone.modelFromBone.translation() = segment.getPoint(fraction);
        chain.push_back(static_cast<BoneIndex>(skeleton.bones.size()));
        skeleton.bones.push_back(std::move(bone));
        skeleton.driverBones.push_back(segment.forearm);
        skeleton.isBodyDeformBone.push_back(true);
        helpers.push_back(makeRollHelper(skeleton, segment, chain.back(), fraction));
    }
    for (studio::StudioMesh& mesh : meshes) {
        distributeForearmWeights(mesh, segment, chain);
    }
    return helpers;
}

std::vector<vrd::HelperBone> convertInputHelpers(std::span<const vrd::HelperBone> helpers, const PortSkeleton& skeleton,
                                                 const Skeleton& inputSkeleton, const SourceBody& body,
                                                 PortReport& report) {
    const auto getParent = [&](BoneIndex bone) { return skeleton.bones[bone].parent; };
    const auto isNameable = [&](BoneIndex bone) { return !skeleton.bones[bone].name.contains(' '); };
    const auto isConvertible = [&](BoneIndex bone) {
        return bone != noBone && getParent(bone) != noBone && isNameable(bone) && isNameable(getParent(bone)) &&
               skeleton.bones[getParent(bone)].source == inputSkeleton.bones[skeleton.bones[bone].source].parent;
    };
    const auto computeAxisChange = [&](BoneIndex bone) {
        const PortBone& ported = skeleton.bones[bone];
        return Isometry3d(body.modelFromBone[ported.source].inverse() * ported.modelFromBone);
    };
    const auto convertRotation = [&](BoneIndex bone, const Eigen::Quaterniond& rotation) {
        return Eigen::Quaterniond(Matrix3d(computeAxisChange(getParent(bone)).linear().transpose() *
                                           rotation.toRotationMatrix() * computeAxisChange(bone).linear()));
    };
    std::vector<vrd::HelperBone> converted;
    std::vector<std::string> skippedNames;
    for (const vrd::HelperBone& input : helpers) {
        vrd::HelperBone helper{skeleton.findPortedBone(input.bone), skeleton.findPortedBone(input.control)};
        if (helper.bone == noBone) {
            continue;  // Reported as unweighted or over the limit.
        }
        if (!isConvertible(helper.bone) || !isConvertible(helper.control) ||
            isCoreBone(skeleton.bones[helper.bone].name)) {
            skippedNames.push_back(inputSkeleton.bones[input.bone].name);
            continue;
        }
        for (const vrd::HelperTrigger& trigger : input.triggers) {
            helper.triggers.push_back({trigger.toleranceRadians, convertRotation(helper.control, trigger.control),
                                       convertRotation(helper.bone, trigger.rotation),
                                       computeAxisChange(getParent(helper.bone)).inverse() * trigger.position});
        }
        converted.push_back(std::move(helper));
    }
    addNamedEntry(report.dropped, skippedNames, "procedural bone rule", "that the new skeleton cannot express");
    return converted;
}

}  // namespace rigtailor::source
