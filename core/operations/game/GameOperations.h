#pragma once

#include "core/operations/ModelOperations.h"
#include "core/source/build/Packing.h"
#include "core/source/install/GameInstall.h"

#include <variant>

namespace rigtailor::operations {

struct InspectArguments {
    ModelArguments model;
    std::string entry;
    std::string game;
    TextureArguments textures;

    static const Schema& getSchema();
};

using Inspection = std::variant<LoadedModel, std::shared_ptr<const Archive>>;

struct UnpackArguments {
    fs::path archive;
    fs::path outputDirectory;
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct PackArguments {
    fs::path addonDirectory;
    fs::path output;
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct InstallArguments {
    fs::path addonDirectory;
    std::string game;  ///< If empty, the discovered game that fits the add-on's manifest.
    std::string name;  ///< If empty, the name of `addonDirectory`.
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct InstallReply {
    source::GameInstall game;
    fs::path destination;  ///< The directory or the VPK in the game's `addons`.
};

Result<std::vector<source::GameInstall>> listGames(Context& context, const NoArguments& arguments);

/// Loads a model, which may be in an archive or in the game, or else indexes an archive.
Result<Inspection> inspectFile(Context& context, const InspectArguments& arguments);

/// Returns the sorted, lower-case paths of the MDLs in `archive`. Fails if there is none.
Result<std::vector<std::string>> listArchiveModels(Context& context, const fs::path& archive);

Status unpackArchive(Context& context, const UnpackArguments& arguments);
Result<source::PackListing> packAddon(Context& context, const PackArguments& arguments);
Result<InstallReply> installAddon(Context& context, const InstallArguments& arguments);

}  // namespace rigtailor::operations
