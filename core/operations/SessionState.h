#pragma once

#include "core/assets/AssetStore.h"
#include "core/project/Project.h"

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <variant>

namespace rigtailor::operations {

struct PlaybackRequest;

/// A copy of the session state, so that an operation can run on any thread.
struct SessionSnapshot {
    Project project;
    fs::path projectFile;                                 ///< Empty until the project is first saved.
    std::shared_ptr<const std::string> projectFileBytes;  ///< As last read or saved; null before either.
    std::string undoLabel;
    std::string redoLabel;
    AssetStore assets;
    std::map<AssetId, std::string> playingMontages;  ///< An empty or missing entry means no montage.
    fs::path workingDirectory;                       ///< The base of relative paths; empty for the process default.
};

/// Session changes that an operation can request.
namespace change {

struct Edit {
    Project project;
    std::string label;  ///< For the Undo menu: "Open body.glb".
};
struct Undo {};
struct Redo {};
struct Saved {
    fs::path file;
    std::shared_ptr<const std::string> fileBytes;
};
/// Replaces the project and clears the undo history.
struct Replace {
    Project project;
    fs::path file;
    std::shared_ptr<const std::string> fileBytes;
    bool isSaved = true;
    bool discardsUnsavedChanges = false;  ///< If false, the GUI keeps the recovery copy of the replaced project.
};
/// A playback request for the GUI. It is neither saved nor undoable.
struct Play {
    AssetId model = 0;
    std::shared_ptr<const PlaybackRequest> request;
};

}  // namespace change

using SessionChange = std::variant<std::monostate, change::Edit, change::Undo, change::Redo, change::Saved,
                                   change::Replace, change::Play>;

}  // namespace rigtailor::operations
