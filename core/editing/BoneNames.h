#pragma once

#include "core/base/Result.h"
#include "core/model/Skeleton.h"

namespace rigtailor::editing {

/// A unique name per bone. Among duplicates, the first joint keeps the name and the rest become "Name#2", "Name#3"...
class BoneNames {
public:
    explicit BoneNames(const Skeleton& skeleton);

    /// Returns the name of `bone` as valid UTF-8.
    const std::string& getDisplayName(BoneIndex bone) const { return m_displayNames[bone]; }
    const std::vector<std::string>& displayNames() const { return m_displayNames; }

    /// Returns the name of `bone` in the file's encoding.
    const std::string& getStoredName(BoneIndex bone) const { return m_storedNames[bone]; }

    /// Matches `name` against stored and display names, then case-insensitively.
    std::optional<BoneIndex> findBone(std::string_view name) const;

    /// Like `findBone`, but fails with an error that names `key`, `name` and the most similar names.
    Result<BoneIndex> resolveBone(std::string_view key, std::string_view name) const;

    /// Returns a sentence with the names that are most similar to `name`.
    std::string formatNearestNames(std::string_view name) const;

private:
    std::vector<std::string> m_storedNames;
    std::vector<std::string> m_displayNames;
    std::map<std::string, BoneIndex, std::less<>> m_bonesByName;
};

}  // namespace rigtailor::editing
