#pragma once

#include "core/operations/pose/PoseAccess.h"
#include "core/pose/PosePlayer.h"
#include "ui/session/FileWatcher.h"

namespace rigtailor::ui::workspaces {

/// A project model with the playback state of its pose layers.
class PosedModel {
public:
    /// `notifyStale` is called after a prop or ground file has changed; see `FileWatcher::subscribe`.
    PosedModel(operations::LoadedModel loaded, operations::PoseLibrary library, FileWatcher& watcher,
               std::function<void()> notifyStale);

    AssetId id() const { return m_loaded.settings.id; }

    /// Whether this object was built for the file, map and body groups of `loaded`, and for the current prop and ground
    /// files. If not, it must be rebuilt.
    bool matchesRig(const operations::LoadedModel& loaded) const;

    /// Copies the playback time, the preview settings and the script overrides from `previous`.
    void copyPlaybackState(PosedModel& previous);

    /// `updateSettings`, `setPreviewSettings` and `selectClip` return whether the state changed.
    bool updateSettings(const ProjectModel& settings);
    /// Displays `previewSettings` instead of the stored settings; `std::nullopt` ends the preview.
    bool setPreviewSettings(std::optional<pose::PoseSettings> previewSettings);
    /// `clip` is a name that `bake` accepts, or empty for the rest pose.
    bool selectClip(const std::string& clip);

    /// Timeline `index` 0 is the rest pose, followed by the model's clips and the built-in aim clip.
    std::string getTimelineClipName(int index) const;

    const pose::PoseSettings& storedSettings() const { return m_storedSettings; }
    const std::string& selectedClip() const { return m_clip; }
    const pose::PoseStack& stack() const { return m_player.stack(); }
    const pose::PoseRig& rig() const { return m_library.rig(); }
    pose::PosePlayer& player() { return m_player; }
    operations::PoseLibrary& library() { return m_library; }

    /// Returns the reasons why the settings, or some of their layers, have no effect.
    Diagnostics getDiagnostics() const;

    /// The target set by the `look_at` command.
    std::optional<pose::LookTarget> scriptLookTarget;

private:
    void readStoredSettings();
    void rebuildStack();

    operations::LoadedModel m_loaded;
    operations::PoseLibrary m_library;
    pose::PosePlayer m_player;
    FileWatcher& m_watcher;
    std::function<void()> m_notifyStale;
    QObject m_receiver;
    pose::PoseSettings m_storedSettings;
    std::optional<pose::PoseSettings> m_previewSettings;
    std::string m_clip;
    bool m_hasStaleFiles = false;
    std::optional<Diagnostic> m_parseError;
};

}  // namespace rigtailor::ui::workspaces
