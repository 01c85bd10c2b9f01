#pragma once

#include "core/operations/Operation.h"
#include "core/project/History.h"

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace rigtailor::operations {

/// An operation that has run, and whose change has not been applied to a session yet.
struct PreparedOperation {
    Operation operation;
    OperationResult result;
    SessionChange change;
    SessionSnapshot baseSnapshot;
    AssetStore assets;  ///< The assets of `baseSnapshot`, plus those that the operation loaded.
};

/// Runs `operation` on `snapshot`, on any thread. An exception becomes an error diagnostic.
PreparedOperation prepareOperation(Operation operation, SessionSnapshot snapshot, const JobControl& job = {});

/// A project with its undo history and loaded assets. The GUI, CLI and scripts modify it only through operations. Not
/// thread-safe.
class Session {
public:
    Session() = default;

    /// Creates an empty project that is saved to `projectFile`.
    explicit Session(fs::path projectFile) : m_projectFile(std::move(projectFile)) {}

    /// Calls `prepareOperation`, then `apply`.
    OperationResult run(Operation operation, const JobControl& job = {});

    SessionSnapshot createSnapshot() const;

    /// Applies `prepared`. If the project changed after its snapshot, an edit is rerun with the cached assets.
    OperationResult apply(PreparedOperation prepared);

    const Project& project() const { return m_history.current(); }
    const History& history() const { return m_history; }
    const fs::path& projectFile() const { return m_projectFile; }
    bool hasUnsavedChanges() const {
        return project().models != m_savedProject.models || project().spline != m_savedProject.spline;
    }

    const TextureGrants& textureGrants() const { return m_assets.textureGrants(); }
    /// Restores the grants of the user's earlier sessions.
    void addTextureGrants(TextureGrants grants) { m_assets.addTextureGrants(std::move(grants)); }

    /// Records the montage that `model` is playing, for commands to query. An empty `name` means no montage.
    void setPlayingMontage(AssetId model, std::string name) { m_playingMontages[model] = std::move(name); }

    /// Returns null if `id` is not in the project or its file is not loaded (see `model.reload`). After an undo or
    /// a redo whose result is not cached, the asset has the previous edits until an operation loads the model.
    std::shared_ptr<const Asset> findAsset(AssetId id) const;

private:
    void applyChange(SessionChange requested, const Project& baseProject);

    History m_history;
    Project m_savedProject;
    fs::path m_projectFile;
    std::shared_ptr<const std::string> m_projectFileBytes;
    AssetStore m_assets;
    std::map<AssetId, std::string> m_playingMontages;
};

}  // namespace rigtailor::operations
