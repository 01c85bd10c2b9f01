#include "core/pose/Sockets.h"

#include "core/model/Skinning.h"

namespace rigtailor::pose {
namespace {

using namespace humanoid;

constexpr float referenceHeadRadius = 0.13F;
constexpr float referenceFootLength = 0.28F;
constexpr float referenceEyeSpacing = 0.064F;
constexpr float customSocketSize = 0.13F;
constexpr size_t minPointCount = 8;

/// Returns the vertices whose dominant bone is selected, in body space relative to the joint of `bone`.
std::vector<Vector3f> collectSkinPoints(const PoseRig& rig, const BodyGroupSelection& selection, BoneIndex bone,
                                        bool includesDescendants) {
    const Quaternionf bodyFromModel = rig.frame.modelFromBody().conjugate();
    const std::vector<bool> isVisible = computeMeshVisibility(*rig.model, selection);
    std::vector<Vector3f> points;
    for (size_t index = 0; index < isVisible.size(); ++index) {
        const Mesh& mesh = rig.model->meshes[index];
        std::vector<bool> isSelected;
        isSelected.reserve(mesh.skin.joints.size());
        for (const SkinJoint& joint : mesh.skin.joints) {
            isSelected.push_back(joint.bone == bone || (includesDescendants && rig.isDriverOf(bone, joint.bone)));
        }
        if (!isVisible[index] || !std::ranges::contains(isSelected, true)) {
            continue;
        }
        const std::vector<Vector3f> positions = computePosedPositions(mesh, rig.modelFromRest);
        for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
            if (isSelected[mesh.skin.jointIndices[vertex * mesh.skin.influencesPerVertex]]) {
                points.push_back(bodyFromModel * (positions[vertex] - rig.getRestPosition(bone)));
            }
        }
    }
    return points;
}

template <class Predicate>
Eigen::AlignedBox3f computePointBounds(const std::vector<Vector3f>& points, Predicate isIncluded) {
    Eigen::AlignedBox3f box;
    for (const Vector3f& point : points) {
        if (isIncluded(point)) {
            box.extend(point);
        }
    }
    return box;
}

bool isMeasurable(const std::vector<Vector3f>& points, const Eigen::AlignedBox3f& box) {
    return points.size() >= minPointCount && box.sizes().minCoeff() > 0;
}

/// `position` is in body space, relative to the joint of `bone`.
Socket createSocket(const PoseRig& rig, std::string name, BoneIndex bone, const Vector3f& position, float size,
                    float referenceSize, SocketOrigin origin) {
    const Quaternionf boneFromBody = extractRotation(rig.modelFromRest[bone]).conjugate() * rig.frame.modelFromBody();
    return {std::move(name), bone, boneFromBody * position, boneFromBody, size, referenceSize, 0, origin};
}

void moveToNode(Socket& socket, const PoseRig& rig, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        if (const std::optional<BoneAnchor> node = rig.findNode(name)) {
            const Vector3f position = rig.frame.modelFromBody().conjugate() *
                                      (rig.modelFromRest[node->bone].linear() * node->boneFromAnchor.translation());
            socket = createSocket(rig, socket.name, node->bone, position, socket.size, socket.referenceSize,
                                  SocketOrigin::Node);
            return;
        }
    }
}

void addHeadSockets(const PoseRig& rig, const BodyGroupSelection& selection, std::vector<Socket>& sockets) {
    const BoneIndex head = rig.map[Role::Head];
    // Hair and hat bones would inflate the bounds, so they are included only if the head has too few vertices.
    std::vector<Vector3f> points = collectSkinPoints(rig, selection, head, false);
    if (points.size() < minPointCount) {
        points = collectSkinPoints(rig, selection, head, true);
    }
    const float topHeight = computePointBounds(points, [](const Vector3f&) { return true; }).max().y();
    const auto skull = computePointBounds(points, [&](const Vector3f& point) { return point.y() > 0.35F * topHeight; });
    const bool isMeasured = isMeasurable(points, skull);
    const SocketOrigin origin = isMeasured ? SocketOrigin::Mesh : SocketOrigin::Bones;
    const float radius = isMeasured ? (skull.sizes().x() + skull.sizes().z()) / 4 : referenceHeadRadius * rig.size;
    const Vector3f top =
        isMeasured ? Vector3f(skull.center().x(), topHeight, skull.center().z()) : Vector3f(0, 1.6F * radius, 0);
    sockets.push_back(createSocket(rig, "headTop", head, top, radius, referenceHeadRadius, origin));
    moveToNode(sockets.back(), rig, {"hat_socket", "SOCKET_Head"});

    Vector3f eyes(top.x(), top.y() - std::min(1.2F * radius, 0.6F * top.y()), top.z() + 0.85F * radius);
    float spacing = 0.7F * radius;
    if (rig.map.hasRole(Role::LeftEye) && rig.map.hasRole(Role::RightEye)) {
        const Vector3f left = rig.getRestPosition(rig.map[Role::LeftEye]);
        const Vector3f right = rig.getRestPosition(rig.map[Role::RightEye]);
        eyes.y() = ((left + right) / 2 - rig.getRestPosition(head)).dot(rig.frame.up);
        // The pivots of large, flat eyes are far behind the surface, so their distance underestimates the spacing.
        spacing = std::max((left - right).norm(), 0.55F * radius);
    } else if (const std::optional<BoneAnchor> node = rig.findNode("eyes")) {
        eyes.y() = (rig.modelFromRest[node->bone] * node->boneFromAnchor.translation() - rig.getRestPosition(head))
                       .dot(rig.frame.up);
    }
    const auto isAtEyeHeight = [&](const Vector3f& point) { return std::abs(point.y() - eyes.y()) < 0.25F * radius; };
    const Eigen::AlignedBox3f face = computePointBounds(points, isAtEyeHeight);
    eyes.z() = face.isEmpty() ? eyes.z() : face.max().z();
    sockets.push_back(createSocket(rig, "eyes", head, eyes, radius, referenceHeadRadius, origin));
    sockets.back().spacing = isMeasured || rig.map.hasRole(Role::LeftEye) ? spacing : referenceEyeSpacing * rig.size;
}

