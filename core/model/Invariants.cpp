#include "core/model/Invariants.h"

#include "core/base/Limits.h"
#include "core/base/Parallel.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace rigtailor::inline model {
namespace {

/// An error description that follows a part's name in a sentence; empty if the part is valid.
using Violation = std::string_view;

constexpr float unitTolerance = 0.01F;
constexpr Violation notFiniteViolation = "has a number that is not finite";

/// `Value` is a float, or a vector or quaternion of floats.
template <class Value>
bool areFiniteValues(const std::vector<Value>& values) {
    const auto count = static_cast<Eigen::Index>(std::span(values).size_bytes() / sizeof(float));
    // The product of 0 and a number that is not finite is NaN. Unlike a test of each number, the sum is vectorized.
    return (Eigen::Map<const Eigen::ArrayXf>(reinterpret_cast<const float*>(values.data()), count) * 0.0F).sum() == 0;
}

bool isUnitRotation(const Quaternionf& rotation) {
    return std::abs(rotation.norm() - 1) <= unitTolerance;
}

bool isValidTransform(const Transform& transform) {
    return transform.translation.allFinite() && transform.scale.allFinite() && isUnitRotation(transform.rotation);
}

template <class Item>
bool isIndexInto(int index, const std::vector<Item>& items) {
    return index >= 0 && index < std::ssize(items);
}

bool areAllBelow(const std::vector<std::uint32_t>& indices, size_t count) {
    return std::ranges::all_of(indices, [&](std::uint32_t index) { return index < count; });
}

Status toStatus(Violation violation, std::string_view kind, std::string_view name, const SourceLocation& location) {
    if (violation.empty()) {
        return {};
    }
    const std::string label = name.empty() ? std::string(kind) : std::format("{} '{}'", kind, name);
    return makeError("model.invalid", location, "The {} {}. The file is probably malformed: export it again.", label,
                     violation);
}

Violation validateBone(const Skeleton& skeleton, BoneIndex index) {
    const Bone& bone = skeleton.bones[index];
    if (bone.name.empty()) {
        return "has no name";
    }
    if (bone.parent < noBone || bone.parent >= index) {
        return "has a parent that does not come before it";
    }
    const bool isValid = isValidTransform(skeleton.bindPose[index]) && isValidTransform(skeleton.nodePose[index]);
    return isValid ? "" : "has a transform that is not finite, or a rotation that is not of unit length";
}

Status checkSkeletonInvariants(const Skeleton& skeleton, const SourceLocation& location) {
    const size_t count = skeleton.bones.size();
    RT_CHECK(checkLimit(limits::bones, count, location));
    if (skeleton.bindPose.size() != count || skeleton.nodePose.size() != count) {
        return toStatus("has poses that do not match its bones", "skeleton", "", location);
    }
    std::vector<std::uint64_t> depths(count);
    for (BoneIndex index = 0; index < skeleton.size(); ++index) {
        const Bone& bone = skeleton.bones[index];
        RT_CHECK(toStatus(validateBone(skeleton, index), "bone", bone.name, location));
        depths[index] = bone.parent == noBone ? 1 : depths[bone.parent] + 1;
        RT_CHECK(checkLimit(limits::hierarchyDepth, depths[index], location));
    }
    for (const Pose* pose : {&skeleton.bindPose, &skeleton.nodePose}) {
        const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, *pose);
        for (BoneIndex index = 0; index < skeleton.size(); ++index) {
            const Violation violation = modelFromBone[index].affine().allFinite() ? "" : "is too large or too far away";
            RT_CHECK(toStatus(violation, "bone", skeleton.bones[index].name, location));
        }
    }
    return {};
}

