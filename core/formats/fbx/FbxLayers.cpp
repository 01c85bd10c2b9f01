#include "core/formats/fbx/FbxLayers.h"

namespace rigtailor::fbx {
namespace {

struct LayerFormat {
    FbxLayerKind kind;
    std::string_view record;
    std::string_view values;
    std::string_view indices;
    size_t componentCount;
};

constexpr auto layerFormats =
    std::to_array<LayerFormat>({{FbxLayerKind::Normal, "LayerElementNormal", "Normals", "NormalsIndex", 3},
                                {FbxLayerKind::Uv, "LayerElementUV", "UV", "UVIndex", 2},
                                {FbxLayerKind::Color, "LayerElementColor", "Colors", "ColorIndex", 4},
                                {FbxLayerKind::Tangent, "LayerElementTangent", "Tangents", "TangentsIndex", 3},
                                {FbxLayerKind::Binormal, "LayerElementBinormal", "Binormals", "BinormalsIndex", 3}});

/// Returns the element of a layer's arrays that each corner uses.
std::vector<std::int32_t> computeMappedIndices(std::string_view mapping, const FbxPolygons& polygons) {
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") {
        return {polygons.pointOfCorner.begin(), polygons.pointOfCorner.end()};
    }
    std::vector<std::int32_t> indices(polygons.pointOfCorner.size());
    for (size_t polygon = 0; mapping == "ByPolygon" && polygon < polygons.count(); ++polygon) {
        std::fill_n(indices.begin() + polygons.firstCorners[polygon], polygons.getCornerCount(polygon), polygon);
    }
    return indices;
}

}  // namespace

Status FbxLayer::decode(const FbxDocument& document) {
    RT_TRY(values, document.readArray<float>(*valueRecord));
    if (!areNumbersInRange(values)) {
        std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.0F);
    }
    if (indexRecord != nullptr) {
        RT_TRY(entryOfCorner, document.readArray<std::int32_t>(*indexRecord));
    }
    return {};
}

bool FbxLayer::mapToCorners(const FbxPolygons& polygons) {
    const size_t cornerCount = polygons.pointOfCorner.size();
    const auto entryCount = static_cast<std::int32_t>(values.size() / componentCount);
    if (values.size() % componentCount != 0) {
        return false;
    }
    const std::string_view mapping = (*record)["MappingInformationType"].getString();
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint" || mapping == "ByPolygon" ||
        mapping == "AllSame") {
        const std::vector<std::int32_t> stored = std::exchange(entryOfCorner, computeMappedIndices(mapping, polygons));
        for (std::int32_t& entry : entryOfCorner) {
            entry = stored.empty() ? entry : entry < std::ssize(stored) ? stored[entry] : entryCount;
        }
    }
    if (entryOfCorner.empty() || entryOfCorner.size() < cornerCount) {
        return entryOfCorner.empty() && std::cmp_less_equal(cornerCount, entryCount);
    }
    entryOfCorner.resize(cornerCount);
    const auto [lowest, highest] = std::ranges::minmax(entryOfCorner);
    if (lowest == -1) {
        // A corner without a value gets zeros.
        std::ranges::replace(entryOfCorner, -1, entryCount);
        values.resize(values.size() + componentCount);
    }
    return lowest >= -1 && highest < entryCount;
}

std::vector<FbxLayer> findFbxLayers(const FbxRecord& geometry) {
    std::vector<FbxLayer> layers;
    for (const LayerFormat& format : layerFormats) {
        bool isFirst = true;
        for (const FbxRecord& record : geometry.findChildren(format.record)) {
            const std::string_view mapping = record["MappingInformationType"].getString();
            if (record[format.values].getArraySize() == 0 || mapping == "NoMappingInformation" || mapping == "ByEdge") {
                continue;
            }
            const bool isDirect = record["ReferenceInformationType"].getString() == "Direct";
            layers.push_back({format.kind, &record, &record[format.values],
                              isDirect ? nullptr : &record[format.indices], format.componentCount,
                              std::exchange(isFirst, false) && format.kind < FbxLayerKind::Tangent});
            if (format.kind != FbxLayerKind::Uv && format.kind != FbxLayerKind::Color) {
                break;
            }
        }
    }
    return layers;
}

}  // namespace rigtailor::fbx
