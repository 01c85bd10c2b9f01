#pragma once

#include "core/base/Result.h"
#include "core/source/compiler/BoneTable.h"

#include <map>
#include <string>
#include <vector>

namespace rigtailor::source {

/// Builds a `BoneTable`. Transforms are in model space, so bones can be reparented and added in any order.
class BoneTableBuilder {
public:
    struct Entry {
        std::string name;
        BoneIndex parent = noBone;
        Isometry3d modelFromBone = Isometry3d::Identity();
        Isometry3d fixup = Isometry3d::Identity();
        SourceLocation location;
        bool isDefined = false;
        bool hasTransform = true;  ///< False while only an unlocked `$definebone` defines it.
        bool isCollapsed = false;
    };

    /// Appends `entry` and returns its index. `entry.name` must be unique.
    BoneIndex addBone(Entry entry);

    /// Returns the index of `name` (ignoring case), or `noBone`.
    BoneIndex find(std::string_view name) const;

    bool isAncestorOrSelf(BoneIndex ancestor, BoneIndex bone) const;

    /// Reparents the children of `bone` to its parent, preserving their model-space transforms.
    void collapseBone(BoneIndex bone);

    /// Returns the table with parents first, and otherwise in insertion order.
    Result<BoneTable> buildTable(const SourceLocation& qc) const;

    std::vector<Entry> entries;

private:
    std::map<std::string, BoneIndex> m_indicesByName;
};

}  // namespace rigtailor::source
