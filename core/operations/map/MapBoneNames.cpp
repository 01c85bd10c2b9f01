#include "core/operations/map/MapBoneNames.h"

namespace rigtailor::operations {

Result<BoneIndex> MapBoneNames::requireBone(std::string_view name) const {
    if (const auto bone = find(name)) {
        return *bone;
    }
    return makeError("map.unknown-bone", {}, "The model has no bone '{}'. {}", name, m_names.formatNearestNames(name));
}

}  // namespace rigtailor::operations
