#include "core/formats/mhclo/MhcloReader.h"

#include "core/base/FileScope.h"
#include "core/base/Paths.h"
#include "core/base/TextEncoding.h"
#include "core/formats/obj/ObjReader.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::mhclo {
namespace {

/// The number of skin vertices in base.obj. They precede the helper geometry (tights, skirt, joint cubes).
constexpr std::uint32_t makeHumanSkinPointCount = 13'380;

Result<obj::NumberedObj> readObjInDecimeters(const fs::path& path, ReadContext& context) {
    RT_TRY(const std::string content, readTextFile(path, context.files));
    RT_TRY(obj::NumberedObj obj, obj::readNumberedObj(content, path, context));
    const auto toMeters = [](Vector3f& position) { position /= 10; };
    std::ranges::for_each(obj.points, toMeters);
    for (Mesh& mesh : obj.model.meshes) {
        std::ranges::for_each(mesh.positions, toMeters);
    }
    return obj;
}

Mesh mergeObjMeshes(const std::vector<Mesh>& meshes) {
    Mesh merged;
    for (const Mesh& mesh : meshes) {
        const auto first = static_cast<std::uint32_t>(merged.positions.size());
        for (MeshPart part : mesh.parts) {
            part.firstIndex += static_cast<std::uint32_t>(merged.indices.size());
            merged.parts.push_back(part);
        }
        for (const std::uint32_t index : mesh.indices) {
            merged.indices.push_back(first + index);
        }
        merged.positions.append_range(mesh.positions);
        merged.normals.append_range(mesh.normals);
        merged.uvs.append_range(mesh.uvs);
        merged.uvs.resize(merged.positions.size(), Vector2f::Zero());
    }
    return merged;
}

Diagnostic makeBaseMeshError(const fs::path& path, std::string_view cause) {
    return makeError("mhclo.other-body", {path},
                     "A .mhclo garment needs MakeHuman's base.obj (hm08) or a reshaped copy, with "
                     "all {} vertices, but {}. Export the body as OBJ with its helper geometry.",
                     makeHumanPointCount, cause);
}

}  // namespace

Result<MhcloGarment> readMhclo(const fs::path& path, ReadContext& context) {
    RT_TRY(const std::string content, readTextFile(path, context.files));
    RT_TRY(MhcloText text, parseMhclo(content, path, context.diagnostics));
    const FileScope scope(path, context.files);
    RT_TRY(const std::optional<fs::path> objFile, scope.locateFile(text.objFile));
    RT_TRY(auto obj, readObjInDecimeters(objFile.value_or(scope.listCandidates(text.objFile).back()), context));
    if (obj.points.size() != text.rows.size()) {
        return makeError("mhclo.row-count", {path},
                         "The file binds {} vertices, but {} has {}. One of the two is truncated or was edited: get "
                         "both again, or make them again with MakeClothes.",
                         text.rows.size(), formatPath(parseFileReference(text.objFile).filename()), obj.points.size());
    }
    std::vector<SurfaceAnchor> rowOfVertex;
    for (const std::uint32_t point : obj.pointOfVertex | std::views::join) {
        rowOfVertex.push_back(text.rows[point]);
    }
    text.rows = std::move(rowOfVertex);
    obj.model.format = FileFormat::Mhclo;
    obj.model.meshes = {mergeObjMeshes(obj.model.meshes)};
    obj.model.meshes[0].name = text.name.empty() ? formatPath(path.stem()) : text.name;
    return MhcloGarment{std::move(obj.model), std::move(text)};
}

Result<Model> readMakeHumanBody(const fs::path& path, ReadContext& context) {
    if (getLowerExtension(path) != ".obj") {
        return makeBaseMeshError(path, "this is not an OBJ file");
    }
    RT_TRY(obj::NumberedObj obj, readObjInDecimeters(path, context));
    if (obj.points.size() != makeHumanPointCount) {
        return makeBaseMeshError(path, std::format("this one has {}", obj.points.size()));
    }
    Mesh skin{.name = "body", .positions = std::move(obj.points)};
    skin.normals.assign(makeHumanPointCount, Vector3f::UnitY());
    for (size_t object = 0; object < obj.model.meshes.size(); ++object) {
        const Mesh& mesh = obj.model.meshes[object];
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            std::array<std::uint32_t, 3> points{};
            for (size_t corner = 0; corner < 3; ++corner) {
                points[corner] = obj.pointOfVertex[object][mesh.indices[first + corner]];
                skin.normals[points[corner]] = mesh.normals[mesh.indices[first + corner]];
            }
            if (std::ranges::max(points) < makeHumanSkinPointCount) {
                skin.indices.append_range(points);
            }
        }
    }
    skin.parts = {{0, static_cast<std::uint32_t>(skin.indices.size())}};
    return Model{.format = FileFormat::Obj, .meshes = {std::move(skin)}};
}

}  // namespace rigtailor::mhclo
