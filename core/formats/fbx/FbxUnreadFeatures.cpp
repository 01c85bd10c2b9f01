#include "core/formats/fbx/FbxUnreadFeatures.h"

#include "core/formats/fbx/FbxKeys.h"
#include "core/formats/fbx/FbxTake.h"

#include <set>

namespace rigtailor::fbx {
namespace {

struct UnreadObjectKind {
    std::string_view type;
    std::string_view subclass;  ///< Empty for any subclass.
    std::string_view feature;
};

constexpr auto unreadObjectKinds =
    std::to_array<UnreadObjectKind>({{"Constraint", "Character", "character definition"},
                                     {"Character", "", "character definition"},
                                     {"Constraint", "", "constraint"},
                                     {"Model", "Nurb", "NURBS surface"},
                                     {"Model", "Nurbs", "NURBS surface"},
                                     {"Model", "NurbsSurface", "NURBS surface"},
                                     {"Model", "TrimNurbsSurface", "NURBS surface"},
                                     {"Model", "Patch", "NURBS surface"},
                                     {"Model", "NurbsCurve", "curve"},
                                     {"Model", "Line", "curve"},
                                     {"Model", "CameraStereo", "stereo camera"},
                                     {"Deformer", "VertexCacheDeformer", "geometry cache"},
                                     {"Pose", "RestPose", "stored pose"},
                                     {"CharacterPose", "", "stored pose"},
                                     {"Audio", "", "audio clip"},
                                     {"CollectionExclusive", "", "display layer"},
                                     {"SelectionSet", "", "selection set"}});

/// Exporters that bake animation also write constant curves for properties such as visibility.
bool isVaryingCurve(const FbxObject& curve, const FbxDocument& document) {
    if (countKeys(*curve.record) < 2) {
        return false;
    }
    const Result<std::vector<float>> values = readKeyValues(*curve.record, document);
    return !values || std::ranges::adjacent_find(*values, std::not_equal_to()) != values->end();
}

/// Whether the layer `layerName` of `geometry` has a value other than 0 in its array `arrayName`.
bool hasNonzeroLayer(const FbxRecord& geometry, std::string_view layerName, std::string_view arrayName,
                     const FbxDocument& document) {
    const FbxRecord& array = geometry[layerName][arrayName];
    if (array.getArraySize() == 0) {
        return false;
    }
    // The array is decoded before the limits on geometry apply, so a long one is assumed to have a nonzero value.
    if (array.getArraySize() > document.content.size()) {
        return true;
    }
    const Result<std::vector<float>> values = document.readArray<float>(array);
    return !values || std::ranges::any_of(*values, [](float value) { return value != 0; });
}

/// Counts the settings of a mesh, camera or light that the model does not have.
void countUnreadSettings(const FbxObject& object, const FbxDocument& document, FeatureCounts& counts) {
    if (object.hasType("Geometry", "Mesh")) {
        if (hasNonzeroLayer(*object.record, "LayerElementEdgeCrease", "EdgeCrease", document) ||
            hasNonzeroLayer(*object.record, "LayerElementVertexCrease", "VertexCrease", document)) {
            ++counts["crease set"];
        }
        if ((*object.record)["Smoothness"].getNumber().value_or(0) > 0) {
            ++counts["subdivision surface"];
        }
    } else if (object.hasType("NodeAttribute", "Light")) {
        constexpr double directionalType = 1;
        constexpr double quadraticDecay = 2;
        const double type = object.getNumber("LightType", 0);
        if (type > 2) {
            ++counts["area or volume light shape"];
        }
        if (object.getNumber("CastShadows", 0) != 0 ||
            (type != directionalType && object.getNumber("DecayType", quadraticDecay) != quadraticDecay)) {
            ++counts["light shadow or decay setting"];
        }
    } else if (object.hasType("Model") && object.findPropertyInput("LookAtProperty") != nullptr) {
        ++counts["look-at target"];
    }
}

}  // namespace

FeatureCounts countUnreadFeatures(const FbxDocument& document) {
    FeatureCounts counts;
    std::set<const FbxObject*> visited;
    std::set<std::pair<const FbxObject*, std::string_view>> animatedProperties;
    for (const FbxObject& object : document.objects) {
        const auto* const kind = std::ranges::find_if(unreadObjectKinds, [&](const UnreadObjectKind& entry) {
            return object.hasType(entry.type, entry.subclass);
        });
        if (kind != unreadObjectKinds.end()) {
            ++counts[std::string(kind->feature)];
            continue;
        }
        countUnreadSettings(object, document, counts);
        for (const auto& [curveNode, property] : object.inputs) {
            if (property.empty() || !curveNode->hasType("AnimationCurveNode") ||
                findAnimatableProperty(object, property) || !visited.insert(curveNode).second) {
                continue;
            }
            for (const FbxConnection& curve : curveNode->inputs) {
                if (visited.insert(curve.object).second && isVaryingCurve(*curve.object, document)) {
                    animatedProperties.emplace(&object, property);
                }
            }
        }
    }
    for (const std::string_view property : animatedProperties | std::views::values) {
        ++counts[property == "Visibility" ? "visibility animation" : "animated property"];
    }
    return counts;
}

}  // namespace rigtailor::fbx
