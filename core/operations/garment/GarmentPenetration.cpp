#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/garment/FitMetrics.h"
#include "core/garment/PokeThrough.h"
#include "core/operations/garment/GarmentSetup.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace rigtailor::operations {
namespace {

using namespace garment;

Status checkGroupName(const Rigidity& rigidity, const std::string& name) {
    const auto names = rigidity.groups | std::views::transform(&RigidGroup::name) | std::ranges::to<std::vector>();
    if (name.empty() || std::ranges::contains(names, name)) {
        return {};
    }
    return makeError("garment.unknown-group", {}, "There is no rigid part '{}'. The garments have {}.", name,
                     names.empty() ? "none" : formatList(names, 12));
}

/// Replaces all stored adjustments in `setup`, so that none remains for a deleted part.
void storeAdjustments(const GarmentBinding& binding, const Rigidity& rigidity, GarmentSetup& setup) {
    const auto getAdjustments = [&](const GarmentObject& object) -> std::vector<PartAdjustment>& {
        return setup.garments[object.file].section.edits[object.key].adjustments;
    };
    for (const GarmentObject& object : binding.objects) {
        getAdjustments(object).clear();
    }
    for (const RigidGroup& group : rigidity.groups) {
        if (!group.adjustment.isIdentity()) {
            const auto vertex = group.vertices[std::ranges::max_element(group.rigidities) - group.rigidities.begin()];
            auto& stored =
                getAdjustments(binding.objects[binding.findObjectIndex(vertex)]).emplace_back(group.adjustment);
            stored.restAnchor = binding.surface.positions[vertex];
        }
    }
}

}  // namespace

Result<std::vector<std::string>> resolvePenetrations(const BoundGarmentSetup& bound, const std::string& groupName,
                                                     GarmentSetup& setup, Diagnostics& diagnostics,
                                                     const JobControl& job) {
    const GarmentBinding& binding = bound.binding;
    const FitOptions& options = setup.body->section.options;
    Diagnostics ignoredDiagnostics;
    Rigidity rigidity = computeRigidity(binding, setup.collectEdits(), ignoredDiagnostics);
    RT_CHECK(checkGroupName(rigidity, groupName));
    RT_TRY(const auto metrics, measureFit(binding, rigidity, *bound.bodyMesh, options, job.createSubrange(0, 0.3)));
    const std::vector<Vector3f> body = applyShapes(*bound.bodyMesh, options.shape);
    const GarmentFit fit = computeGarmentFit(binding, rigidity, body, options.scalesOffsets);
    const SkinProbe skin(binding, body);
    std::vector<std::string> adjustedNames;
    std::vector<std::string> oversizedParts;
    for (size_t index = 0; index < rigidity.groups.size(); ++index) {
        RigidGroup& group = rigidity.groups[index];
        if (groupName.empty() ? !metrics.groups[index].isPenetrating() : group.name != groupName) {
            continue;
        }
        RT_CHECK(job.reportProgress(0.3 + 0.7 * index / static_cast<double>(rigidity.groups.size()),
                                    "Resolving penetration"));
        // Authored penetration, such as toes inside a shoe, is removed only on a second request.
        const float allowedDepth = metrics.groups[index].isPenetrating() ? metrics.groups[index].originalDepth : 0;
        const PenetrationResult part = resolvePenetration(binding, rigidity, index, fit, skin, allowedDepth);
        if (part.adjustment.scale > 1.15F && part.adjustment != group.adjustment) {
            oversizedParts.push_back(std::format("'{}' by {:.0f}%", group.name, 100 * (part.adjustment.scale - 1)));
        }
        if (part.adjustment != group.adjustment) {
            group.adjustment = part.adjustment;
            adjustedNames.push_back(group.name);
        }
        if (part.residualDepth > depthTolerance) {
            diagnostics.push_back(makeWarning("garment.still-sunk", {},
                                              "'{}' still penetrates the skin by {} mm after scaling. Lower its "
                                              "rigidity there, split it into parts, or remodel it.",
                                              group.name, formatFixed(1000 * (part.residualDepth + allowedDepth), 1)));
        }
    }
    if (!oversizedParts.empty()) {
        diagnostics.push_back(makeWarning("garment.grown-much", {},
                                          "Scaled {}, which may look too large or intersect other garments. If so, "
                                          "reset it and lower the rigidity instead.",
                                          formatList(oversizedParts)));
    }
    storeAdjustments(binding, rigidity, setup);
    return adjustedNames;
}

Result<std::vector<std::string>> resetPartAdjustments(const GarmentBinding& binding, const std::string& groupName,
                                                      GarmentSetup& setup) {
    Diagnostics ignoredDiagnostics;
    Rigidity rigidity = computeRigidity(binding, setup.collectEdits(), ignoredDiagnostics);
    RT_CHECK(checkGroupName(rigidity, groupName));
    std::vector<std::string> changed;
    for (RigidGroup& group : rigidity.groups) {
        if (!group.adjustment.isIdentity() && (groupName.empty() || group.name == groupName)) {
            group.adjustment = {};
            changed.push_back(group.name);
        }
    }
    storeAdjustments(binding, rigidity, setup);
    return changed;
}

}  // namespace rigtailor::operations