Violation validateSurface(const Mesh& mesh, const Model& model) {
    const size_t count = mesh.positions.size();
    if (mesh.normals.size() != count || (!mesh.uvs.empty() && mesh.uvs.size() != count)) {
        return "has normals or texture coordinates that do not match its vertices";
    }
    if (!areFiniteValues(mesh.positions) || !areFiniteValues(mesh.normals) || !areFiniteValues(mesh.uvs)) {
        return notFiniteViolation;
    }
    if ((!mesh.tangents.empty() && mesh.tangents.size() != count) || !areFiniteValues(mesh.tangents)) {
        return "has tangents that do not match its vertices, or are not finite";
    }
    if (!areAllBelow(mesh.indices, count)) {
        return "has a triangle with a vertex that does not exist";
    }
    constexpr Violation partsViolation = "has parts that do not cover its triangles in order";
    size_t covered = 0;
    for (const MeshPart& part : mesh.parts) {
        if (part.firstIndex != covered || part.indexCount % 3 != 0) {
            return partsViolation;
        }
        if (part.material != -1 && !isIndexInto(part.material, model.materials)) {
            return "uses a material that does not exist";
        }
        covered += part.indexCount;
    }
    return covered == mesh.indices.size() ? "" : partsViolation;
}

Violation validateSkin(const Mesh& mesh, const Model& model) {
    const Skin& skin = mesh.skin;
    for (const SkinJoint& joint : skin.joints) {
        if (!isIndexInto(joint.bone, model.skeleton.bones)) {
            return "is bound to a bone that does not exist";
        }
        if (!joint.boneFromMesh.affine().allFinite()) {
            return "has an inverse bind matrix that is not finite";
        }
    }
    const auto stride = static_cast<size_t>(std::max(skin.influencesPerVertex, 0));
    const bool isMissingWeights = !skin.joints.empty() && !mesh.positions.empty() && stride == 0;
    if (skin.influencesPerVertex < 0 || isMissingWeights || skin.weights.size() != stride * mesh.positions.size() ||
        skin.jointIndices.size() != skin.weights.size() ||
        !areAllBelow(skin.unweightedVertices, mesh.positions.size())) {
        return "has skin weights that do not match its vertices";
    }
    if (skin.isRigid && skin.joints.size() > 1) {
        return "is rigidly attached to more than one bone";
    }
    for (size_t first = 0; first < skin.weights.size(); first += stride) {
        float sum = 0;
        for (size_t influence = first; influence < first + stride; ++influence) {
            if (skin.jointIndices[influence] >= skin.joints.size()) {
                return "has a weight on a joint that does not exist";
            }
            if (skin.weights[influence] < 0) {
                return "has a negative weight";
            }
            sum += skin.weights[influence];
        }
        if (!(std::abs(sum - 1) <= unitTolerance)) {
            return "has a vertex whose weights do not add up to 1";
        }
    }
    return "";
}

Violation validateVertexData(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    for (const auto& [name, positionDeltas, normalDeltas, defaultWeight, tangentDeltas] : mesh.morphs) {
        if (positionDeltas.size() != count || (!normalDeltas.empty() && normalDeltas.size() != count) ||
            (!tangentDeltas.empty() && tangentDeltas.size() != count)) {
            return "has a morph that does not match its vertices";
        }
        if (!areFiniteValues(positionDeltas) || !areFiniteValues(normalDeltas) || !areFiniteValues(tangentDeltas) ||
            !std::isfinite(defaultWeight)) {
            return notFiniteViolation;
        }
    }
    for (const auto& [name, components, values] : mesh.attributes) {
        if (components < 1 || components > 4 || values.size() != count * components) {
            return "has an attribute that does not match its vertices";
        }
        if (!areFiniteValues(values)) {
            return notFiniteViolation;
        }
    }
    return "";
}

