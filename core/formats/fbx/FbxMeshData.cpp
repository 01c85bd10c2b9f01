#include "core/formats/fbx/FbxMeshData.h"

#include "core/model/MeshSpace.h"

namespace rigtailor::fbx {
namespace {

LodSettings readLodSettings(const FbxObject& group, double metersPerUnit) {
    // Property lookup takes linear time, so the number of levels with settings is bounded.
    constexpr size_t maxLevelCount = 64;
    const std::vector<const FbxObject*> attributes = group.findInputs("NodeAttribute");
    const FbxObject& attribute = attributes.empty() ? group : *attributes[0];
    const auto readLength = [&](std::string_view name, double factor) {
        const double value = attribute.getNumber(name, 0);
        return std::abs(value) < 1e12 ? value * factor : 0;
    };
    LodSettings settings{.isPercentage = attribute.getNumber("ThresholdsUsedAsPercentage", 0) != 0,
                         .isWorldSpace = attribute.getNumber("WorldSpace", 0) != 0};
    const size_t levelCount = std::min(group.findInputs("Model").size(), maxLevelCount);
    for (size_t level = 0; level < levelCount; ++level) {
        const double mode = attribute.getNumber(std::format("DisplayLevels|Level{}", level), 0);
        settings.displayModes.push_back(isIndexBelow(mode, 3) ? static_cast<int>(mode) : 0);
        const std::string name = std::format("Thresholds|Level{}", level);
        if (settings.thresholds.size() == level && attribute.findProperty(name).getNumber()) {
            settings.thresholds.push_back(readLength(name, settings.isPercentage ? 1 : metersPerUnit));
        }
    }
    if (attribute.getNumber("MinMaxDistance", 0) != 0) {
        settings.visibleRange.emplace(readLength("MinDistance", metersPerUnit),
                                      readLength("MaxDistance", metersPerUnit));
    }
    return settings;
}

}  // namespace

Status readSkinningMethod(const FbxMeshInstance& instance, std::span<const std::uint32_t> pointOfVertex,
                          FbxDeformerContext& context, SourceGeometry& geometry) {
    for (const FbxObject* skin : instance.geometry->findInputs("Deformer", "Skin")) {
        const FbxRecord& record = *skin->record;
        const std::string_view type = record["SkinningType"].getString();
        if (type != "DualQuaternion" && type != "Blend") {
            continue;
        }
        geometry.skinningType = type;
        if (type == "Blend") {
            RT_CHECK(context.reserveEntries(std::max(
                {record["Indexes"].getArraySize(), record["BlendWeights"].getArraySize(), pointOfVertex.size()})));
            RT_TRY(const auto points, context.document.readArray<std::int32_t>(record["Indexes"]));
            RT_TRY(const auto weights, context.document.readArray<float>(record["BlendWeights"]));
            std::vector<float> weightOfPoint(instance.pointCount());
            for (const auto& [point, weight] : std::views::zip(points, weights)) {
                if (isIndexBelow(point, weightOfPoint.size()) && weight > 0) {
                    weightOfPoint[point] = std::min(weight, 1.0F);
                }
            }
            for (const std::uint32_t point : pointOfVertex) {
                geometry.blendWeights.push_back(weightOfPoint[point]);
            }
        }
        break;
    }
    return {};
}

FormatDataPointer FbxMeshDataReader::createMeshData(const FbxNode& node, SourceGeometry geometry) {
    auto data = std::make_shared<MeshData>();
    data->format = FileFormat::Fbx;
    if (!geometry.skinningType.empty()) {
        data->features["dual quaternion skin"] = 1;
    }
    data->geometry = std::make_shared<const SourceGeometry>(std::move(geometry));
    data->lodSettings = findLodSettings(node);
    if (data->lodSettings && node.lodLevel < std::ssize(data->lodSettings->thresholds)) {
        data->features["LOD distance"] = 1;
    }
    const Affine3f nodeFromMesh = Eigen::Scaling(node.metersPerUnit) * node.getNodeFromGeometry();
    data->meshFromNode = invertTransform(nodeFromMesh).value_or(Affine3f::Identity());
    const auto toMeters = [&](const Vector3d& vector) { return Vector3f(vector.cast<float>() * node.metersPerUnit); };
    data->pivots = {toMeters(node.rotationOffset), toMeters(node.rotationPivot), toMeters(node.scalingOffset),
                    toMeters(node.scalingPivot)};
    if (node.parent != noBone) {
        data->parentName = m_nodes.nodes[node.parent].object->name;
    }
    data->culling = (*node.object->record)["Culling"].getString();
    return data;
}

std::shared_ptr<const LodSettings> FbxMeshDataReader::findLodSettings(const FbxNode& node) {
    if (node.lodGroup.empty()) {
        return nullptr;
    }
    BoneIndex group = node.parent;
    while (m_nodes.nodes[group].object->subclass != "LodGroup") {
        group = m_nodes.nodes[group].parent;
    }
    std::shared_ptr<const LodSettings>& settings = m_settingsOfGroup[group];
    if (!settings) {
        settings =
            std::make_shared<const LodSettings>(readLodSettings(*m_nodes.nodes[group].object, m_nodes.metersPerUnit));
    }
    return settings;
}

void recordNodeScale(Mesh& mesh) {
    auto data = std::make_shared<MeshData>(*findMeshData(mesh));
    data->nodeScale = computeVolumeScale(data->meshFromNode);
    mesh.formatData = std::move(data);
}

void mirrorMeshData(Mesh& mesh) {
    auto data = std::make_shared<MeshData>(*findMeshData(mesh));
    data->meshFromNode.matrix().row(0) *= -1;
    data->meshFromNode.matrix().col(0) *= -1;
    NodePivots& pivots = data->pivots;
    for (Vector3f* vector :
         {&pivots.rotationOffset, &pivots.rotationPivot, &pivots.scalingOffset, &pivots.scalingPivot}) {
        vector->x() *= -1;
    }
    mesh.formatData = std::move(data);
}

}  // namespace rigtailor::fbx
