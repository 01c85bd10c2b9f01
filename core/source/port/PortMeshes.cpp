#include "core/source/port/PortMeshes.h"

#include "core/source/port/PortFlexes.h"
#include "core/source/port/PortNames.h"

#include <algorithm>
#include <set>

namespace rigtailor::source {
namespace {

/// Classifies the triangles of the permanent meshes as face or body.
class FaceClassifier {
public:
    FaceClassifier(const MeshList& meshes, std::span<const int> eyeMaterials) : m_eyeMaterials(eyeMaterials) {
        for (const studio::StudioMesh* mesh : meshes) {
            std::vector<bool>& isFlexed = m_isFlexed.emplace_back(mesh->positions.size());
            for (const studio::StudioFlex& flex : mesh->flexes) {
                std::ranges::for_each(flex.deltas, [&](const auto& delta) { isFlexed[delta.vertex] = true; });
            }
            for (const MeshPart& part : mesh->parts) {
                const auto corners = std::span(mesh->indices).subspan(part.firstIndex, part.indexCount);
                if (hasFaceVertex(m_isFlexed.size() - 1, part, corners)) {
                    m_faceParts.insert(&part);
                }
            }
        }
    }

    bool hasFaceVertex(size_t mesh, const MeshPart& part, std::span<const std::uint32_t> corners) const {
        return std::ranges::contains(m_eyeMaterials, part.material) ||
               std::ranges::any_of(corners, [&](std::uint32_t vertex) -> bool { return m_isFlexed[mesh][vertex]; });
    }

    bool isFacePart(const MeshPart& part) const { return m_faceParts.contains(&part); }

private:
    std::span<const int> m_eyeMaterials;
    std::vector<std::vector<bool>> m_isFlexed;
    std::set<const MeshPart*> m_faceParts;
};

class PortMeshPacker {
public:
    PortMeshPacker(std::span<const studio::StudioMesh> meshes, const BodyLayout& layout, std::string name)
        : m_meshes(meshes), m_layout(layout), m_name(std::move(name)) {
        for (const char* suffix : {"_physics", "_arms", "_arms_2", "_arms_3"}) {
            m_stems.allocateName(m_name + suffix);
        }
    }

    void addPermanentMeshes(std::span<const int> eyeMaterials) {
        const MeshList meshes = selectMeshes(m_meshes, m_layout.permanentMeshes);
        const FaceClassifier classifier(meshes, eyeMaterials);
        if (std::ranges::any_of(m_layout.lodMeshes, [](const auto& levels) { return !levels.empty(); })) {
            // A level of detail replaces whole meshes.
            std::array<std::vector<int>, 2> bodyAndFace;
            for (const int mesh : m_layout.permanentMeshes) {
                const auto isFace = [&](const MeshPart& part) { return classifier.isFacePart(part); };
                bodyAndFace[std::ranges::any_of(m_meshes[mesh].parts, isFace) ? 1 : 0].push_back(mesh);
            }
            addFixedParts("body", addMeshSet(bodyAndFace[0], ""));
            addFixedParts("face", addMeshSet(bodyAndFace[1], "_face"));
            return;
        }
        // Whole parts keep the number of draw calls and the order of translucent triangles.
        TriangleFilter isFace = [&](size_t, const MeshPart& part, auto) { return classifier.isFacePart(part); };
        std::vector<studio::StudioMesh> face = packMeshFiles(meshes, isFace);
        if (face.size() > 1) {
            isFace = std::bind_front(&FaceClassifier::hasFaceVertex, &classifier);
            face = packMeshFiles(meshes, isFace);
        }
        addFixedParts("body", addFiles(packMeshFiles(meshes, std::not_fn(isFace)), ""));
        addFixedParts("face", addFiles(std::move(face), "_face"));
    }

    /// A submodel is one file, so the excess of a large one goes to further groups with the same choices.
    void addBodyGroup(const BodyGroup& group, PortReport& report) {
        std::vector<BodyGroup> parts;
        for (size_t choice = 0; choice < group.submodels.size(); ++choice) {
            const std::vector<int> files = addMeshSet(group.submodels[choice].meshes, "_" + group.name);
            for (size_t index = 0; index < files.size(); ++index) {
                if (index == parts.size()) {
                    parts.push_back(
                        {m_partNames.allocateName(group.name), std::vector<Submodel>(group.submodels.size())});
                }
                parts[index].submodels[choice].meshes = {files[index]};
            }
        }
        if (parts.size() > 1) {
            report.merged.push_back(
                std::format("The body group {} exceeds {} vertices, so it is split into {} that must be switched "
                            "together.",
                            group.name, maxVerticesPerFile, parts.size()));
        }
        m_result.bodyParts.append_range(parts);
    }

