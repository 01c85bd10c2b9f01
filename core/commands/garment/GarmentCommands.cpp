#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/operations/garment/GarmentOperations.h"

#include <nlohmann/json.hpp>

#include <format>
#include <ranges>

namespace rigtailor::commands {
namespace {

using namespace garment;
using namespace operations;

constexpr int fitDecimals = 5;

Json serializeMillimeters(float meters) {
    return toRoundedJson(1000.0 * meters, 2);
}

Json serializeRigidGroup(const GarmentBinding& binding, const RigidGroup& group, const PartTransform& transform,
                         const VertexWeights& weights, const GroupMetrics& metrics) {
    Json reply{{"name", group.name}, {"objects", Json::array()}, {"vertices", group.vertices.size()}};
    for (const size_t object : group.objects) {
        reply["objects"].push_back(binding.objects[object].mesh.name);
    }
    reply["scale"] = toRoundedJson(transform.scale, fitDecimals);
    reply["centre"] = toRoundedJsonArray(transform.center.cast<double>(), fitDecimals);
    reply["weights"] = Json::object();
    for (const auto& [bone, weight] : weights) {
        if (weight > 0) {
            reply["weights"][binding.body->model.skeleton.bones[bone].name] = toRoundedJson(weight, fitDecimals);
        }
    }
    reply["growth"] = toRoundedJson(group.adjustment.scale, fitDecimals);
    reply["shift_mm"] = serializeMillimeters(transform.scale * group.adjustment.restTranslation.norm());
    reply["distortion_mm"] = {{"shape", serializeMillimeters(metrics.distortion)},
                              {"as_cloth", serializeMillimeters(metrics.clothDistortion)},
                              {"clips_average", serializeMillimeters(metrics.averageModeDistortion)},
                              {"clips_dominant", serializeMillimeters(metrics.dominantModeDistortion)}};
    reply["poke_through_mm"] = serializeMillimeters(metrics.depth);
    return reply;
}

void replyWithFit(CommandOutput& output, const FittedGarments& fitted) {
    const auto& [binding, rigidity, metrics, transforms, weights] = fitted;
    const size_t clothCount = std::ranges::count(rigidity.groupByVertex, -1);
    output.text =
        std::format("Fitted {}: {}, and {} of cloth.\n", formatCount(binding.objects.size(), "object"),
                    formatCount(rigidity.groups.size(), "rigid part"), formatCount(clothCount, "vertex", "vertices"));
    if (clothCount > 0) {
        output.text += std::format("The cloth penetrates the skin by at most {:.1f} mm.\n", 1000 * metrics.clothDepth);
    }
    if (!rigidity.groups.empty()) {
        output.text += std::format("\n{:<52}{:<29}\n{:<24}{:>9}{:>7}{:>7}  {:>9}{:>9}{:>9}{:>9}  {}\n", "",
                                   "Distortion, mm", "Part", "Vertices", "Scale", "Factor", "At rest", "Averaged",
                                   "Dominant", "Depth mm", "Main bone");
    }
    output.fields["groups"] = Json::array();
    for (size_t index = 0; index < rigidity.groups.size(); ++index) {
        const RigidGroup& group = rigidity.groups[index];
        const GroupMetrics& measured = metrics.groups[index];
        const BoneWeight& dominant = weights[index][0];
        output.fields["groups"].push_back(
            serializeRigidGroup(binding, group, transforms[index], weights[index], measured));
        output.text += std::format(
            "{:<24}{:>9}{:>7.3f}{:>7.3f}  {:>9.1f}{:>9.1f}{:>9.1f}{:>9.1f}  {}\n", group.name, group.vertices.size(),
            transforms[index].scale, group.adjustment.scale, 1000 * measured.distortion,
            1000 * measured.averageModeDistortion, 1000 * measured.dominantModeDistortion, 1000 * measured.depth,
            dominant.weight > 0 ? binding.body->model.skeleton.bones[dominant.bone].name : "none");
    }
    for (const auto& [object, setting] : std::views::zip(binding.objects, rigidity.settings)) {
        const Json rigid = std::visit([](const auto& value) { return Json(value); }, setting.value);
        output.fields["objects"].push_back(
            {{"name", object.key}, {"vertices", object.mesh.positions.size()}, {"rigid", rigid}});
    }
    output.fields["cloth"] = {{"vertices", clothCount}, {"poke_through_mm", serializeMillimeters(metrics.clothDepth)}};
    replyWithWrittenFiles(output);
}

void replyWithAdjustedParts(CommandOutput& output, const std::vector<std::string>& names,
                            const AdjustPartsArguments& arguments) {
    output.fields["changed"] = names;
    output.text = names.empty() ? "No part has changed.\n"
                                : std::format("{} {}.\n", arguments.isReset ? "Reset" : "Adjusted", formatList(names));
}

}  // namespace

std::vector<Command> createGarmentCommands() {
    using enum CommandKind;
    return {
        createCommand({"garment.fit", Job, "Fit garments to a body, with rigid parts that keep their shape", "fit"},
                      fitGarments, replyWithFit),
        createCommand({"garment.set_role", Edit, "Set a model's role: base body, target body or garment"},
                      setGarmentRole),
        createCommand({"garment.set_options", Edit, "Set a body's shape, and how garments are fitted to it"},
                      setFitOptions),
        createCommand({"garment.set_rigid", Edit, "Set the rigidity of a garment object"}, setObjectRigidity),
        createCommand({"garment.paint", Edit, "Paint the per-vertex rigidity of a garment object"},
                      paintObjectRigidity),
        createCommand({"garment.grow", Edit, "Resolve penetration of rigid parts into the body's current shape"},
                      adjustGarmentParts, replyWithAdjustedParts),
    };
}

}  // namespace rigtailor::commands
