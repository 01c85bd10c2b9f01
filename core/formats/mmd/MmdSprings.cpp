#include "core/formats/mmd/MmdConversion.h"

namespace rigtailor::mmd {
namespace {

/// The rigid body that moves a bone, and the joint that links it to an ancestor's body.
struct SimulatedBone {
    const MmdRigidBody* body = nullptr;
    const MmdJoint* joint = nullptr;
};

float getBodyRadius(const MmdRigidBody& body) {
    return body.shape == MmdShape::Box ? body.size.minCoeff() : body.size.x();
}

/// A box becomes its inscribed capsule.
SpringCollider convertToCollider(const MmdRigidBody& body, const MmdFile& file) {
    SpringCollider collider{body.bone, body.position - file.bones[body.bone].position, {}, getBodyRadius(body)};
    if (body.shape != MmdShape::Sphere) {
        Eigen::Index axis = 1;
        const float halfLength =
            body.shape == MmdShape::Box ? body.size.maxCoeff(&axis) - collider.radius : body.size.y() / 2;
        const Vector3f offset = body.rotation * Vector3f(halfLength * Vector3f::Unit(axis));
        collider.tailInBone = collider.centerInBone + offset;
        collider.centerInBone -= offset;
    }
    return collider;
}

/// A rigid body simulation has no exact equivalent in spring parameters. These formulas map the usual ranges of damping
/// (0.5 to 1) and angular stiffness (0 to 200) to the usual ranges of VRM.
SpringJoint convertToSpringJoint(const SimulatedBone& source) {
    SpringJoint joint{.bone = source.body->bone,
                      .radius = getBodyRadius(*source.body),
                      .stiffness = 0.5F,
                      .drag = 0.6F * std::clamp(source.body->damping, 0.0F, 1.0F),
                      .gravityPower = 0.1F};
    if (source.joint != nullptr && source.joint->angularStiffness.allFinite()) {
        joint.stiffness += std::clamp(source.joint->angularStiffness.maxCoeff() / 100, 0.0F, 3.5F);
        const AlignedBox3f& range = source.joint->angleLimits;
        const float angle = range.min().cwiseAbs().cwiseMax(range.max().cwiseAbs()).maxCoeff();
        if (!range.isEmpty() && angle < std::numbers::pi_v<float>) {
            joint.maxAngle = angle;
        }
    }
    return joint;
}

bool isUsableBody(const MmdRigidBody& body) {
    return body.bone != noBone && body.size.allFinite() && body.position.allFinite() &&
           body.rotation.coeffs().allFinite() && std::isfinite(body.damping);
}

void assignJoints(std::span<SimulatedBone> bones, Model& model, const MmdFile& file) {
    const auto getBone = [&](int body) {
        return body >= 0 && body < std::ssize(file.bodies) ? file.bodies[body].bone : noBone;
    };
    for (const MmdJoint& joint : file.joints) {
        const BoneIndex upper = std::min(getBone(joint.bodies[0]), getBone(joint.bodies[1]));
        const BoneIndex lower = std::max(getBone(joint.bodies[0]), getBone(joint.bodies[1]));
        // Other joints, such as those between the chains of a skirt, have no equivalent.
        if (upper != noBone && bones[lower].body != nullptr && bones[lower].joint == nullptr &&
            model.skeleton.isAncestor(upper, lower)) {
            bones[lower].joint = &joint;
        } else {
            ++model.unreadFeatures["rigid body joint"];
        }
    }
}

}  // namespace

void addMmdSprings(Model& model, const MmdFile& file) {
    SpringRig& rig = model.springRig;
    std::vector<SimulatedBone> bones(file.bones.size());
    std::map<int, SpringColliderGroup> groups;
    for (const MmdRigidBody& body : file.bodies) {
        if (!isUsableBody(body) || (body.isDynamic && bones[body.bone].body != nullptr)) {
            ++model.unreadFeatures["rigid body"];
        } else if (body.isDynamic) {
            bones[body.bone].body = &body;
        } else {
            groups[body.collisionGroup].name = std::format("group {}", body.collisionGroup + 1);
            groups[body.collisionGroup].colliders.push_back(static_cast<int>(rig.colliders.size()));
            rig.colliders.push_back(convertToCollider(body, file));
        }
    }
    rig.colliderGroups.assign_range(groups | std::views::values);
    assignJoints(bones, model, file);
    std::map<BoneIndex, size_t> springOfLastBone;
    for (const SimulatedBone& source : bones) {
        if (source.body == nullptr) {
            continue;
        }
        const BoneIndex bone = source.body->bone;
        // The first simulated child continues its parent's chain, and each other child starts a new one.
        const auto parent = springOfLastBone.extract(file.bones[bone].parent);
        const size_t index = springOfLastBone[bone] = parent ? parent.mapped() : rig.springBones.size();
        SpringBone& spring =
            parent ? rig.springBones[index] : rig.springBones.emplace_back(model.skeleton.bones[bone].name);
        spring.joints.push_back(convertToSpringJoint(source));
        for (int group = 0; const int bit : groups | std::views::keys) {
            if ((source.body->collisionMask >> bit & 1) != 0 && !std::ranges::contains(spring.colliderGroups, group)) {
                spring.colliderGroups.push_back(group);
            }
            ++group;
        }
    }
    for (const auto& [bone, spring] : springOfLastBone) {
        // A body is normally centered on its bone's segment.
        const Vector3f tip = 2 * (bones[bone].body->position - file.bones[bone].position);
        if (tip.norm() > 1e-4F) {
            rig.springBones[spring].joints.back().tipInBone = tip;
        }
    }
}

}  // namespace rigtailor::mmd
