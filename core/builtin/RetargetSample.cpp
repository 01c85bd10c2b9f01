#include "core/builtin/RetargetSample.h"

#include "core/animation/ClipBuilding.h"
#include "core/animation/Sampling.h"
#include "core/builtin/Mannequin.h"
#include "core/builtin/SampleClips.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/humanoid/Matcher.h"
#include "core/math/RotationMath.h"
#include "core/model/Skinning.h"
#include "core/retarget/BodyTrace.h"

namespace rigtailor::builtin {
namespace {

/// Bone name patterns, in which {0} is the side's name and {1} its initial.
struct SampleNames {
    std::vector<std::string_view> torso;  ///< Bone names from the hips to the head.
    std::array<std::string_view, 4> arm;
    std::array<std::string_view, 4> leg;
    std::string_view finger;  ///< {2} is the finger name and {3} the joint number.
    std::string_view twist;   ///< Empty for no twist bones.
};

/// The parameters of a sample skeleton. Lengths are in meters.
struct SampleSpec {
    float torsoLength;
    float shoulderWidth;
    float armLength;
    float legLength;
    float armDropDegrees;
    bool hasAimedAxes;  ///< If true, a limb bone's Y axis points along the bone; else it has the model's axes.
};

/// Adds a bone with `offset` from `parent` and `rotation`, both in model space.
BoneIndex addSampleBone(Skeleton& skeleton, std::string name, BoneIndex parent, const Vector3f& offset,
                        const Quaternionf& rotation = Quaternionf::Identity()) {
    const Quaternionf toParent(toModelSpace(skeleton, skeleton.bindPose)[parent].linear().transpose());
    return skeleton.add({std::move(name), parent}, {(toParent * rotation).normalized(), toParent * offset});
}

void addSampleLimbs(Skeleton& skeleton, const SampleNames& names, const SampleSpec& spec, BoneIndex chest, float side) {
    const std::string_view sideName = side > 0 ? "Left" : "Right";
    const char sideLetter = sideName.front();
    const auto addBone = [&](std::string_view pattern, BoneIndex parent, const Vector3f& offset,
                             const Vector3f& direction, std::string_view finger = {}, int joint = 0) {
        return addSampleBone(
            skeleton, std::vformat(pattern, std::make_format_args(sideName, sideLetter, finger, joint)), parent, offset,
            spec.hasAimedAxes ? computeShortestArc(Vector3f::UnitY(), direction) : Quaternionf::Identity());
    };
    const Vector3f outward(side, 0, 0);
    const Vector3f forward = Vector3f::UnitZ();
    const Vector3f arm = makeAxisRotation(-side * spec.armDropDegrees, forward) * outward;
    const BoneIndex clavicle = addBone(names.arm[0], chest, {0.03F * side, 0.18F * spec.torsoLength, 0.01F}, outward);
    const BoneIndex upper = addBone(names.arm[1], clavicle, {(spec.shoulderWidth / 2 - 0.03F) * side, 0, -0.02F}, arm);
    const BoneIndex forearm = addBone(names.arm[2], upper, 0.52F * spec.armLength * arm, arm);
    const BoneIndex hand = addBone(names.arm[3], forearm, 0.48F * spec.armLength * arm, arm);
    if (!names.twist.empty()) {
        addBone(names.twist, forearm, 0.24F * spec.armLength * arm, arm);
    }
    float lateralOffset = 0.052F;
    for (const std::string_view finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
        const bool isThumb = finger == "Thumb";
        const Vector3f direction = isThumb ? (arm + forward).normalized() : arm;
        const Vector3f knuckle = isThumb ? 0.035F * direction : Vector3f(0.09F * arm + lateralOffset * forward);
        BoneIndex bone = addBone(names.finger, hand, knuckle, direction, finger, 1);
        for (const int joint : {2, 3}) {
            bone = addBone(names.finger, bone, (0.056F - 0.01F * joint) * direction, direction, finger, joint);
        }
        lateralOffset -= 0.021F;
    }
    const Vector3f down = -Vector3f::UnitY();
    const BoneIndex thigh = addBone(names.leg[0], 1, {0.26F * spec.shoulderWidth * side, -0.05F, 0}, down);
    const BoneIndex shin = addBone(names.leg[1], thigh, {0, -spec.legLength / 2, 0.01F}, down);
    const BoneIndex foot = addBone(names.leg[2], shin, {0, -spec.legLength / 2, -0.02F}, forward);
    addBone(names.leg[3], foot, {0, -0.07F, 0.13F}, forward);
}

Model buildSampleCharacter(const SampleNames& names, const SampleSpec& spec) {
    Model model{.format = FileFormat::Sample};
    Skeleton& skeleton = model.skeleton;
    BoneIndex bone = skeleton.add({"Root"}, {});
    const float segmentLength = spec.torsoLength / static_cast<float>(names.torso.size() - 2);
    for (const std::string_view name : names.torso) {
        const float offsetY = name == names.torso.back() ? 0.09F : segmentLength;
        bone = addSampleBone(skeleton, std::string(name), bone, {0, bone == 0 ? spec.legLength + 0.14F : offsetY, 0});
    }
    for (const float side : {1.0F, -1.0F}) {
        addSampleLimbs(skeleton, names, spec, bone - 2, side);
    }
    // Build the mesh twice: the first pass measures the height of the soles above the ground.
    Model probe = model;
    addMannequin(probe);
    skeleton.bindPose[1].translation.y() -=
        computePosedBounds(probe, toModelSpace(skeleton, skeleton.bindPose)).min().y();
    skeleton.nodePose = skeleton.bindPose;
    addMannequin(model);
    return model;
}

/// Builds three cycles of `walk`, with root motion that keeps the lower foot stationary.
Clip buildRootMotionWalkClip(const Model& model, const Clip& walk) {
    const auto rig = *retarget::prepareRig(std::make_shared<const Model>(model), humanoid::matchHumanoid(model).map);
    const int cycleFrames = animation::countFrames(walk) - 1;
    Clip stroll{"stroll", 3 * walk.duration, walk.framesPerSecond, walk.bones};
    const auto repeatTrack = [&](auto& track) {
        for (int frame = cycleFrames + 1; frame <= 3 * cycleFrames && !track.times.empty(); ++frame) {
            track.times.push_back(animation::getFrameTime(stroll, frame));
            track.values.push_back(track.values[frame - cycleFrames]);
        }
    };
    for (BoneTracks& tracks : stroll.bones) {
        repeatTrack(tracks.rotation);
        repeatTrack(tracks.translation);
    }
    retarget::BodyTracer tracer(*rig, 3 * cycleFrames + 1);
    BoneTracks root{.bone = 0};
    for (int frame = 0; frame <= 3 * cycleFrames; ++frame) {
        const float time = root.translation.times.emplace_back(animation::getFrameTime(stroll, frame));
        tracer.addFrame(toModelSpace(model.skeleton, animation::samplePose(model.skeleton, stroll, time)));
    }
    Vector3f position = Vector3f::Zero();
    for (const retarget::BodySample& body : std::move(tracer).finish()) {
        root.translation.values.push_back(position);
        position -= body.soles[body.soles[0].lowest.y() < body.soles[1].lowest.y() ? 0 : 1].displacement;
    }
    stroll.bones.push_back(std::move(root));
    return stroll;
}

/// `applyPose` receives the normalized clip time and the first pose of `idle`, which it modifies.
Clip bakeSampleClip(const Skeleton& skeleton, const Clip& idle, std::string name, float duration,
                    const std::function<void(float, Pose&)>& applyPose) {
    Clip clip{std::move(name), duration};
    clip.bones.resize(skeleton.bones.size());
    for (int frame = 0; frame < animation::countFrames(clip); ++frame) {
        const float time = animation::getFrameTime(clip, frame);
        Pose pose = animation::samplePose(skeleton, idle, 0);
        applyPose(time / duration, pose);
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            clip.bones[bone].bone = bone;
            animation::appendKey(clip.bones[bone].rotation, time, pose[bone].rotation.normalized());
        }
        animation::appendKey(clip.bones[1].translation, time, pose[1].translation);
    }
    return clip;
}

/// Returns a cosine ramp from 0 at `start` to 1 at `end`.
float evaluateRamp(float fraction, float start, float end) {
    return (1 - std::cos(std::numbers::pi_v<float> * std::clamp((fraction - start) / (end - start), 0.0F, 1.0F))) / 2;
}

void rotateNamedBone(const Skeleton& skeleton, Pose& pose, const std::string& name, float degrees,
                     const Vector3f& axis) {
    Quaternionf& rotation = pose[*skeleton.find(name)].rotation;
    rotation = makeAxisRotation(degrees, axis) * rotation;
}

void poseSampleCrouch(const Skeleton& skeleton, float fraction, Pose& pose) {
    const float depth = evaluateRamp(fraction, 0.05F, 0.4F) - evaluateRamp(fraction, 0.6F, 0.95F);
    const BoneIndex foot = *skeleton.find("LeftFoot");
    const Vector3f ankle = humanoid::computeJointPositions(skeleton, pose)[foot];
    for (const std::string side : {"Left", "Right"}) {
        for (const auto& [part, degrees] : {std::pair{"UpLeg", -80}, {"Leg", 115}, {"Foot", -35}, {"Arm", -85}}) {
            rotateNamedBone(skeleton, pose, side + part, depth * degrees, Vector3f::UnitX());
        }
    }
    for (const auto& [name, degrees] : {std::pair{"Spine", 18.0F}, {"Spine1", 12.0F}, {"Head", -20.0F}}) {
        rotateNamedBone(skeleton, pose, name, depth * degrees, Vector3f::UnitX());
    }
    pose[1].translation += ankle - humanoid::computeJointPositions(skeleton, pose)[foot];
}

void poseSampleThrow(const Skeleton& skeleton, float fraction, Pose& pose) {
    const float raised = evaluateRamp(fraction, 0, 0.4F);
    const float thrown = evaluateRamp(fraction, 0.45F, 0.6F);
    const float lowered = evaluateRamp(fraction, 0.65F, 1);
    const float windUp = raised - thrown;
    rotateNamedBone(skeleton, pose, "RightArm", -165 * raised + 100 * thrown + 65 * lowered, Vector3f::UnitX());
    rotateNamedBone(skeleton, pose, "RightForeArm", 70 * windUp, Vector3f::UnitY());
    rotateNamedBone(skeleton, pose, "LeftArm", -60 * windUp, Vector3f::UnitX());
    for (const char* name : {"Spine", "Spine1", "Spine2"}) {
        rotateNamedBone(skeleton, pose, name, -12 * windUp + 8 * (thrown - lowered), Vector3f::UnitY());
        rotateNamedBone(skeleton, pose, name, -3 * windUp + 6 * (thrown - lowered), Vector3f::UnitX());
    }
}

}  // namespace