Socket measureFootSocket(const PoseRig& rig, const BodyGroupSelection& selection, Role role) {
    const BoneIndex foot = rig.map[role];
    const std::vector<Vector3f> points = collectSkinPoints(rig, selection, foot, true);
    const Eigen::AlignedBox3f box = computePointBounds(points, [](const Vector3f&) { return true; });
    if (isMeasurable(points, box)) {
        return createSocket(rig, getRoleName(role), foot, {box.center().x(), box.min().y(), box.center().z()},
                            box.sizes().z(), referenceFootLength, SocketOrigin::Mesh);
    }
    const float length = referenceFootLength * rig.size;
    const float ankle = rig.getRestPosition(foot).dot(rig.frame.up);
    const Vector3f sole(0, ankle > 0 && ankle < length ? -ankle : -0.3F * length, 0.25F * length);
    return createSocket(rig, getRoleName(role), foot, sole, length, referenceFootLength, SocketOrigin::Bones);
}

Status applySocketOverride(Socket& socket, const PoseRig& rig, const SocketSettings& settings) {
    if (!settings.bone.empty()) {
        RT_TRY(const BoneIndex bone, rig.requireBone(settings.bone, "sockets.bone"));
        const Vector3f joint = rig.getRestPosition(bone);
        const Vector3f from = socket.bone == noBone ? joint : Vector3f(socket.getRestTransform(rig).translation());
        const Vector3f position = rig.frame.modelFromBody().conjugate() * (from - joint);
        const Socket moved = createSocket(rig, {}, bone, position, 0, 0, socket.origin);
        std::tie(socket.bone, socket.offset, socket.rotation) = std::tie(bone, moved.offset, moved.rotation);
    }
    if (socket.bone == noBone) {
        return makeError("pose.socket-without-bone", {},
                         "The socket '{}' cannot be measured on this model. Give it a 'bone'.", socket.name);
    }
    socket.offset = settings.offset.value_or(socket.offset);
    socket.rotation = settings.rotation ? eulerToQuaternion(*settings.rotation) : socket.rotation;
    socket.spacing = settings.spacing.value_or(socket.spacing * settings.size.value_or(socket.size) / socket.size);
    socket.size = settings.size.value_or(socket.size);
    if (settings.height) {
        const float heightOffset = *settings.height - socket.getRestTransform(rig).translation().dot(rig.frame.up);
        socket.offset += extractRotation(rig.modelFromRest[socket.bone]).conjugate() * (heightOffset * rig.frame.up);
    }
    if (settings.offset || settings.rotation || settings.size || settings.height || settings.spacing) {
        socket.origin = SocketOrigin::User;
    }
    socket.prop = settings.model;
    return {};
}

}  // namespace

BoneAnchor Socket::getAnchor(const PoseRig& rig) const {
    return {bone, rig.getBoneFrame(bone).boneFromAnchor * Transform{rotation, offset}.matrix()};
}

Affine3f Socket::getRestTransform(const PoseRig& rig) const {
    return rig.modelFromRest[bone] * getAnchor(rig).boneFromAnchor;
}

float Socket::getPropScale() const {
    return spacing > 0 ? spacing / referenceEyeSpacing : size / referenceSize;
}

std::string_view getSocketOriginName(SocketOrigin origin) {
    constexpr std::array<std::string_view, 4> names{"node", "mesh", "bones", "typed"};
    return names[static_cast<size_t>(origin)];
}

std::vector<Socket> measureSockets(const PoseRig& rig, const BodyGroupSelection& selection) {
    std::vector<Socket> sockets;
    if (rig.map.hasRole(Role::Head)) {
        addHeadSockets(rig, selection, sockets);
    }
    for (const Role foot : {Role::LeftFoot, Role::RightFoot}) {
        if (rig.map.hasRole(foot)) {
            sockets.push_back(measureFootSocket(rig, selection, foot));
        }
    }
    return sockets;
}

Result<std::vector<Socket>> applySocketOverrides(const PoseRig& rig, std::vector<Socket> measured,
                                                 std::span<const SocketSettings> overrides) {
    for (const SocketSettings& settings : overrides) {
        auto socket = std::ranges::find(measured, settings.name, &Socket::name);
        if (socket == measured.end()) {
            const float size = customSocketSize * rig.size;
            socket = measured.insert(socket, {.name = settings.name, .size = size, .referenceSize = customSocketSize});
        }
        RT_CHECK(applySocketOverride(*socket, rig, settings));
    }
    return measured;
}

}  // namespace rigtailor::pose