template <class Value>
Violation validateTrack(const Track<Value>& track) {
    const size_t valuesPerKey = track.interpolation == Interpolation::CubicSpline ? 3 : 1;
    if (track.values.size() != track.times.size() * valuesPerKey) {
        return "has a track whose values do not match its keys";
    }
    if (!areFiniteValues(track.times) || !areFiniteValues(track.values)) {
        return notFiniteViolation;
    }
    if ((!track.times.empty() && track.times.front() < 0) ||
        std::ranges::adjacent_find(track.times, std::greater_equal{}) != track.times.end()) {
        return "has key times that do not ascend from 0";
    }
    if constexpr (std::is_same_v<Value, Quaternionf>) {
        for (size_t index = valuesPerKey / 2; index < track.values.size(); index += valuesPerKey) {
            if (!isUnitRotation(track.values[index])) {
                return "has a rotation that is not of unit length";
            }
        }
    }
    return "";
}

Violation validateClip(const Clip& clip, const Model& model) {
    if (!std::isfinite(clip.duration) || clip.duration < 0 || !std::isfinite(clip.framesPerSecond) ||
        clip.framesPerSecond <= 0) {
        return "has an impossible duration or frame rate";
    }
    std::vector<bool> isAnimated(model.skeleton.bones.size());
    for (const BoneTracks& tracks : clip.bones) {
        if (!isIndexInto(tracks.bone, model.skeleton.bones) || isAnimated[tracks.bone]) {
            return "animates a bone twice, or one that does not exist";
        }
        isAnimated[tracks.bone] = true;
        for (const Violation violation :
             {validateTrack(tracks.translation), validateTrack(tracks.rotation), validateTrack(tracks.scale)}) {
            if (!violation.empty()) {
                return violation;
            }
        }
    }
    for (const MorphTrack& track : clip.morphs) {
        if (!isIndexInto(track.mesh, model.meshes) || !isIndexInto(track.morph, model.meshes[track.mesh].morphs)) {
            return "animates a morph that does not exist";
        }
        if (const Violation violation = validateTrack(track.weight); !violation.empty()) {
            return violation;
        }
    }
    return "";
}

Violation validateMaterial(const Material& material, const Model& model) {
    if (!material.baseColor.allFinite() || !material.emissiveColor.allFinite() ||
        !Vector4f(material.alphaCutoff, material.normalScale, material.metallic, material.roughness).allFinite()) {
        return notFiniteViolation;
    }
    const bool isValid = std::ranges::all_of(listTextureIndices(material), [&](const int* texture) {
        return *texture == -1 || isIndexInto(*texture, model.textures);
    });
    return isValid ? "" : "uses a texture that does not exist";
}

Status checkSpringRig(const Model& model, const SourceLocation& location) {
    const auto& [springBones, colliders, groups] = model.springRig;
    const auto isBone = [&](BoneIndex bone) { return isIndexInto(bone, model.skeleton.bones); };
    const auto isValidJoint = [&](const SpringJoint& joint) {
        return isBone(joint.bone) && joint.gravityDirection.allFinite() &&
               joint.tipInBone.value_or(Vector3f::Zero()).allFinite() &&
               Vector4f(joint.radius, joint.stiffness, joint.drag, joint.gravityPower).allFinite();
    };
    constexpr Violation violation = "has an index that is out of range or a number that is not finite";
    for (const SpringBone& spring : springBones) {
        const bool isValid =
            !spring.joints.empty() && std::ranges::all_of(spring.joints, isValidJoint) &&
            (spring.center == noBone || isBone(spring.center)) &&
            std::ranges::all_of(spring.colliderGroups, [&](int group) { return isIndexInto(group, groups); });
        RT_CHECK(toStatus(isValid ? "" : violation, "spring bone", spring.name, location));
    }
    for (const auto& [index, collider] : std::views::enumerate(colliders)) {
        const bool isValid = isBone(collider.bone) && collider.centerInBone.allFinite() &&
                             std::isfinite(collider.radius) &&
                             collider.tailInBone.value_or(Vector3f::Zero()).allFinite();
        RT_CHECK(toStatus(isValid ? "" : violation, "collider", std::to_string(index), location));
    }
    for (const SpringColliderGroup& group : groups) {
        const bool isValid =
            std::ranges::all_of(group.colliders, [&](int collider) { return isIndexInto(collider, colliders); });
        RT_CHECK(toStatus(isValid ? "" : violation, "collider group", group.name, location));
    }
    return {};
}