    PortMeshes finish(std::span<const double> lodDistances, PortReport& report) && {
        std::vector<std::string> skippedNames;
        for (const auto& [meshes, files] : m_meshSets) {
            size_t levelCount = 0;
            std::ranges::for_each(meshes, [&](int mesh) { levelCount = std::max(levelCount, getLevels(mesh).size()); });
            for (size_t level = 0; level < levelCount; ++level) {
                if (!addInputLod(meshes, files, level)) {
                    skippedNames.push_back(std::format("{} at level {}", m_meshes[meshes.front()].name, level + 1));
                }
            }
        }
        for (size_t level = 0; level < m_result.lods.size(); ++level) {
            m_result.lods[level].distance =
                level < lodDistances.size() ? lodDistances[level] : 20 + 25 * static_cast<double>(level);
        }
        addNamedEntry(report.dropped, skippedNames, "level of detail", "with more vertices than the full mesh",
                      "levels of detail");
        return std::move(m_result);
    }

private:
    const std::vector<std::vector<int>>& getLevels(int mesh) const { return m_layout.lodMeshes[mesh]; }

    std::vector<int> addFiles(std::vector<studio::StudioMesh> files, const std::string& suffix) {
        std::vector<int> indices;
        for (studio::StudioMesh& file : files) {
            file.name = m_stems.allocateName(m_result.files.empty() ? m_name : m_name + suffix);
            if (!file.flexes.empty()) {
                separateCoincidentVertices(file);
            }
            indices.push_back(static_cast<int>(m_result.files.size()));
            m_result.files.push_back(std::move(file));
        }
        return indices;
    }

    std::vector<int> addMeshSet(const std::vector<int>& meshes, const std::string& suffix) {
        return m_meshSets.emplace_back(meshes, addFiles(packMeshFiles(selectMeshes(m_meshes, meshes)), suffix)).second;
    }

    void addFixedParts(const std::string& name, std::span<const int> files) {
        for (const int file : files) {
            m_result.bodyParts.push_back({m_partNames.allocateName(name), {{"", {file}}}});
        }
    }

    /// Returns false if the level needs more files than it replaces.
    bool addInputLod(std::span<const int> meshes, std::span<const int> files, size_t level) {
        std::vector<int> levelMeshes;
        for (const int mesh : meshes) {
            levelMeshes.append_range(getLevels(mesh).empty() ? std::vector{mesh} : getLevels(mesh)[level]);
        }
        std::vector<studio::StudioMesh> packed = packMeshFiles(selectMeshes(m_meshes, levelMeshes));
        if (packed.size() > files.size()) {
            return false;
        }
        m_result.lods.resize(std::max(m_result.lods.size(), level + 1));
        for (size_t index = 0; index < files.size(); ++index) {
            int& replacement = m_result.lods[level].replacements[files[index]] = -1;
            if (index < packed.size()) {
                packed[index].flexes.clear();
                packed[index].name =
                    m_stems.allocateName(std::format("{}_lod{}", m_result.files[files[index]].name, level + 1));
                replacement = static_cast<int>(m_result.files.size());
                m_result.files.push_back(std::move(packed[index]));
            }
        }
        return true;
    }

    std::span<const studio::StudioMesh> m_meshes;
    const BodyLayout& m_layout;
    std::string m_name;
    UniqueNames m_stems;
    UniqueNames m_partNames;
    std::vector<std::pair<std::vector<int>, std::vector<int>>> m_meshSets;  ///< Input meshes, and their files.
    PortMeshes m_result;
};

}  // namespace

MeshList PortMeshes::listVisibleFiles() const {
    MeshList visible;
    for (const BodyGroup& part : bodyParts) {
        visible.append_range(selectMeshes(files, part.submodels.front().meshes));
    }
    return visible;
}

PortMeshes packPortMeshes(std::span<const studio::StudioMesh> meshes, const BodyLayout& layout, const std::string& name,
                          std::span<const int> eyeMaterials, std::span<const double> lodDistances, PortReport& report) {
    PortMeshPacker packer(meshes, layout, name);
    packer.addPermanentMeshes(eyeMaterials);
    for (const BodyGroup& group : layout.groups) {
        packer.addBodyGroup(group, report);
    }
    return std::move(packer).finish(lodDistances, report);
}

}  // namespace rigtailor::source
