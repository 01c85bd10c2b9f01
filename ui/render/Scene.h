#pragma once

#include "ui/render/Camera.h"
#include "ui/render/DrawList.h"
#include "ui/render/ModelCache.h"
#include "ui/render/ModelShape.h"

#include <vector>

namespace rigtailor::render {

/// One drawn segment of a skeleton. Each bone has at least one, possibly of zero length.
struct BoneSegment {
    InstanceBone owner;
    Vector3f headInWorld;
    Vector3f tailInWorld;
    float radius = 0;  ///< Maximum radius; 0 for a thin parent-child line.
    bool isDimmed = false;
    humanoid::Side side = humanoid::Side::Center;
};

/// A draw list with its camera-independent derived data.
class Scene {
public:
    void setDrawList(DrawList list);

    /// Returns the draw list with instance defaults resolved. A null model is replaced by an empty model.
    const DrawList& drawList() const { return m_list; }
    const std::vector<BoneSegment>& segments() const { return m_segments; }

    /// All bounds are in world space, and empty if they enclose nothing.
    const AlignedBox3f& bounds() const { return m_bounds; }
    /// Returns the bind-pose bounds of `instance`, which are stable for in-place clips and follow root motion.
    const AlignedBox3f& getRestBounds(size_t instance) const { return m_restBounds[instance]; }
    AlignedBox3f getRestBounds() const;
    AlignedBox3f computeSelectionBounds() const;

private:
    void addSegments(int index, const ModelShape& shape);

    DrawList m_list;
    std::vector<BoneSegment> m_segments;
    AlignedBox3f m_bounds;
    std::vector<AlignedBox3f> m_restBounds;
    ModelCache<ModelShape> m_shapes;
};

}  // namespace rigtailor::render
