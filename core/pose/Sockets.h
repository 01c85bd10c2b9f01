#pragma once

#include "core/pose/PoseRig.h"
#include "core/pose/PoseSettings.h"

namespace rigtailor::pose {

enum class SocketOrigin { Node, Mesh, Bones, User };

/// An attachment point. A measured socket has Y along the character's up and Z along its forward.
struct Socket {
    std::string name;
    BoneIndex bone = noBone;
    Vector3f offset = Vector3f::Zero();  ///< In meters, along the bone's local axes.
    Quaternionf rotation = Quaternionf::Identity();
    float size = 0;
    float referenceSize = 0;  ///< The size on an adult, for which props are modeled.
    float spacing = 0;        ///< Distance between the eyes; 0 for any other socket.
    SocketOrigin origin = SocketOrigin::User;
    std::string prop;

    BoneAnchor getAnchor(const PoseRig& rig) const;
    Affine3f getRestTransform(const PoseRig& rig) const;

    float getPropScale() const;
};

/// Returns "node", "mesh", "bones" or "typed".
std::string_view getSocketOriginName(SocketOrigin origin);

/// Measures `headTop`, `eyes`, `leftFoot` and `rightFoot`, if their bones are mapped. Skins the visible meshes.
std::vector<Socket> measureSockets(const PoseRig& rig, const BodyGroupSelection& selection);

/// Returns `measured` with `overrides` applied, followed by the custom sockets.
Result<std::vector<Socket>> applySocketOverrides(const PoseRig& rig, std::vector<Socket> measured,
                                                 std::span<const SocketSettings> overrides);

}  // namespace rigtailor::pose
