#include "core/formats/fbx/FbxVersion6.h"

#include <set>

namespace rigtailor::fbx {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

/// The material property that each kind of texture layer replaces.
constexpr auto propertyOfTextureLayer =
    std::to_array<NamePair>({{"LayerElementTexture", "DiffuseColor"},
                             {"LayerElementEmissive_Textures", "EmissiveColor"},
                             {"LayerElementEmissiveTextures", "EmissiveColor"},
                             {"LayerElementTransparentTextures", "TransparentColor"},
                             {"LayerElementNormalMapTextures", "NormalMap"},
                             {"LayerElementBumpTextures", "Bump"}});
constexpr auto propertyOfTransformChannel =
    std::to_array<NamePair>({{"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}});
constexpr auto propertyOfAxisChannel = std::to_array<NamePair>({{"X", "d|X"}, {"Y", "d|Y"}, {"Z", "d|Z"}});

/// Returns the value of `name` in `table`, or else `name`.
std::string_view translateName(std::span<const NamePair> table, std::string_view name) {
    const auto found = std::ranges::find(table, name, &NamePair::first);
    return found == table.end() ? name : found->second;
}

class Version6Linker {
public:
    explicit Version6Linker(FbxDocument& document) : m_document(document) {}

    Status link(const FbxRecord& root) {
        for (const FbxRecord& record : root["Objects"].children) {
            const std::string_view name = stripClassName(record.getString());
            // The viewport cameras of the authoring tool are not part of the scene.
            if (record.getString(1) != "Camera" || !name.starts_with("Producer ")) {
                m_byName[record.getString()] =
                    &m_document.objects.emplace_back(&record, record.name, name, record.getString(1));
            }
        }
        for (const FbxRecord& connection : root["Connections"].findChildren("Connect")) {
            FbxObject* const from = findObject(connection.getString(1));
            FbxObject* const to = findObject(connection.getString(2));
            if (from != nullptr && to != nullptr && !connection.getString().starts_with('P')) {
                to->inputs.push_back({from, connection.getString(3)});
            }
        }
        // The loop appends objects, which invalidates iterators.
        for (const size_t index : std::views::iota(size_t{0}, m_document.objects.size())) {
            if (FbxObject& object = m_document.objects[index]; object.hasType("Model")) {
                extractGeometry(object);
                RT_CHECK(connectTexturesToMaterials(object));
            } else if (object.hasType("Geometry", "Mesh")) {
                extractShapes(object, object);
            }
        }
        for (const FbxRecord& take : root["Takes"].findChildren("Take")) {
            addTake(take);
        }
        return {};
    }

private:
    FbxObject* findObject(std::string_view qualifiedName) const {
        const auto found = m_byName.find(qualifiedName);
        return found == m_byName.end() ? nullptr : found->second;
    }

    void extractGeometry(FbxObject& node) {
        const std::string_view attributeName = (*node.record)["NodeAttributeName"].getString();
        if (!(*node.record)["Vertices"].exists()) {
            // An instance has only the attribute name of the node that contains the geometry.
            if (const auto found = m_geometryByName.find(attributeName);
                found != m_geometryByName.end() && !attributeName.empty() && node.findInputs("Geometry").empty()) {
                node.inputs.push_back({found->second});
            }
            return;
        }
        FbxObject& geometry = m_document.addInput(node, {node.record, "Geometry", node.name, "Mesh"});
        m_geometryByName[attributeName] = &geometry;
        for (const FbxObject* deformer : node.findInputs("Deformer")) {
            geometry.inputs.push_back({deformer});
        }
        extractShapes(node, geometry);
    }

    void extractShapes(const FbxObject& owner, FbxObject& geometry) {
        for (FbxObject* channel : m_document.extractNestedShapes(geometry)) {
            m_shapeChannels[{&owner, channel->name}] = channel;
        }
    }

    /// Gives each material of `node` the textures of the first polygon that uses it.
    Status connectTexturesToMaterials(const FbxObject& node) {
        const std::vector<const FbxObject*> materials = node.findInputs("Material");
        const std::vector<const FbxObject*> textures = node.findInputs("Texture");
        if (materials.empty() || textures.empty()) {
            return {};
        }
        RT_TRY(const auto slots,
               m_document.readArray<std::int32_t>((*node.record)["LayerElementMaterial"]["Materials"]));
        std::set<std::string_view> layerNames;
        for (const FbxRecord& layer : node.record->children) {
            if (!layer["TextureId"].exists() || !layerNames.insert(layer.name).second) {
                continue;
            }
            RT_TRY(const auto textureIds, m_document.readArray<std::int32_t>(layer["TextureId"]));
            const std::string_view property = translateName(propertyOfTextureLayer, layer.name);
            // An array with one element applies to all polygons.
            const size_t polygonCount = textureIds.size() == 1 ? std::max<size_t>(slots.size(), 1) : textureIds.size();
            for (size_t polygon = 0; polygon < polygonCount; ++polygon) {
                const int slot = slots.empty() ? 0 : slots[std::min(polygon, slots.size() - 1)];
                const int textureId = textureIds[std::min(polygon, textureIds.size() - 1)];
                if (isIndexBelow(slot, materials.size()) && isIndexBelow(textureId, textures.size()) &&
                    m_texturedProperties.emplace(materials[slot], property).second) {
                    findObject(materials[slot]->record->getString())->inputs.push_back({textures[textureId], property});
                }
            }
        }
        return {};
    }

    void addTake(const FbxRecord& take) {
        FbxObject& stack = m_document.objects.emplace_back(&take, "AnimationStack", take.getString());
        FbxObject& layer = m_document.addInput(stack, {&take, "AnimationLayer"});
        for (const FbxRecord& animatedObject : take.children) {
            FbxObject* const target = findObject(animatedObject.getString());
            if (target == nullptr) {
                continue;
            }
            for (const FbxRecord& channel : animatedObject.findChildren("Channel")) {
                if (channel.getString() == "Transform") {
                    for (const FbxRecord& part : channel.findChildren("Channel")) {
                        addCurveNode(part, layer, *target, translateName(propertyOfTransformChannel, part.getString()));
                    }
                } else if (const auto shape = m_shapeChannels.find({target, channel.getString()});
                           shape != m_shapeChannels.end()) {
                    addCurveNode(channel, layer, *shape->second, "DeformPercent");
                } else {
                    addCurveNode(channel, layer, *target, channel.getString());
                }
            }
        }
    }

    void addCurveNode(const FbxRecord& channel, FbxObject& layer, FbxObject& target, std::string_view property) {
        FbxObject& curveNode = m_document.addInput(layer, {&channel, "AnimationCurveNode"});
        target.inputs.push_back({&curveNode, property});
        if (!channel["Channel"].exists()) {
            m_document.addInput(curveNode, {&channel, "AnimationCurve"}, "d|DeformPercent");
        }
        for (const FbxRecord& axis : channel.findChildren("Channel")) {
            m_document.addInput(curveNode, {&axis, "AnimationCurve"},
                                translateName(propertyOfAxisChannel, axis.getString()));
        }
    }

    FbxDocument& m_document;
    std::map<std::string_view, FbxObject*> m_byName;
    std::map<std::string_view, const FbxObject*> m_geometryByName;
    std::map<std::pair<const FbxObject*, std::string_view>, FbxObject*> m_shapeChannels;
    std::set<std::pair<const FbxObject*, std::string_view>> m_texturedProperties;
};

}  // namespace

Status linkVersion6Objects(const FbxRecord& root, FbxDocument& document) {
    return Version6Linker(document).link(root);
}

}  // namespace rigtailor::fbx
