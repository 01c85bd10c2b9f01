#include "core/source/port/DuplicateBones.h"

#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

class DuplicateBoneFinder {
public:
    DuplicateBoneFinder(std::span<const PortBone> core, const Skeleton& skeleton, const SourceBody& body)
        : m_core(core), m_skeleton(skeleton), m_body(body), m_children(skeleton.buildChildLists()),
          m_isCore(skeleton.bones.size()) {
        for (const PortBone& bone : core) {
            if (bone.source != noBone) {
                m_isCore[bone.source] = true;
                m_height = std::max(m_height, bone.modelFromBone.translation().z());
            }
        }
    }

    std::vector<BoneIndex> findDuplicates() const {
        std::vector<BoneIndex> duplicates(m_isCore.size(), noBone);
        // Per bone: its nearest ancestor that is a core bone or a duplicate.
        std::vector<BoneIndex> anchors(m_isCore.size(), noBone);
        for (BoneIndex bone = 0; bone < m_skeleton.size(); ++bone) {
            if (const BoneIndex parent = m_skeleton.bones[bone].parent; parent != noBone) {
                anchors[bone] = m_isCore[parent] || duplicates[parent] != noBone ? parent : anchors[parent];
            }
            if (!m_isCore[bone] && m_skeleton.bones[bone].isJoint &&
                !m_skeleton.isAncestor(bone, m_core.front().source)) {
                const BoneIndex anchor = anchors[bone];
                duplicates[bone] = findOriginal(bone, anchor != noBone && m_isCore[anchor]);
            }
        }
        return duplicates;
    }

private:
    /// A garment's armature is often fitted less exactly, so a copy of the name allows a larger distance.
    bool isAtJoint(BoneIndex bone, BoneIndex original) const {
        const bool hasSameName = m_skeleton.bones[bone].name.contains(m_skeleton.bones[original].name);
        return (m_body.getJointPosition(bone) - m_body.getJointPosition(original)).norm() <=
               (hasSameName ? 0.02 : 0.002) * m_height;
    }

    /// Returns whether a child of `bone` is at the joint of a child of the core bone `original`.
    bool hasSameSegment(BoneIndex bone, BoneIndex original) const {
        return std::ranges::any_of(m_core, [&](const PortBone& next) {
            return next.parent == original && next.source != noBone &&
                   std::ranges::any_of(m_children[bone], [&](BoneIndex child) {
                       return !m_isCore[child] && isAtJoint(child, next.source);
                   });
        });
    }

    BoneIndex findOriginal(BoneIndex bone, bool isInCoreHierarchy) const {
        constexpr size_t maxComparedLength = 128;
        BoneIndex best = noBone;
        std::pair<size_t, double> minCost;
        for (BoneIndex index = 0; index < std::ssize(m_core); ++index) {
            const BoneIndex source = m_core[index].source;
            if (source == noBone || !isAtJoint(bone, source) || m_skeleton.isAncestor(source, bone) ||
                m_skeleton.isAncestor(bone, source) || (isInCoreHierarchy && !hasSameSegment(bone, index))) {
                continue;
            }
            const std::pair cost{computeEditDistance(m_skeleton.bones[bone].name.substr(0, maxComparedLength),
                                                     m_skeleton.bones[source].name.substr(0, maxComparedLength)),
                                 (m_body.getJointPosition(bone) - m_body.getJointPosition(source)).norm()};
            if (best == noBone || cost < minCost) {
                best = index;
                minCost = cost;
            }
        }
        return best;
    }

    std::span<const PortBone> m_core;
    const Skeleton& m_skeleton;
    const SourceBody& m_body;
    std::vector<std::vector<BoneIndex>> m_children;
    std::vector<bool> m_isCore;
    double m_height = 0;
};

}  // namespace

std::vector<BoneIndex> findDuplicateBones(std::span<const PortBone> core, const Skeleton& skeleton,
                                          const SourceBody& body) {
    return DuplicateBoneFinder(core, skeleton, body).findDuplicates();
}

}  // namespace rigtailor::source
