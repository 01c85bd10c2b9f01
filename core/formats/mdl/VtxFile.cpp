#include "core/formats/mdl/VtxFile.h"

namespace rigtailor::mdl {
namespace {

/// The strips must be triangle lists that cover the group's indices once, in order. This check also distinguishes the
/// two record layouts.
void checkStrips(RecordReader& vtx, FileOffset group, int extraBytes) {
    constexpr int notTriangleList = 0x06;
    std::int64_t indexCount = 0;
    for (const FileOffset strip : vtx.readTable(group, 16, 20, 27 + extraBytes)) {
        const int count = vtx.readInt(strip);
        if ((vtx.readValue<std::uint8_t>(strip + 18) & notTriangleList) != 0) {
            vtx.setError("Only triangle lists are supported");
        } else if (count < 0 || count % 3 != 0 || vtx.readInt(strip + 4) != indexCount) {
            vtx.setError("A strip has an invalid index range");
        }
        indexCount += count;
    }
    if (indexCount != vtx.readInt(group + 8)) {
        vtx.setError("A group's strips do not match its indices");
    }
}

VtxMesh readVtxMesh(RecordReader& vtx, FileOffset mesh, int extraBytes) {
    VtxMesh corners;
    for (const FileOffset group : vtx.readTable(mesh, 0, 4, 25 + extraBytes)) {
        checkStrips(vtx, group, extraBytes);
        const std::vector<FileOffset> vertices = vtx.readTable(group, 0, 4, 9);
        for (const FileOffset index : vtx.readTable(group, 8, 12, 2)) {
            const int vertex =
                vtx.checkIndex(vtx.readValue<std::uint16_t>(index), vertices.size(), "A triangle's vertex");
            corners.push_back(vertices.empty() ? 0 : vtx.readValue<std::uint16_t>(vertices[vertex] + 4));
        }
    }
    return corners;
}

std::vector<double> readSwitchDistances(RecordReader& vtx, std::span<const FileOffset> lods) {
    std::vector<double> distances{0};
    for (const FileOffset lod : lods.subspan(1)) {
        // The shadow LOD is last, and has a negative distance.
        if (const double distance = vtx.readValue<float>(lod + 8); distance >= 0) {
            distances.push_back(distance);
        }
    }
    return distances;
}

Result<VtxLod> parseVtxLayout(RecordReader vtx, size_t lod, int extraBytes) {
    // The material replacement table is last, so reading it detects truncation.
    const std::vector<FileOffset> replacementLists = vtx.readTable(0, 20, 24, 8);
    VtxLod result{.switchDistances = {0}};
    std::vector<VtxBodyPart>& parts = result.parts;
    for (const FileOffset part : vtx.readTable(0, 28, 32, 8)) {
        parts.emplace_back();
        for (const FileOffset model : vtx.readTable(part, 0, 4, 8)) {
            VtxModel& meshes = parts.back().emplace_back();
            const std::vector<FileOffset> lods = vtx.readTable(model, 0, 4, 12);
            if (lods.empty()) {
                continue;
            }
            result.switchDistances = readSwitchDistances(vtx, lods);
            lod = std::min(lod, result.switchDistances.size() - 1);
            for (const FileOffset mesh : vtx.readTable(lods[lod], 0, 4, 9)) {
                meshes.push_back(readVtxMesh(vtx, mesh, extraBytes));
            }
        }
    }
    if (lod > 0 && lod < replacementLists.size()) {
        for (const FileOffset entry : vtx.readTable(replacementLists[lod], 0, 4, 6)) {
            result.materialReplacements[vtx.readValue<std::int16_t>(entry)] = vtx.readName(entry, 2);
        }
    }
    RT_CHECK(vtx.getStatus());
    return result;
}

}  // namespace

Result<VtxLod> parseVtx(const RecordReader& vtx, size_t lod) {
    // Some studiomdl builds add 8 bytes to each group and strip without changing the version number.
    Result<VtxLod> parts = parseVtxLayout(vtx, lod, 0);
    if (!parts) {
        if (Result<VtxLod> extendedParts = parseVtxLayout(vtx, lod, 8)) {
            return extendedParts;
        }
    }
    return parts;
}

}  // namespace rigtailor::mdl
