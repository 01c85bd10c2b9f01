#include "core/operations/map/MapOperations.h"

#include "core/base/Text.h"
#include "core/humanoid/export/MapFile.h"
#include "core/operations/map/MapArguments.h"
#include "core/operations/map/MapTransaction.h"

namespace rigtailor::operations {
namespace {

using namespace humanoid;

template <class Owner>
Field<Owner> describeMapProfile(std::optional<MapProfile> Owner::* member) {
    return describeArgument(member, "profile", "Which roles are required; strict adds the neck", "--profile PROFILE")
        .values({"vrm", "strict"});
}

Result<MapTransaction> beginMapTransaction(Context& context, AssetId assetId) {
    RT_TRY(LoadedModel loaded, context.loadModel(assetId));
    return MapTransaction(std::move(loaded));
}

Result<MapReply> storeMap(Context& context, const LoadedModel& loaded, std::string label) {
    context.editModel(loaded.settings, std::move(label));
    return createMapReply(context, loaded);
}

Result<MapReply> storeMapAndIk(Context& context, LoadedModel loaded, const std::optional<RigIkLayers>& rigIk,
                               std::string label) {
    if (rigIk) {
        RT_CHECK(replaceRigIkLayers(context, loaded, *rigIk));
    }
    return storeMap(context, loaded, std::move(label));
}

std::string formatAssignmentLabel(Role role, const std::string& bone) {
    return bone.empty() ? "Clear " + formatRole(role) : std::format("Map {} to {}", formatRole(role), bone);
}

void reassignBone(HumanoidMap& map, Role role, BoneIndex bone) {
    std::ranges::replace(map.values, bone, noBone);
    map[role] = bone;
}

}  // namespace

RT_SCHEMA(InspectMapArguments, describeModelPath(&T::path), describeAssetId(&T::assetId),
          describeRoleOverrides(&T::overrides), describeMapProfile(&T::profile),
          describeArgument(&T::mapFile, "load", "Start from a map that was exported as JSON", "--load FILE"),
          describeArgument(&T::exportKind, "export",
                           "Write the map, or a copy of the model with standard bone names or in a T-pose",
                           "--export KIND")
              .values({"json", "godot", "unity", "renamed", "tpose"}),
          describeArgument(&T::output, "out", "The file to export to", "--out FILE"),
          describeArgument(&T::namingScheme, "names", "The bone names of a copy of the model", "--names SCHEME")
              .values({"vrm", "mixamo", "unreal"}),
          describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))
RT_SCHEMA(DetectMapArguments, describeAssetId(&T::assetId),
          describeArgument(&T::keepsOverrides, "keep_overrides", "Keep the user's overrides (default: true)"))
RT_SCHEMA(SetMapArguments, describeAssetId(&T::assetId),
          describeArgument(&T::overrides, "overrides",
                           "Bones by role; null drops an override, and \"\" unmaps the role"),
          describeMapProfile(&T::profile),
          describeArgument(&T::rigIk, "rig_ik", "An object with hand_ik and look_at, as animation.upsert takes them"),
          describeArgument(&T::removesMap, "remove", "Drop the stored map and its overrides first"))
RT_SCHEMA(AssignBoneArguments, describeAssetId(&T::assetId),
          describeArgument(&T::roleName, "role", "Such as leftUpperArm").required(),
          describeArgument(&T::boneName, "bone", "The bone's name, or \"\" for none").required(),
          describeArgument(&T::isMirrored, "mirror", "Also assign the mirror bone to the opposite role"))
RT_SCHEMA(MirrorMapArguments, describeAssetId(&T::assetId),
          describeArgument(&T::direction, "from", "The side to copy").values({"left", "right"}).required())
RT_SCHEMA(LoadMapArguments, describeAssetId(&T::assetId),
          describeArgument(&T::mapFile, "file", "The map's file").required())

Result<MapReply> getMap(Context& context, const AssetArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    return createMapReply(context, loaded);
}

Result<MapReply> detectMap(Context& context, const DetectMapArguments& arguments) {
    RT_TRY(MapTransaction transaction, beginMapTransaction(context, arguments.assetId));
    transaction.redetectMap();
    if (!arguments.keepsOverrides) {
        transaction.storedMap().overrides.clear();
    }
    return storeMap(context, transaction.loaded(), arguments.keepsOverrides ? "Auto-match" : "Reset to detected");
}

