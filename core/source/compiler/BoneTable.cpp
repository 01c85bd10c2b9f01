#include "core/source/compiler/BoneTable.h"

#include "core/base/Text.h"
#include "core/source/References.h"
#include "core/source/compiler/BoneCollapse.h"
#include "core/source/compiler/BoneTableBuilder.h"
#include "core/source/compiler/MissingFiles.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

void addDefinedBones(BoneTableBuilder& builder, const QcDescription& qc, Diagnostics& diagnostics) {
    for (const QcDefinedBone& bone : qc.definedBones) {
        if (builder.find(bone.name) != noBone) {
            continue;
        }
        BoneIndex parent = builder.find(qc.resolveBoneName(bone.parent));
        parent = parent == noBone ? builder.find(bone.parent) : parent;
        if (parent == noBone && !bone.parent.empty()) {
            diagnostics.push_back(makeWarning("qc.undefined-parent", bone.location,
                                              "The parent of '{}', '{}', is not defined above it, so studiomdl makes "
                                              "it a root. Check the spelling, or move the parent's $definebone up.",
                                              bone.name, bone.parent)
                                      .attachBone(bone.name));
        }
        builder.addBone({.name = bone.name,
                         .parent = parent,
                         .modelFromBone = parent == noBone
                                              ? bone.parentFromBone
                                              : builder.entries[parent].modelFromBone * bone.parentFromBone,
                         .fixup = bone.fixup,
                         .location = bone.location,
                         .isDefined = true,
                         .hasTransform = !qc.unlocksDefinedBones});
    }
}

std::vector<bool> findUsedBones(const studio::StudioModel& source, const std::set<std::string>& namedBones) {
    std::vector<bool> isUsed(source.bones.size());
    for (const studio::StudioMesh& mesh : source.meshes) {
        for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            for (const BoneWeight& influence : compileWeights(mesh.getInfluences(vertex))) {
                if (influence.weight > 0) {
                    isUsed[influence.bone] = true;
                }
            }
        }
    }
    for (auto bone = std::ssize(source.bones) - 1; bone >= 0; --bone) {
        isUsed[bone] = isUsed[bone] || namedBones.contains(toLowerCase(source.bones[bone].name));
        if (isUsed[bone] && source.bones[bone].parent != noBone) {
            isUsed[source.bones[bone].parent] = true;
        }
    }
    return isUsed;
}

void addMeshBones(BoneTableBuilder& builder, const MeshSource& source, const std::set<std::string>& namedBones) {
    const studio::StudioSkeleton& bones = source.model.bones;
    const std::vector<bool> isUsed = findUsedBones(source.model, namedBones);
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(bones);
    for (size_t index = 0; index < bones.size(); ++index) {
        const BoneIndex existing = builder.find(bones[index].name);
        if (isUsed[index] && existing == noBone) {
            BoneTableBuilder::Entry entry{.name = bones[index].name,
                                          .modelFromBone = modelFromBone[index],
                                          .location = source.mesh->file.location};
            if (bones[index].parent != noBone) {
                // The parent's transform may differ in this file, so the bone moves with the parent's vertices.
                entry.parent = builder.find(bones[bones[index].parent].name);
                const BoneTableBuilder::Entry& parent = builder.entries[entry.parent];
                entry.modelFromBone = parent.modelFromBone * parent.fixup.inverse() * bones[index].parentFromBone;
            }
            builder.addBone(std::move(entry));
        } else if (existing != noBone && !builder.entries[existing].hasTransform) {
            builder.entries[existing].modelFromBone = modelFromBone[index];
            builder.entries[existing].hasTransform = true;
        }
    }
}

/// Preserves the local transform of each unlocked bone that is in no mesh, even if a mesh has moved its parent.
void propagateParentTransforms(BoneTableBuilder& builder, std::span<const BoneTableBuilder::Entry> definedEntries) {
    for (size_t bone = 0; bone < definedEntries.size(); ++bone) {
        if (BoneTableBuilder::Entry& entry = builder.entries[bone]; !entry.hasTransform && entry.parent != noBone) {
            entry.modelFromBone = builder.entries[entry.parent].modelFromBone *
                                  definedEntries[entry.parent].modelFromBone.inverse() *
                                  definedEntries[bone].modelFromBone;
        }
    }
}

