#pragma once

#include "core/garment/GarmentBinding.h"
#include "core/garment/RigidSetting.h"

namespace rigtailor::garment {

/// Vertices that move as one rigid part, each weighted by its rigidity.
struct RigidGroup {
    std::string name;             ///< Display name: the group name, or the object key with a number if not unique.
    std::vector<size_t> objects;  ///< Ascending indices.
    std::vector<std::uint32_t> vertices;
    std::vector<float> rigidities;  ///< Parallel to `vertices`; all positive.
    PartAdjustment adjustment;
};

struct Rigidity {
    std::vector<RigidSetting> settings;  ///< One per object.
    std::vector<float> values;           ///< One per vertex, from 0 (cloth) to 1 (rigid).
    std::vector<int> groupByVertex;      ///< -1 for cloth.
    std::vector<RigidGroup> groups;      ///< Sorted by first vertex.
};

/// Computes the vertex rigidities and rigid groups of `binding`. `edits` has one entry per file, or is empty.
Rigidity computeRigidity(const GarmentBinding& binding, std::span<const GarmentEdits> edits, Diagnostics& diagnostics);

/// Returns a rigidity of 0 for every vertex of `binding`.
Rigidity createZeroRigidity(const GarmentBinding& binding);

enum class RigidWeights {
    Average,   ///< A part uses the mean skin weights of its vertices, and shrinks across a bent joint.
    Dominant,  ///< A part uses only the bone with the largest mean weight, and keeps its shape.
};

struct GarmentWeights {
    std::vector<VertexWeights> perVertex;
    std::vector<VertexWeights> perGroup;
};

/// `maxInfluences` is the number of bones per vertex: 4, or 3 for Source.
GarmentWeights computeSkinWeights(const GarmentBinding& binding, const Rigidity& rigidity, RigidWeights rule,
                                  size_t maxInfluences = 4);

}  // namespace rigtailor::garment
