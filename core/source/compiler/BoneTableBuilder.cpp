#include "core/source/compiler/BoneTableBuilder.h"

#include "core/base/Limits.h"
#include "core/base/Text.h"

#include <ranges>

namespace rigtailor::source {

BoneIndex BoneTableBuilder::addBone(Entry entry) {
    const auto index = static_cast<BoneIndex>(entries.size());
    m_indicesByName[toLowerCase(entry.name)] = index;
    entries.push_back(std::move(entry));
    return index;
}

BoneIndex BoneTableBuilder::find(std::string_view name) const {
    const auto found = m_indicesByName.find(toLowerCase(name));
    return found == m_indicesByName.end() ? noBone : found->second;
}

bool BoneTableBuilder::isAncestorOrSelf(BoneIndex ancestor, BoneIndex bone) const {
    while (bone != noBone && bone != ancestor) {
        bone = entries[bone].parent;
    }
    return bone != noBone;
}

void BoneTableBuilder::collapseBone(BoneIndex bone) {
    entries[bone].isCollapsed = true;
    m_indicesByName.erase(toLowerCase(entries[bone].name));
    for (Entry& entry : entries) {
        entry.parent = entry.parent == bone ? entries[bone].parent : entry.parent;
    }
}

Result<BoneTable> BoneTableBuilder::buildTable(const SourceLocation& qc) const {
    RT_CHECK(checkLimit(limits::bones, m_indicesByName.size(), qc));
    BoneTable table;
    std::vector<BoneIndex> finalIndex(entries.size(), noBone);
    std::vector<size_t> depths;
    for (BoneIndex next = 0; next < std::ssize(entries); ++next) {
        std::vector<BoneIndex> pending;
        for (BoneIndex bone = next; bone != noBone && finalIndex[bone] == noBone && !entries[bone].isCollapsed;
             bone = entries[bone].parent) {
            pending.push_back(bone);
        }
        for (const BoneIndex bone : pending | std::views::reverse) {
            const Entry& entry = entries[bone];
            const bool isRoot = entry.parent == noBone;
            finalIndex[bone] = static_cast<BoneIndex>(table.bones.size());
            table.bones.push_back(
                {entry.name, isRoot ? noBone : finalIndex[entry.parent],
                 isRoot ? entry.modelFromBone : entries[entry.parent].modelFromBone.inverse() * entry.modelFromBone});
            table.fixups.push_back(entry.fixup);
            table.locations.push_back(entry.location);
            depths.push_back(isRoot ? 1 : depths[finalIndex[entry.parent]] + 1);
            RT_CHECK(checkLimit(limits::hierarchyDepth, depths.back(), entry.location));
        }
    }
    return table;
}

}  // namespace rigtailor::source
