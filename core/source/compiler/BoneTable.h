#pragma once

#include "core/source/compiler/MeshSources.h"

#include <vector>

namespace rigtailor::source {

/// The effect of `$collapsebones` and `$alwayscollapse`.
struct BoneCollapseResult {
    std::vector<std::string> removedBones;
    /// The core bones that studiomdl collapses although `$alwayscollapse` does not name them.
    std::vector<std::string> staticCoreBones;
    /// False if an include or an animation file, which might animate a bone, could not be read. `staticCoreBones` are
    /// then not removed.
    bool isCertain = true;
};

/// Whether a bone table includes `BoneCollapseResult::staticCoreBones`.
enum class StaticCoreBones {
    Keep,      ///< The skeleton of the corrected QC, for which the trick and the repairs are computed.
    Collapse,  ///< The skeleton that studiomdl builds.
};

/// The skeleton that a QC compiles to.
struct BoneTable {
    studio::StudioSkeleton bones;  ///< In the bind pose.
    /// Per bone: the transform that studiomdl post-multiplies onto its model-space transform in every source file.
    std::vector<Isometry3d> fixups;
    std::vector<SourceLocation> locations;  ///< Per bone: its `$definebone`, or the line that names its mesh.
    bool overridesMeshShape = false;        ///< The `$definebone` bone lengths differ from those of the meshes.
    bool keepsMeshCoreBones = false;        ///< All meshes were read, and `bones` has all their core bones.
    BoneCollapseResult collapse;
    std::set<std::string> realignedBones;  ///< The names of the bones whose fixup comes from realignment.
};

/// Emulates studiomdl: defined bones, mesh bones, forced parents, collapsing, then realignment. A missing mesh is a
/// warning, or an error if the skeleton depends on it.
Result<BoneTable> buildBoneTable(const QcDescription& qc, const MeshSources& sources, ReadContext& context,
                                 StaticCoreBones staticCoreBones = StaticCoreBones::Keep);

}  // namespace rigtailor::source