Status checkNamedParts(const Model& model, const SourceLocation& location) {
    const auto isBone = [&](BoneIndex bone) { return isIndexInto(bone, model.skeleton.bones); };
    const auto isMesh = [&](int mesh) { return isIndexInto(mesh, model.meshes); };
    constexpr Violation noSuchBone = "uses a bone that does not exist";
    for (const Material& material : model.materials) {
        RT_CHECK(toStatus(validateMaterial(material, model), "material", material.name, location));
    }
    for (const BodyGroup& group : model.bodyGroups) {
        for (const Submodel& choice : group.submodels) {
            const bool isValid = std::ranges::all_of(choice.meshes, isMesh);
            RT_CHECK(toStatus(isValid ? "" : "uses a mesh that does not exist", "body group", group.name, location));
        }
    }
    for (const Attachment& attachment : model.attachments) {
        const Violation violation = isValidTransform(attachment.boneFromAttachment) ? "" : notFiniteViolation;
        RT_CHECK(toStatus(isBone(attachment.bone) ? violation : noSuchBone, "attachment", attachment.name, location));
    }
    for (const IkChain& chain : model.ikChains) {
        const Violation violation = std::ranges::all_of(chain.joints, isBone) ? "" : noSuchBone;
        RT_CHECK(toStatus(violation, "IK chain", chain.name, location));
    }
    for (const auto& [role, bone] : model.declaredRoles) {
        RT_CHECK(toStatus(isBone(bone) ? "" : noSuchBone, "humanoid role", role, location));
    }
    for (const SceneObject& object : model.sceneObjects) {
        const Violation violation = isValidTransform(object.boneFromObject) ? "" : notFiniteViolation;
        RT_CHECK(toStatus(object.bone == noBone || isBone(object.bone) ? violation : noSuchBone, "node", object.name,
                          location));
    }
    for (const Expression& expression : model.expressions) {
        const bool isValid = std::ranges::all_of(expression.bindings, [&](const MorphBinding& binding) {
            return isMesh(binding.mesh) && isIndexInto(binding.morph, model.meshes[binding.mesh].morphs) &&
                   std::isfinite(binding.weight);
        });
        RT_CHECK(toStatus(isValid ? "" : "uses a morph that does not exist", "expression", expression.name, location));
    }
    return checkSpringRig(model, location);
}

}  // namespace

Status checkInvariants(const Model& model, const SourceLocation& location) {
    RT_CHECK(checkSkeletonInvariants(model.skeleton, location));
    std::uint64_t vertexCount = 0;
    for (const Mesh& mesh : model.meshes) {
        vertexCount += mesh.positions.size();
        RT_CHECK(checkLimit(limits::vertices, vertexCount, location));
    }
    RT_CHECK(runInParallel(3 * model.meshes.size(), [&](size_t task) {
        const Mesh& mesh = model.meshes[task / 3];
        const Violation violation = task % 3 == 0   ? validateSurface(mesh, model)
                                    : task % 3 == 1 ? validateSkin(mesh, model)
                                                    : validateVertexData(mesh);
        return toStatus(violation, "mesh", mesh.name, location);
    }));
    for (const Clip& clip : model.clips) {
        RT_CHECK(toStatus(validateClip(clip, model), "clip", clip.name, location));
        const double frames = std::floor(static_cast<double>(clip.duration) * clip.framesPerSecond) + 1;
        const double samples = std::min(frames * std::max(model.skeleton.size(), 1), 1e18);
        RT_CHECK(checkLimit(limits::clipSamples, static_cast<std::uint64_t>(samples), location));
    }
    return checkNamedParts(model, location);
}

}  // namespace rigtailor::inline model
