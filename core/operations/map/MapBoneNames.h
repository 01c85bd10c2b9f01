#pragma once

#include "core/editing/BoneNames.h"

namespace rigtailor::operations {

/// The unique bone names of a humanoid map, in which an empty name stands for `noBone`.
class MapBoneNames {
public:
    explicit MapBoneNames(const Skeleton& skeleton) : m_names(skeleton) {}

    std::string getDisplayName(BoneIndex bone) const { return bone == noBone ? "" : m_names.getDisplayName(bone); }
    const std::vector<std::string>& displayNames() const { return m_names.displayNames(); }
    std::string getStoredName(BoneIndex bone) const { return bone == noBone ? "" : m_names.getStoredName(bone); }
    std::optional<BoneIndex> find(std::string_view name) const {
        return name.empty() ? noBone : m_names.findBone(name);
    }

    /// Like `find`, but fails with "map.unknown-bone" and the most similar names.
    Result<BoneIndex> requireBone(std::string_view name) const;

private:
    editing::BoneNames m_names;
};

}  // namespace rigtailor::operations
