#include "core/formats/mmd/MmdFile.h"

#include "core/formats/mmd/MmdCursor.h"

namespace rigtailor::mmd {
namespace {

Status validateVertexIndices(const MmdFile& file) {
    std::uint64_t indexCount = 0;
    for (const MmdMaterial& material : file.materials) {
        indexCount += material.indexCount;
        if (material.indexCount % 3 != 0 || indexCount > file.indices.size()) {
            return makeMalformedMmdError(
                file.path, std::format("the index count of material '{}' does not match the triangles", material.name));
        }
    }
    const auto isVertex = [&](std::uint32_t index) { return index < file.vertices.size(); };
    if (!std::ranges::all_of(file.indices, isVertex)) {
        return makeMalformedMmdError(file.path, "a triangle has a vertex index that is out of range");
    }
    for (const MmdMorph& morph : file.morphs) {
        if (!std::ranges::all_of(morph.offsets, isVertex, &MmdMorphOffset::vertex)) {
            return makeMalformedMmdError(file.path,
                                         std::format("morph '{}' has a vertex index that is out of range", morph.name));
        }
    }
    return {};
}

/// Returns each bone's new index. A bone moves only if a descendant precedes it.
Result<std::vector<BoneIndex>> computeParentsFirstOrder(const MmdFile& file) {
    std::vector<BoneIndex> newIndices(file.bones.size(), noBone);
    BoneIndex nextIndex = 0;
    for (BoneIndex start = 0; start < std::ssize(file.bones); ++start) {
        std::vector<BoneIndex> chain;
        for (BoneIndex bone = start; bone >= 0 && bone < std::ssize(file.bones) && newIndices[bone] == noBone;
             bone = file.bones[bone].parent) {
            if (chain.size() == file.bones.size()) {
                return makeMalformedMmdError(file.path,
                                             std::format("bone '{}' is its own ancestor", file.bones[bone].name));
            }
            chain.push_back(bone);
        }
        for (const BoneIndex bone : chain | std::views::reverse) {
            newIndices[bone] = nextIndex++;
        }
    }
    return newIndices;
}

}  // namespace

Status validateAndSortBones(MmdFile& file) {
    RT_CHECK(validateVertexIndices(file));
    RT_TRY(const std::vector<BoneIndex> newIndices, computeParentsFirstOrder(file));
    const auto remapBone = [&](BoneIndex& bone) {
        bone = bone >= 0 && bone < std::ssize(newIndices) ? newIndices[bone] : noBone;
    };
    for (MmdVertex& vertex : file.vertices) {
        for (auto& [bone, weight] : vertex.weights) {
            if (!std::isfinite(weight) || (weight > 0 && !file.bones.empty() && bone >= std::ssize(file.bones))) {
                return makeMalformedMmdError(file.path, std::format("a vertex has the weight {} on bone {} of {}",
                                                                    weight, bone, file.bones.size()));
            }
            remapBone(bone);
        }
    }
    for (MmdRigidBody& body : file.bodies) {
        remapBone(body.bone);
    }
    std::vector<MmdBone> sortedBones(file.bones.size());
    for (auto&& [bone, newIndex] : std::views::zip(file.bones, newIndices)) {
        remapBone(bone.parent);
        remapBone(bone.append.source);
        for (MmdIk& ik : bone.iks) {
            remapBone(ik.effector);
            std::ranges::for_each(ik.links, remapBone, &MmdIkLink::bone);
        }
        std::erase_if(bone.iks, [](const MmdIk& ik) {
            return ik.effector == noBone || std::ranges::contains(ik.links, noBone, &MmdIkLink::bone);
        });
        sortedBones[newIndex] = std::move(bone);
    }
    file.bones = std::move(sortedBones);
    return {};
}

}  // namespace rigtailor::mmd