/// With `$unlockdefinebones` the `$definebone` values are often placeholders, so each core bone must be in a mesh.
Status checkUnlockedBones(const BoneTableBuilder& builder, const QcDescription& qc, const MeshSources& sources,
                          Diagnostics& diagnostics) {
    std::vector<std::string> names;
    const BoneTableBuilder::Entry* first = nullptr;
    for (const BoneTableBuilder::Entry& entry : builder.entries) {
        if (!entry.hasTransform && (isCoreBone(entry.name) || sources.loaded.empty())) {
            names.emplace_back(getShortBoneName(entry.name));
            first = first == nullptr ? &entry : first;
        }
    }
    if (first == nullptr) {
        return {};
    }
    if (sources.loaded.empty() || !sources.missing.empty()) {
        return makeError("qc.no-skeleton", first->location,
                         "With $unlockdefinebones the meshes decide where the bones are, and no "
                         "readable mesh has {}.{} Put the meshes where the QC expects them.",
                         formatList(names, 3), formatMissingFiles(qc, sources));
    }
    diagnostics.push_back(makeWarning("qc.unplaced-bone", first->location,
                                      "With $unlockdefinebones the meshes decide where the bones are, "
                                      "but none has {}. The $definebone numbers stay, and may be "
                                      "placeholders: add the bones to a mesh, or remove their lines.",
                                      formatList(names))
                              .attachBone(first->name));
    return {};
}

/// Returns true and warns if `$definebone` and mesh bone lengths differ. Stock `$definebone` lines with a custom mesh
/// are a common mistake, which makes the trick a no-op.
bool reportLengthMismatch(const BoneTableBuilder& builder, const MeshSources& sources, Diagnostics& diagnostics) {
    double maxDifference = 0.5;
    std::optional<Diagnostic> diagnostic;
    for (const MeshSource& source : sources.loaded) {
        for (const studio::StudioBone& bone : source.model.bones) {
            const BoneIndex boneIndex = builder.find(bone.name);
            const auto parent = bone.parent == noBone ? noBone : builder.find(source.model.bones[bone.parent].name);
            if (boneIndex == noBone || parent == noBone || !isCoreBone(bone.name) ||
                builder.entries[boneIndex].parent != parent || !builder.entries[boneIndex].isDefined) {
                continue;
            }
            const BoneTableBuilder::Entry& entry = builder.entries[boneIndex];
            const double defined =
                (entry.modelFromBone.translation() - builder.entries[parent].modelFromBone.translation()).norm();
            const double meshLength = bone.parentFromBone.translation().norm();
            if (std::abs(defined - meshLength) > maxDifference) {
                maxDifference = std::abs(defined - meshLength);
                diagnostic =
                    makeWarning("qc.defined-bones-differ", entry.location,
                                "$definebone puts {} {:.2f} units from its parent, but '{}' has {:.2f}. studiomdl "
                                "deforms the mesh to $definebone, so a trick made from this QC gives those "
                                "proportions, not the mesh's, and would undo an older trick that gave the mesh's. To "
                                "keep the mesh's, add $unlockdefinebones or update the lines.",
                                getShortBoneName(entry.name), defined, source.mesh->file.literal, meshLength)
                        .attachBone(entry.name);
            }
        }
    }
    if (diagnostic) {
        diagnostics.push_back(*diagnostic);
    }
    return diagnostic.has_value();
}

Status applyForcedParents(BoneTableBuilder& builder, const QcDescription& qc) {
    for (const QcForcedParent& forced : qc.forcedParents) {
        const BoneIndex child = builder.find(qc.resolveBoneName(forced.child));
        const BoneIndex parent = builder.find(qc.resolveBoneName(forced.parent));
        if (child == noBone || (parent == noBone && !forced.parent.empty())) {
            continue;
        }
        if (builder.isAncestorOrSelf(child, parent)) {
            return makeError("qc.hierarchy-cycle", forced.location,
                             "'{}' cannot be the parent of '{}', because it is its descendant. Give it another parent "
                             "first, on an earlier line.",
                             forced.parent, forced.child)
                .attachBone(forced.child);
        }
        builder.entries[child].parent = parent;
    }
    return {};
}

