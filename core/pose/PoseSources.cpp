#include "core/pose/PoseSources.h"

#include "core/base/Text.h"

namespace rigtailor::pose {

std::optional<BoneAnchor> AttachedProp::findNode(std::string_view name) const {
    const auto node = source->propFromNode.find(toLowerCase(name));
    if (node == source->propFromNode.end()) {
        return std::nullopt;
    }
    const Transform transform{extractRotation(node->second), node->second.translation(), Vector3f::Constant(1 / scale)};
    return BoneAnchor{anchor.bone, anchor.boneFromAnchor * transform.matrix()};
}

}  // namespace rigtailor::pose