Result<MapReply> setMap(Context& context, const SetMapArguments& arguments) {
    const auto& [assetId, overrides, profile, rigIk, removesMap] = arguments;
    RT_TRY(LoadedModel loaded, context.loadModel(assetId));
    if (removesMap) {
        loaded.settings.map.reset();
        if (overrides.empty() && !profile) {
            return storeMapAndIk(context, std::move(loaded), rigIk, "Remove map");
        }
    }
    MapTransaction transaction(std::move(loaded));
    std::string label = profile ? "Change map profile" : "Change rig IK";
    if (profile) {
        transaction.storedMap().profile = getProfileName(*profile);
    }
    for (const auto& [name, boneName] : overrides) {
        // A manually edited project may contain a key that is not a role name.
        if (!boneName && !std::ranges::contains(getAllRoleNames(), name) &&
            transaction.storedMap().overrides.erase(name) > 0) {
            label = "Forget " + name;
            continue;
        }
        RT_TRY(const Role role, findRole(name));
        if (!boneName) {
            transaction.storedMap().overrides.erase(getRoleName(role));
            label = "Reset " + formatRole(role);
            continue;
        }
        RT_TRY(const BoneIndex bone, transaction.names().requireBone(*boneName));
        transaction.storedMap().overrides[getRoleName(role)] = transaction.names().getStoredName(bone);
        label = formatAssignmentLabel(role, transaction.names().getDisplayName(bone));
    }
    return storeMapAndIk(context, transaction.loaded(), rigIk,
                         overrides.size() > 1 ? "Change " + formatCount(overrides.size(), "role") : std::move(label));
}

Result<MapReply> assignBone(Context& context, const AssignBoneArguments& arguments) {
    RT_TRY(MapTransaction transaction, beginMapTransaction(context, arguments.assetId));
    RT_TRY(const Role role, findRole(arguments.roleName));
    RT_TRY(const BoneIndex bone, transaction.names().requireBone(arguments.boneName));
    const EffectiveMap& original = transaction.originalMap();
    HumanoidMap map = original.map;
    reassignBone(map, role, bone);
    const bool isMirrored = arguments.isMirrored && getSide(role) != Side::Center;
    const std::string boneName = transaction.names().getDisplayName(bone);
    std::optional<BoneIndex> mirrorBone;
    if (isMirrored) {
        mirrorBone = bone == noBone ? std::optional(noBone) : findMirrorBone(transaction.model(), original.map, bone);
    }
    if (mirrorBone) {
        reassignBone(map, getMirrorRole(role), *mirrorBone);
    } else if (isMirrored) {
        context.diagnostics.push_back(makeInfo("map.no-twin", {}, "'{}' has no mirror bone, so the {} is not mirrored.",
                                               boneName, formatRole(getMirrorRole(role))));
    }
    // Restore a role's detected bone once no other role uses it.
    for (const Role other : getAllRoles()) {
        const BoneIndex detected = original.detected[other];
        if (!original.map.hasRole(other) && !map.hasRole(other) && detected != noBone &&
            original.map.findRole(detected) && !map.findRole(detected) && other != role) {
            reassignBone(map, other, detected);
        }
    }
    transaction.assignChangedRoles(map);
    transaction.assignRole(role, map[role]);
    if (mirrorBone) {
        transaction.assignRole(getMirrorRole(role), *mirrorBone);
    }
    const std::string label = formatAssignmentLabel(role, boneName) + (mirrorBone ? ", mirrored" : "");
    return storeMap(context, transaction.loaded(), label);
}

Result<MapReply> mirrorMap(Context& context, const MirrorMapArguments& arguments) {
    RT_TRY(MapTransaction transaction, beginMapTransaction(context, arguments.assetId));
    const Side from = arguments.direction == MirrorDirection::LeftToRight ? Side::Left : Side::Right;
    const HumanoidMap& original = transaction.originalMap().map;
    HumanoidMap map = original;
    for (const Role role : getAllRoles()) {
        const bool isCopied = getSide(role) == from && original.hasRole(role);
        const auto mirrorBone = isCopied ? findMirrorBone(transaction.model(), original, original[role]) : std::nullopt;
        const auto mirrorBoneRole = mirrorBone ? original.findRole(*mirrorBone) : std::nullopt;
        if (mirrorBone && (!mirrorBoneRole || getSide(*mirrorBoneRole) == getOppositeSide(from))) {
            reassignBone(map, getMirrorRole(role), *mirrorBone);
        }
    }
    transaction.assignChangedRoles(map);
    const char* label = from == Side::Left ? "Mirror left to right" : "Mirror right to left";
    return storeMap(context, transaction.loaded(), label);
}

Result<MapReply> swapMapSides(Context& context, const AssetArguments& arguments) {
    RT_TRY(MapTransaction transaction, beginMapTransaction(context, arguments.assetId));
    transaction.swapSides();
    return storeMap(context, transaction.loaded(), "Swap sides");
}

Result<MapReply> loadMap(Context& context, const LoadMapArguments& arguments) {
    RT_TRY(MapTransaction transaction, beginMapTransaction(context, arguments.assetId));
    RT_CHECK(transaction.loadFile(arguments.mapFile));
    return storeMap(context, transaction.loaded(), "Load " + formatPath(arguments.mapFile.filename()));
}

}  // namespace rigtailor::operations