Model buildSampleSource() {
    const SampleNames names{{"Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"},
                            {"{0}Shoulder", "{0}Arm", "{0}ForeArm", "{0}Hand"},
                            {"{0}UpLeg", "{0}Leg", "{0}Foot", "{0}ToeBase"},
                            "{0}Hand{2}{3}",
                            ""};
    Model model = buildSampleCharacter(names, {0.52F, 0.36F, 0.56F, 0.88F, 0, false});
    const Skeleton& skeleton = model.skeleton;
    const Anatomy body = computeAnatomy(model).value();
    const Clip idle = buildIdleClip(model, body);
    const Clip walk = buildWalkClip(model, body);
    model.clips = {buildRootMotionWalkClip(model, walk), walk, idle,
                   bakeSampleClip(skeleton, idle, "crouch", 2.4F, std::bind_front(poseSampleCrouch, skeleton)),
                   bakeSampleClip(skeleton, idle, "throw", 1.6F, std::bind_front(poseSampleThrow, skeleton))};
    return model;
}

Model buildSampleTarget() {
    const SampleNames names{{"hips", "spine", "chest", "neck", "head"},
                            {"shoulder.{1}", "upper_arm.{1}", "forearm.{1}", "hand.{1}"},
                            {"thigh.{1}", "shin.{1}", "foot.{1}", "toe.{1}"},
                            "{2}.0{3}.{1}",
                            "forearm_twist.{1}"};
    return buildSampleCharacter(names, {0.5F, 0.42F, 0.5F, 0.52F, 45, true});
}

Result<FilePlan> planRetargetSample(const fs::path& directory) {
    WriteReport report;
    RT_TRY(FilePlan plan, gltf::writeGltf(buildSampleSource(), directory / "tall.glb", report));
    RT_TRY(const FilePlan target, gltf::writeGltf(buildSampleTarget(), directory / "stocky.glb", report));
    plan.insert(plan.end(), target.begin(), target.end());
    return plan;
}

}  // namespace rigtailor::builtin
