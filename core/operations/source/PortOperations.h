#pragma once

#include "core/operations/game/CompileOperations.h"
#include "core/operations/game/GameOperations.h"
#include "core/operations/map/MapAccess.h"
#include "core/source/port/PortPlan.h"

namespace rigtailor::operations {

struct PortArguments {
    fs::path path;
    std::optional<AssetId> assetId;
    RoleOverrides roleOverrides;
    bool replacesEditedFiles = false;
    bool isDryRun = false;
    source::PortSettings settings;  ///< Members that are set override the stored ones.
    std::string game;               ///< A game's ID or directory; empty for none.
    bool compiles = false;
    bool installs = false;  ///< Implies `compiles`.
    CompilerArguments compiler;

    static const Schema& getSchema();
};

struct SetPortSettingsArguments {
    AssetId assetId = 0;
    bool clearsHeight = false;
    source::PortSettings settings;  ///< Members that are set replace the stored ones.
    bool replacesAll = false;       ///< Also reset the stored members that `settings` does not set.

    static const Schema& getSchema();
};

struct PortReply {
    humanoid::HumanoidMap map;
    MapBoneNames boneNames;
    std::string_view referenceId;
    /// Has `files` only from `previewPort`, and no next steps after an error. `std::nullopt` if the map has blocking
    /// errors.
    std::optional<source::PortPlan> plan;
    std::vector<fs::path> keptFiles;
    std::optional<CompileReply> compilation;
    std::optional<InstallReply> installation;
    size_t portFileCount = 0;  ///< The first entries of `Context::writtenFiles` are the port's own.
};

/// Returns the errors in `effective` that block a port, with repair instructions; empty if there are none.
Diagnostics findPortBlockingErrors(const EffectiveMap& effective);

/// Plans the port, and returns the content of its files. Nothing is written.
Result<PortReply> previewPort(Context& context, const PortArguments& arguments);
/// Writes the port. Then, if requested and unless a step has an error, compiles it into `addon` and installs that.
Result<PortReply> portModel(Context& context, const PortArguments& arguments);
/// Stores the port settings in `arguments`. Invalid stored settings are treated as the defaults.
Status setPortSettings(Context& context, const SetPortSettingsArguments& arguments);

}  // namespace rigtailor::operations
