#pragma once

#include "core/humanoid/export/BoneNaming.h"
#include "core/operations/ExportOptions.h"
#include "core/operations/Operation.h"
#include "core/operations/map/MapAccess.h"
#include "core/operations/pose/PoseEditing.h"

namespace rigtailor::operations {

/// `Renamed` and `TPose` are glTF copies of the model.
enum class MapExportKind { RigTailor, Godot, Unity, Renamed, TPose };

struct InspectMapArguments {
    fs::path path;
    std::optional<AssetId> assetId;
    RoleOverrides overrides;
    std::optional<humanoid::MapProfile> profile;
    fs::path mapFile;
    std::optional<MapExportKind> exportKind;
    fs::path output;
    std::optional<humanoid::NamingScheme> namingScheme;
    bool isDryRun = false;
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct DetectMapArguments {
    AssetId assetId = 0;
    bool keepsOverrides = true;

    static const Schema& getSchema();
};

struct SetMapArguments {
    AssetId assetId = 0;
    RoleOverrides overrides;  ///< `std::nullopt` removes the stored override.
    std::optional<humanoid::MapProfile> profile;
    std::optional<RigIkLayers> rigIk;
    bool removesMap = false;

    static const Schema& getSchema();
};

struct AssignBoneArguments {
    AssetId assetId = 0;
    std::string roleName;
    std::string boneName;
    bool isMirrored = false;

    static const Schema& getSchema();
};

enum class MirrorDirection { LeftToRight, RightToLeft };

struct MirrorMapArguments {
    AssetId assetId = 0;
    MirrorDirection direction = MirrorDirection::LeftToRight;

    static const Schema& getSchema();
};

struct LoadMapArguments {
    AssetId assetId = 0;
    fs::path mapFile;

    static const Schema& getSchema();
};

struct MapReply {
    EffectiveMap effective;
    MapBoneNames names;
    RoleNames storedOverrides;
};

/// Checks the map, and exports it if `exportKind` is set. Does not change the project.
Result<MapReply> inspectMap(Context& context, const InspectMapArguments& arguments);
Result<MapReply> getMap(Context& context, const AssetArguments& arguments);

Result<MapReply> detectMap(Context& context, const DetectMapArguments& arguments);
/// Validates `rigIk` against the new map, and stores both in one undo step.
Result<MapReply> setMap(Context& context, const SetMapArguments& arguments);
Result<MapReply> assignBone(Context& context, const AssignBoneArguments& arguments);
Result<MapReply> mirrorMap(Context& context, const MirrorMapArguments& arguments);
Result<MapReply> swapMapSides(Context& context, const AssetArguments& arguments);
Result<MapReply> loadMap(Context& context, const LoadMapArguments& arguments);

}  // namespace rigtailor::operations