/// Returns the fixup that points a bone's +X at `childOffset`. The new Z is perpendicular to the old axis that is least
/// parallel to the offset, so the result is not the shortest arc: it can roll the bone by 90 or 180 degrees.
Matrix3d computeRealignment(const Vector3d& childOffset) {
    const Vector3d x = childOffset.normalized();
    Eigen::Index leastParallelAxis = 0;
    for (const Eigen::Index axis : {1, 2}) {
        leastParallelAxis = std::abs(x[axis]) < std::abs(x[leastParallelAxis]) ? axis : leastParallelAxis;
    }
    const Vector3d z = x.cross(Vector3d::Unit(leastParallelAxis)).normalized();
    Matrix3d fixup;
    fixup << x, z.cross(x), z;
    return fixup;
}

/// Rotates the parent of `child` so that its +X points at `child`.
void realignParent(BoneTableBuilder& builder, BoneIndex child) {
    const BoneIndex parent = child == noBone ? noBone : builder.entries[child].parent;
    if (parent == noBone || builder.entries[parent].isDefined) {
        return;
    }
    BoneTableBuilder::Entry& parentEntry = builder.entries[parent];
    const Vector3d offset = parentEntry.modelFromBone.inverse() * builder.entries[child].modelFromBone.translation();
    if (offset.norm() - offset.x() <= 0.01) {
        return;
    }
    const Matrix3d rotation = computeRealignment(offset);
    parentEntry.fixup.rotate(rotation);
    parentEntry.modelFromBone.rotate(rotation);
}

void realignBones(BoneTableBuilder& builder, const QcDescription& qc) {
    for (const QcIkChain& chain : qc.ikChains) {
        if (const BoneIndex end = builder.find(qc.resolveBoneName(chain.endBone)); end != noBone) {
            realignParent(builder, builder.entries[end].parent);
            realignParent(builder, end);
        }
    }
    std::map<BoneIndex, std::vector<BoneIndex>> children;
    for (BoneIndex bone = 0; qc.realignsBones && bone < std::ssize(builder.entries); ++bone) {
        if (!builder.entries[bone].isCollapsed) {
            children[builder.entries[bone].parent].push_back(bone);
        }
    }
    for (const auto& [parent, siblings] : children) {
        if (siblings.size() == 1) {
            realignParent(builder, siblings.front());
        }
    }
}

bool hasAllMeshCoreBones(const MeshSources& sources, const studio::StudioSkeleton& kept) {
    const auto isDropped = [&](const studio::StudioBone& bone) {
        return isCoreBone(bone.name) && !studio::findBone(kept, bone.name);
    };
    return sources.missing.empty() && std::ranges::none_of(sources.loaded, [&](const MeshSource& source) {
               return std::ranges::any_of(source.model.bones, isDropped);
           });
}

}  // namespace

Result<BoneTable> buildBoneTable(const QcDescription& qc, const MeshSources& sources, ReadContext& context,
                                 StaticCoreBones staticCoreBones) {
    BoneTableBuilder builder;
    addDefinedBones(builder, qc, context.diagnostics);
    const std::vector<BoneTableBuilder::Entry> definedEntries = builder.entries;
    const std::set<std::string> namedBones = qc.collectRequiredBones();
    for (const MeshSource& source : sources.loaded) {
        addMeshBones(builder, source, namedBones);
    }
    propagateParentTransforms(builder, definedEntries);
    if (builder.entries.empty()) {
        return makeNoSkeletonError(qc, sources);
    }
    RT_CHECK(checkUnlockedBones(builder, qc, sources, context.diagnostics));
    reportMissingMeshes(sources, context.diagnostics);
    const bool isOverridden = !qc.unlocksDefinedBones && reportLengthMismatch(builder, sources, context.diagnostics);
    RT_CHECK(applyForcedParents(builder, qc));
    BoneCollapseResult collapse = collapseBones(builder, qc, staticCoreBones, context);
    if (staticCoreBones == StaticCoreBones::Keep && !collapse.staticCoreBones.empty()) {
        context.diagnostics.push_back(describeCollapsedCoreBones(qc, collapse, Severity::Warning));
    }
    realignBones(builder, qc);
    RT_TRY(BoneTable table, builder.buildTable({qc.script.path()}));
    if (table.bones.empty()) {
        return makeNoSkeletonError(qc, sources);
    }
    table.overridesMeshShape = isOverridden;
    table.keepsMeshCoreBones = hasAllMeshCoreBones(sources, table.bones);
    for (const BoneTableBuilder::Entry& entry : builder.entries) {
        if (!entry.isDefined && !entry.fixup.isApprox(Isometry3d::Identity())) {
            table.realignedBones.insert(entry.name);
        }
    }
    table.collapse = std::move(collapse);
    return table;
}

}  // namespace rigtailor::source
