#include "core/formats/bvh/BvhWriter.h"

#include "core/animation/Sampling.h"
#include "core/base/Limits.h"
#include "core/base/Text.h"
#include "core/formats/common/ExportNames.h"
#include "core/math/EulerAngles.h"
#include "core/math/RotationMath.h"
#include "core/model/Invariants.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace rigtailor::bvh {
namespace {

constexpr float outputFramesPerSecond = 30;
constexpr double outputUnitsPerMeter = 100;
/// The order of application for the channels "Zrotation Xrotation Yrotation".
constexpr AxisOrder outputAxisOrder{1, 0, 2};

struct OutputJoint {
    BoneIndex bone = noBone;  ///< `noBone` for the root that is added above several roots.
    int parent = -1;          ///< An index into the output joints.
    int depth = 0;
    std::string name;
    RestBasis restBasis;
    Vector3d offset = Vector3d::Zero();  ///< Meters.
    bool hasPositionChannels = false;
};

/// Returns the joints in depth-first order. Other bones are omitted, unless `skeleton` has no joint.
std::vector<OutputJoint> listOutputJoints(const Skeleton& skeleton) {
    const bool hasJoints = std::ranges::any_of(skeleton.bones, &Bone::isJoint);
    // Both lists are indexed by bone + 1, so that `noBone` has an entry.
    std::vector<BoneIndex> nearestJoints(skeleton.bones.size() + 1, noBone);
    std::vector<std::vector<BoneIndex>> children(nearestJoints.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex ancestor = nearestJoints[skeleton.bones[bone].parent + 1];
        const bool isWritten = skeleton.bones[bone].isJoint || !hasJoints;
        nearestJoints[bone + 1] = isWritten ? bone : ancestor;
        if (isWritten) {
            children[ancestor + 1].push_back(bone);
        }
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    const auto getPosition = [&](BoneIndex bone) {
        return bone == noBone ? Vector3d(0, 0, 0) : Vector3d(modelFromBone[bone].translation().cast<double>());
    };
    std::vector<OutputJoint> joints;
    std::vector<std::pair<BoneIndex, int>> stack;
    stack.emplace_back(children[0].size() == 1 ? children[0][0] : noBone, -1);
    while (!stack.empty()) {
        const auto [bone, parent] = stack.back();
        stack.pop_back();
        for (const BoneIndex child : children[bone + 1] | std::views::reverse) {
            stack.emplace_back(child, static_cast<int>(joints.size()));
        }
        joints.push_back({.bone = bone,
                          .parent = parent,
                          .depth = parent < 0 ? 0 : joints[parent].depth + 1,
                          .restBasis = bone == noBone ? RestBasis() : RestBasis(modelFromBone[bone]),
                          .offset = getPosition(bone) - getPosition(parent < 0 ? noBone : joints[parent].bone),
                          .hasPositionChannels = parent < 0});
    }
    return joints;
}

/// Returns a description of each joint whose name had to change.
std::vector<std::string> assignJointNames(const Skeleton& skeleton, std::span<OutputJoint> joints) {
    constexpr auto forbidden = std::to_array<std::string_view>({" ", "{", "}", "\xC2\xA0", "\xE3\x80\x80"});
    // An added root is named last, so that it never takes the name of a bone.
    const size_t firstBone = joints[0].bone == noBone ? 1 : 0;
    std::vector<std::string> names;
    for (const OutputJoint& joint : joints.subspan(firstBone)) {
        names.push_back(formats::sanitizeExportName(skeleton.bones[joint.bone].name, "Joint", forbidden));
    }
    names.emplace_back("Root");
    formats::deduplicateExportNames(names);
    joints[0].name = names.back();
    std::vector<std::string> changes;
    for (size_t index = firstBone; index < joints.size(); ++index) {
        OutputJoint& joint = joints[index];
        joint.name = names[index - firstBone];
        if (const std::string& original = skeleton.bones[joint.bone].name; joint.name != original) {
            changes.push_back(std::format("'{}' as '{}'", original, joint.name));
        }
    }
    return changes;
}

/// Converts frames of a clip to parent-relative transforms in a hierarchy without rest rotations or scale.
class JointSampler {
public:
    struct JointTransform {
        Quaterniond rotation = Quaterniond::Identity();
        Vector3d translation = Vector3d::Zero();
    };

    /// `clip` is null for the bind pose.
    JointSampler(const Skeleton& skeleton, const Clip* clip, std::span<const OutputJoint> joints)
        : m_skeleton(skeleton), m_clip(clip), m_joints(joints), m_pose(skeleton.bindPose),
          m_modelFromBone(m_pose.size()), m_modelFromJoint(joints.size()), m_parentFromJoint(joints.size()) {}

    std::span<const JointTransform> sampleFrame(int frame) {
        if (m_clip != nullptr) {
            const float seconds = animation::getFrameTime(frame, m_clip->duration, outputFramesPerSecond);
            animation::samplePose(m_skeleton, *m_clip, seconds, m_pose);
        }
        toModelSpace(m_skeleton, m_pose, m_modelFromBone);
        for (size_t index = 0; index < m_joints.size(); ++index) {
            const OutputJoint& joint = m_joints[index];
            JointTransform& global = m_modelFromJoint[index];
            if (joint.bone != noBone) {
                const Affine3f& matrix = m_modelFromBone[joint.bone];
                global.rotation = joint.restBasis.computeRotation(matrix).cast<double>().normalized();
                global.translation = matrix.translation().cast<double>();
            }
            const JointTransform parent = joint.parent < 0 ? JointTransform() : m_modelFromJoint[joint.parent];
            const Quaterniond inverse = parent.rotation.conjugate();
            m_parentFromJoint[index] = {inverse * global.rotation,
                                        inverse * Vector3d(global.translation - parent.translation)};
        }
        return m_parentFromJoint;
    }

private:
    const Skeleton& m_skeleton;
    const Clip* m_clip;
    std::span<const OutputJoint> m_joints;
    Pose m_pose;
    std::vector<Affine3f> m_modelFromBone;
    std::vector<JointTransform> m_modelFromJoint;
    std::vector<JointTransform> m_parentFromJoint;
};

/// Enables position channels for each joint that has translation keys or that leaves its offset in any frame.
void selectPositionChannels(const Skeleton& skeleton, const Clip& clip, int frameCount, std::span<OutputJoint> joints) {
    std::vector<bool> hasKeys(skeleton.bones.size());
    for (const BoneTracks& tracks : clip.bones) {
        hasKeys[tracks.bone] = !tracks.translation.times.empty();
    }
    double maxOffset = 0;
    for (OutputJoint& joint : joints) {
        joint.hasPositionChannels = joint.parent < 0 || hasKeys[joint.bone];
        maxOffset = std::max(maxOffset, joint.parent < 0 ? 0.0 : joint.offset.norm());
    }
    JointSampler sampler(skeleton, &clip, joints);
    for (int frame = 0; frame < frameCount; ++frame) {
        const auto transforms = sampler.sampleFrame(frame);
        for (size_t index = 0; index < joints.size(); ++index) {
            if ((transforms[index].translation - joints[index].offset).norm() > 5e-5 * maxOffset) {
                joints[index].hasPositionChannels = true;
            }
        }
    }
}

/// Appends each of `values` with up to five decimal places, followed by a space.
void appendChannelValues(std::string& text, const Vector3d& values) {
    for (const double value : values) {
        std::array<char, 320> buffer;  // Holds the largest double in fixed notation.
        const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(),
                                        std::abs(value) < 1e-5 ? 0 : value, std::chars_format::fixed, 5)
                              .ptr;
        std::string_view digits(buffer.data(), static_cast<size_t>(end - buffer.data()));
        digits = digits.substr(0, digits.find_last_not_of('0') + 1);
        text += digits.substr(0, digits.size() - (digits.ends_with('.') ? 1 : 0));
        text += ' ';
    }
}

std::string formatHierarchy(std::span<const OutputJoint> joints) {
    std::string text = "HIERARCHY\n";
    for (size_t index = 0; index < joints.size(); ++index) {
        const OutputJoint& joint = joints[index];
        const std::string indent(joint.depth, '\t');
        text += std::format("{0}{1} {2}\n{0}{{\n{0}\tOFFSET ", indent, index == 0 ? "ROOT" : "JOINT", joint.name);
        appendChannelValues(text, joint.offset * outputUnitsPerMeter);
        text.back() = '\n';
        text += std::format("{}\tCHANNELS {} Zrotation Xrotation Yrotation\n", indent,
                            joint.hasPositionChannels ? "6 Xposition Yposition Zposition" : "3");
        const int nextDepth = index + 1 < joints.size() ? joints[index + 1].depth : 0;
        if (nextDepth <= joint.depth) {
            text += std::format("{0}\tEnd Site\n{0}\t{{\n{0}\t\tOFFSET 0 0 0\n{0}\t}}\n", indent);
        }
        for (int depth = joint.depth; depth >= nextDepth; --depth) {
            text.append(depth, '\t').append("}\n");
        }
    }
    return text;
}

size_t countScaledBones(const Skeleton& skeleton, const Clip& clip) {
    return std::ranges::count_if(clip.bones, [&](const BoneTracks& tracks) {
        return std::ranges::any_of(tracks.scale.times, [&](float seconds) {
            return !animation::sampleTrack(tracks.scale, seconds).isApprox(skeleton.bindPose[tracks.bone].scale, 1e-3F);
        });
    });
}

/// Counts the bones that are neither in `joints` nor above one, so that the file has no trace of their transforms.
size_t countOmittedBones(const Skeleton& skeleton, std::span<const OutputJoint> joints) {
    std::vector<bool> isRepresented(skeleton.bones.size());
    for (const OutputJoint& joint : joints) {
        for (BoneIndex bone = joint.bone; bone != noBone && !isRepresented[bone]; bone = skeleton.bones[bone].parent) {
            isRepresented[bone] = true;
        }
    }
    return static_cast<size_t>(std::count(isRepresented.begin(), isRepresented.end(), false));
}

}  // namespace

