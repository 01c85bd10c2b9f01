#include "core/spline/ChainTemplate.h"

#include "core/base/Text.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::spline {
namespace {

constexpr double minStepMeters = 1e-6;

Result<ChainTemplate> buildStraightTemplate(const SplineOptions& options, const SourceLocation& location) {
    if (options.templateStep.norm() < minStepMeters) {
        return makeError(
            "spline.zero-step", location,
            "Step ('transform') is zero, so all joints would coincide. Set an offset such as [0, 0.25, 0].");
    }
    ChainTemplate chain;
    for (int joint = 0; joint < options.templateCount; ++joint) {
        chain.joints.push_back({options.templateRoot + options.templateStep * joint});
    }
    return chain;
}

Result<BoneIndex> findChainEnd(const Skeleton& skeleton, const std::string& name, const SourceLocation& location) {
    if (const std::optional<BoneIndex> bone = skeleton.find(name)) {
        if (std::ranges::count(skeleton.bones, skeleton.bones[*bone].name, &Bone::name) > 1) {
            return makeError("spline.ambiguous-bone", location,
                             "'chain' names '{}', but several bones have that name. Rename one of them.", name)
                .attachBone(name);
        }
        return *bone;
    }
    const auto names = skeleton.bones | std::views::transform(&Bone::name) | std::ranges::to<std::vector>();
    const std::string hint =
        names.empty() ? "It has no bones." : "The nearest are " + formatList(findNearestNames(name, names)) + ".";
    return makeError("spline.unknown-bone", location, "'chain' names '{}', which is not a bone of the model. {}", name,
                     hint);
}

Result<std::vector<BoneIndex>> findChainBones(const Skeleton& skeleton, std::span<const std::string> ends,
                                              const SourceLocation& location) {
    RT_TRY(const BoneIndex first, findChainEnd(skeleton, ends[0], location));
    RT_TRY(const BoneIndex last, findChainEnd(skeleton, ends[1], location));
    if (first == last) {
        return makeError("spline.too-few-joints", location,
                         "'chain' starts and ends at '{}', but needs 2 bones or more. End it at a descendant.", ends[0])
            .attachBone(ends[0]);
    }
    if (!skeleton.isAncestor(first, last)) {
        return makeError("spline.not-a-chain", location,
                         "'{}' does not descend from '{}', so they are not one 'chain'. {}", ends[1], ends[0],
                         skeleton.isAncestor(last, first) ? "Swap the two."
                                                          : "Choose a bone and one of its descendants.")
            .attachBone(ends[1]);
    }
    std::vector<BoneIndex> bones{last};
    while (bones.back() != first) {
        bones.push_back(skeleton.bones[bones.back()].parent);
    }
    if (bones.size() > maxFkControls) {
        return makeError("spline.too-many-joints", location,
                         "'chain' has {} bones; the limit is {}. Choose a shorter one.", bones.size(), maxFkControls);
    }
    std::ranges::reverse(bones);
    return bones;
}

Result<ChainTemplate> buildBoneTemplate(const Skeleton& skeleton, const SplineOptions& options,
                                        const SourceLocation& location) {
    ChainTemplate chain;
    RT_TRY(chain.bones, findChainBones(skeleton, options.chain, location));
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    for (const BoneIndex bone : chain.bones) {
        const Transform rest = Transform::fromMatrix(modelFromBone[bone]);
        const SplineFrame joint{rest.translation.cast<double>(), rest.rotation.cast<double>().normalized()};
        const std::string& name = skeleton.bones[bone].name;
        const bool coincidesWithParent =
            !chain.joints.empty() && (joint.position - chain.joints.back().position).norm() < minStepMeters;
        const bool hasSingleJoint = bone == chain.bones.back() && chain.joints.size() == 1;
        if (coincidesWithParent && (!options.mergesBones || hasSingleJoint)) {
            const char* hint =
                hasSingleJoint ? "End it at a descendant." : "Enable Merge coincident bones ('merge_bones').";
            return makeError("spline.zero-step", location,
                             "'{}' has the same position as its parent '{}', so 'chain' has a zero-length segment. {}",
                             name, skeleton.bones[skeleton.bones[bone].parent].name, hint)
                .attachBone(name);
        }
        if (!modelFromBone[bone].inverse().matrix().allFinite()) {
            return makeError("spline.flat-bone", location,
                             "'{}' has zero scale, so it cannot be posed. Exclude it from 'chain'.", name)
                .attachBone(name);
        }
        if (!coincidesWithParent) {
            chain.joints.push_back(joint);
        }
        chain.jointByBone.push_back(chain.joints.size() - 1);
    }
    const auto hasPrefix = [&](const Bone& bone) { return startsWithIgnoringCase(bone.name, chain.namePrefix + "_"); };
    for (int suffix = 2; std::ranges::any_of(skeleton.bones, hasPrefix); ++suffix) {
        chain.namePrefix = std::format("spline{}", suffix);
    }
    return chain;
}

}  // namespace

Result<ChainTemplate> buildChainTemplate(const SplineOptions& options, const Skeleton* skeleton,
                                         const SourceLocation& location) {
    if (options.chain.empty() && skeleton) {
        return makeError("spline.no-chain", location,
                         "A rig on a model needs 'chain': the names of its first and its last bone.");
    }
    if (!options.chain.empty() && !skeleton) {
        return makeError("spline.no-model", location,
                         "'chain' names bones, but there is no model. Choose one (--model), or remove 'chain'.");
    }
    return skeleton ? buildBoneTemplate(*skeleton, options, location) : buildStraightTemplate(options, location);
}

}  // namespace rigtailor::spline
