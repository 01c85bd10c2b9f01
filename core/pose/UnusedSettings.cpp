#include "core/pose/UnusedSettings.h"

#include "core/base/Text.h"

#include <ranges>

namespace rigtailor::pose {
namespace {

void checkMontages(const PoseStack& stack, Diagnostics& diagnostics) {
    const auto addWarning = [&](const std::string& text) {
        diagnostics.push_back(makeWarning("pose.no-effect", {}, text));
    };
    const std::vector<ScheduledMontage> schedule = computeMontageSchedule(stack);
    for (const auto& montage : stack.montages) {
        const MontageSettings& settings = montage->settings;
        if (settings.mask != MontageMask::Custom && !settings.maskRoots.empty()) {
            addWarning("The montage '" + settings.id + "' ignores its 'mask_roots'. Set its 'mask' to custom.");
        }
        if (settings.start && !std::ranges::contains(schedule, montage.get(), &ScheduledMontage::montage)) {
            addWarning("The montage '" + settings.id +
                       "' is dropped: it starts during one that is not interruptible. Start it later.");
        }
    }
    const std::vector<MontageSettings>& all = stack.settings.montages;
    for (const MontageSettings& settings : all) {
        // A duplicate ID is valid if it has a start time and the same clip: the timeline plays one montage twice.
        const MontageSettings& first = *std::ranges::find(all, settings.getId(), &MontageSettings::getId);
        if (&first != &settings && (!settings.start || first.clip != settings.clip)) {
            addWarning("Two montages have the ID '" + settings.getId() +
                       "', and play_montage finds only the first. Give each a unique 'id'.");
        }
    }
}

void checkGripNodes(const PoseStack& stack, Diagnostics& diagnostics) {
    std::vector<std::string> propNodes;
    if (stack.attachedProp) {
        propNodes.append_range(std::views::keys(stack.attachedProp->source->propFromNode));
    }
    for (const HandEffector& hand : stack.hands->hands) {
        const std::vector<std::string>& names = hand.settings.sockets;
        const bool isDefaultName = names.size() == 1 && names.front() == (hand.side == 0 ? "grip_left" : "grip_right");
        if (hand.followsBone && !names.empty() && (stack.attachedProp || !isDefaultName)) {
            diagnostics.push_back(
                makeWarning("pose.no-effect", {}, "No node is named {}, so the {} hand follows '{}'.{}",
                            formatList(names), hand.side == 0 ? "left" : "right", hand.settings.fallbackBone,
                            propNodes.empty() ? std::string() : " The prop has " + formatList(propNodes) + "."));
        }
    }
}

}  // namespace

Diagnostics findUnusedSettings(const PoseStack& stack) {
    Diagnostics diagnostics;
    checkMontages(stack, diagnostics);
    if (stack.hands) {
        checkGripNodes(stack, diagnostics);
    }
    return diagnostics;
}

}  // namespace rigtailor::pose