Result<FilePlan> writeBvh(const Model& model, const fs::path& output, WriteReport& report) {
    const SourceLocation location{output};
    RT_CHECK(checkInvariants(model, location));
    const Skeleton& skeleton = model.skeleton;
    if (skeleton.bones.empty()) {
        return makeError(
            "bvh.no-skeleton", location,
            "The model has no bones, and BVH holds only a skeleton and a clip. Export it as .glb or .fbx.");
    }
    const Clip* clip = model.clips.empty() ? nullptr : model.clips.data();
    const int frameCount = clip == nullptr ? 1 : animation::countFrames(clip->duration, outputFramesPerSecond);
    RT_CHECK(checkLimit(limits::clipSamples, 1ULL * frameCount * skeleton.bones.size(), location));
    std::vector<OutputJoint> joints = listOutputJoints(skeleton);
    if (const std::vector<std::string> changes = assignJointNames(skeleton, joints); !changes.empty()) {
        report.diagnostics.push_back(makeInfo("bvh.renamed", location,
                                              "BVH joint names must be unique and without spaces, so the file has {}.",
                                              formatList(changes)));
    }
    if (joints[0].bone == noBone) {
        report.diagnostics.push_back(
            makeInfo("bvh.root-added", location,
                     "BVH has one root, so the joint '{}' was added above the skeleton's roots.", joints[0].name));
    }
    if (const size_t count = countOmittedBones(skeleton, joints); count > 0) {
        report.dropped["non-joint bone"] += count;
    }
    if (clip != nullptr) {
        selectPositionChannels(skeleton, *clip, frameCount, joints);
        if (const size_t count = countScaledBones(skeleton, *clip); count > 0) {
            report.dropped["scale track"] += count;
        }
    }

    std::string text =
        formatHierarchy(joints) + std::format("MOTION\nFrames: {}\nFrame Time: 0.03333333\n", frameCount);
    JointSampler sampler(skeleton, clip, joints);
    std::vector<Vector3d> angles(joints.size(), Vector3d::Zero());
    for (int frame = 0; frame < frameCount; ++frame) {
        const auto transforms = sampler.sampleFrame(frame);
        for (size_t index = 0; index < joints.size(); ++index) {
            if (joints[index].hasPositionChannels) {
                appendChannelValues(text, transforms[index].translation * outputUnitsPerMeter);
            }
            angles[index] = quaternionToEuler(transforms[index].rotation, outputAxisOrder, angles[index]);
            appendChannelValues(text, Vector3d(angles[index].z(), angles[index].x(), angles[index].y()));
        }
        text.back() = '\n';
        RT_CHECK(checkLimit(limits::fileBytes, text.size(), location));
    }
    FilePlan plan;
    plan.push_back({output, std::move(text)});
    return plan;
}

}  // namespace rigtailor::bvh
