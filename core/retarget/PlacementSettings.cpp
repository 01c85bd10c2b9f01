#include "core/retarget/PlacementSettings.h"

#include "core/base/SchemaTable.h"
#include "core/base/Text.h"

namespace rigtailor::retarget {
namespace {

template <class Owner>
Field<Owner> describeHeadHeight(std::optional<float> Owner::* member) {
    return describeField(member, "head_height", "Head height",
                         "Scale the character, in every clip, so that its head joint rests at this height")
        .range(minHeadHeight, maxHeadHeight, "m");
}

}  // namespace

RT_SCHEMA(
    ClipGoal,
    describeField(&T::hand, "hand", "Hand", "The hand that throws; if empty, the faster one").values({"left", "right"}),
    describeField(&T::aim, "aim_at", "Aim at",
                  "Rotate the character so that the throw, seen from above, passes through this point")
        .range(-maxGoalMeters, maxGoalMeters, "m"),
    describeField(&T::releaseSeconds, "release_at", "Release at",
                  "Delay the clip, or cut its start, so that the hand is fastest at this time")
        .range(0, maxReleaseSeconds, "s"),
    describeField(&T::endPosition, "arrive_at", "Arrive at", "Move the character so that its hips end over this point")
        .range(-maxGoalMeters, maxGoalMeters, "m"))
RT_SCHEMA(GoalSettings, flattenFields(&T::clip), describeHeadHeight(&T::headHeight))
RT_SCHEMA(StoredClipGoal, flattenFields(&T::goal), describeField(&T::clipName, "clip").required())
RT_SCHEMA(PlacementSettings, describeHeadHeight(&T::headHeight), describeField(&T::clips, "clips"))

PlacementGoal GoalSettings::toPlacementGoal() const {
    const auto getHandSide = [](ThrowingHand hand) {
        return hand == ThrowingHand::Left ? humanoid::Side::Left : humanoid::Side::Right;
    };
    return {headHeight, clip.endPosition, clip.aim, clip.releaseSeconds, clip.hand.transform(getHandSide)};
}

GoalSettings PlacementSettings::getGoal(std::string_view clipName) const {
    const auto entry = std::ranges::find(clips, toValidUtf8(clipName), &StoredClipGoal::clipName);
    return {entry == clips.end() ? ClipGoal() : entry->goal, headHeight};
}

void PlacementSettings::setGoal(std::string_view clipName, const ClipGoal& goal) {
    const std::string name = toValidUtf8(clipName);
    std::erase_if(clips, [&](const StoredClipGoal& entry) { return entry.clipName == name; });
    if (goal != ClipGoal()) {
        clips.push_back({goal, name});
    }
}

}  // namespace rigtailor::retarget
