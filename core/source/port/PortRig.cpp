#include "core/source/port/PortRig.h"

#include "core/source/port/PortWeights.h"
#include "core/source/port/TwistHelpers.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// The source of one forearm's roll distribution.
struct ForearmPlan {
    std::string side;
    std::vector<BoneIndex> twistBones;  ///< The input's bones to drive.
    bool generatesHelpers = false;
};

CustomBoneRequest createBoneRequest(const PortRigRequest& request) {
    const size_t count = request.model.skeleton.bones.size();
    CustomBoneRequest bones{request.boneLimit, std::vector<bool>(count), std::vector<bool>(count)};
    for (const SpringBone& spring : request.model.springRig.springBones) {
        for (const SpringJoint& joint : spring.joints) {
            bones.isSimulated[joint.bone] = request.keepsSimulatedBones;
        }
    }
    for (const mdl::JiggleRule& rule : request.features.jiggleRules) {
        bones.isSimulated[rule.bone] = request.keepsSimulatedBones;
    }
    for (const vrd::HelperBone& helper : request.features.helpers) {
        bones.hasPriority[helper.bone] = true;
    }
    return bones;
}

/// Reserves bones in `bones` for the forearm `side`.
ForearmPlan planForearm(std::string side, std::span<const PortBone> core, const PortRigRequest& request,
                        const SourceBody& body, CustomBoneRequest& bones) {
    std::vector<BoneIndex> twistBones = findForearmTwistBones(core, side, request.model.skeleton, body);
    std::erase_if(twistBones, [&](BoneIndex bone) -> bool { return bones.isSimulated[bone]; });
    const bool generatesHelpers = twistBones.empty() && bones.boneLimit >= core.size() + generatedHelpersPerForearm;
    bones.boneLimit -= generatesHelpers ? generatedHelpersPerForearm : 0;
    for (const BoneIndex bone : twistBones) {
        bones.hasPriority[bone] = true;
    }
    return {std::move(side), std::move(twistBones), generatesHelpers};
}

}  // namespace

PortRig buildPortRig(const PortRigRequest& request, SourceBody& body, PortReport& report, Diagnostics& diagnostics) {
    const Skeleton& input = request.model.skeleton;
    std::vector<PortBone> core = buildCoreBones(input, request.map, body, request.stock);
    CustomBoneRequest bones = createBoneRequest(request);
    std::array forearms{planForearm("L_", core, request, body, bones), planForearm("R_", core, request, body, bones)};
    PortRig rig{addCustomBones(std::move(core), input, body, bones, report, diagnostics)};
    remapMeshBones(body.meshes, rig.skeleton.boneRemap);

    rig.helpers = convertInputHelpers(request.features.helpers, rig.skeleton, input, body, report);
    const size_t inputHelperCount = rig.helpers.size();
    for (ForearmPlan& forearm : forearms) {
        std::erase_if(forearm.twistBones, [&](BoneIndex bone) {
            return std::ranges::contains(rig.helpers, rig.skeleton.findPortedBone(bone), &vrd::HelperBone::bone);
        });
        rig.helpers.append_range(forearm.generatesHelpers
                                     ? generateForearmHelpers(rig.skeleton, forearm.side, body.meshes)
                                     : driveForearmTwistBones(rig.skeleton, forearm.side, forearm.twistBones, body));
    }
    std::vector<std::string> names;
    for (const vrd::HelperBone& helper : rig.helpers | std::views::drop(inputHelperCount)) {
        const PortBone& bone = rig.skeleton.bones[helper.bone];
        names.push_back(bone.source == noBone ? bone.name
                                              : std::format("{} (from {})", bone.name, input.bones[bone.source].name));
    }
    addNamedEntry(report.generated, names, "twist helper", "that a VRD drives");
    limitMeshWeights(body.meshes, rig.skeleton, report);
    return rig;
}

}  // namespace rigtailor::source
