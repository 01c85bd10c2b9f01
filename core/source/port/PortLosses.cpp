#include "core/source/port/PortLosses.h"

#include "core/base/Text.h"
#include "core/source/port/VertexColors.h"

namespace rigtailor::source {

void reportLosses(const Model& model, PortReport& report) {
    std::vector<std::string>& dropped = report.dropped;
    if (hasTexturedVertexColors(model)) {
        dropped.emplace_back("Vertex colors on textured materials. Bake them into the texture to keep them.");
    }
    if (!model.clips.empty()) {
        dropped.push_back(
            std::format("{} of its own: a player model plays the game's.", formatCount(model.clips.size(), "clip")));
    }
    if (!model.springRig.colliders.empty()) {
        dropped.push_back(std::format("{}: jiggle bones have angle limits instead.",
                                      formatCount(model.springRig.colliders.size(), "spring collider")));
    }
    std::vector<std::string> objectNames;
    for (const SceneObject& object : model.sceneObjects) {
        if (object.camera || object.light) {
            objectNames.push_back(object.name);
        }
    }
    addNamedEntry(dropped, objectNames, "camera or light", {}, "cameras and lights");
    FeatureCounts features = model.unreadFeatures;
    // These two describe the approximation of a $jigglebone by a spring, which a port does not use.
    features.erase("jiggle base spring");
    features.erase("jiggle axis constraint");
    for (const Expression& expression : model.expressions) {
        for (const auto& [name, count] : expression.formatData ? expression.formatData->features : FeatureCounts()) {
            features[name] += count;
        }
    }
    std::vector<std::string> featureNames;
    for (const auto& [name, count] : features) {
        featureNames.push_back(std::format("{} ({})", name, count));
    }
    addNamedEntry(dropped, featureNames, "other feature", "of the file");
}

}  // namespace rigtailor::source
