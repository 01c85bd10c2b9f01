#include "ui/workspaces/pose/PosedModel.h"

#include "core/operations/pose/PoseEditing.h"
#include "core/pose/UnusedSettings.h"

namespace rigtailor::ui::workspaces {

PosedModel::PosedModel(operations::LoadedModel loaded, operations::PoseLibrary library, FileWatcher& watcher,
                       std::function<void()> notifyStale)
    : m_loaded(std::move(loaded)), m_library(std::move(library)), m_player(m_library.createStack({})),
      m_watcher(watcher), m_notifyStale(std::move(notifyStale)) {
    readStoredSettings();
}

bool PosedModel::matchesRig(const operations::LoadedModel& loaded) const {
    return !m_hasStaleFiles && loaded.asset == m_loaded.asset && loaded.settings.map == m_loaded.settings.map &&
           loaded.settings.bodyGroupSelection == m_loaded.settings.bodyGroupSelection;
}

void PosedModel::copyPlaybackState(PosedModel& previous) {
    scriptLookTarget = previous.scriptLookTarget;
    m_player.weights = previous.m_player.weights;
    selectClip(previous.m_clip);
    if (m_loaded.settings.pose == previous.m_loaded.settings.pose) {
        setPreviewSettings(previous.m_previewSettings);
    }
    m_player.seek(previous.m_player.seconds());
}

bool PosedModel::updateSettings(const ProjectModel& settings) {
    const bool hasChanged = std::exchange(m_loaded.settings.pose, settings.pose) != settings.pose;
    if (hasChanged) {
        readStoredSettings();
    }
    return hasChanged;
}

void PosedModel::readStoredSettings() {
    const Result<pose::PoseSettings> settings = m_loaded.settings.pose.get();
    const Status status = settings ? pose::validatePoseSettings(*settings) : settings.error();
    m_storedSettings = m_loaded.settings.pose.getUnvalidated();
    m_parseError = status ? std::nullopt : std::optional(status.error());
    m_previewSettings.reset();
    rebuildStack();
}

bool PosedModel::setPreviewSettings(std::optional<pose::PoseSettings> previewSettings) {
    // If `previewSettings` fails validation, the last valid pose is retained.
    if (previewSettings ? !pose::validatePoseSettings(*previewSettings) : !m_previewSettings) {
        return false;
    }
    m_previewSettings = std::move(previewSettings);
    rebuildStack();
    return true;
}

bool PosedModel::selectClip(const std::string& clip) {
    if (clip == m_clip) {
        return false;
    }
    m_clip = clip;
    rebuildStack();
    return true;
}

std::string PosedModel::getTimelineClipName(int index) const {
    if (index > std::ssize(rig().model->clips)) {
        return operations::builtInAimClip;
    }
    return index > 0 ? m_library.getClipKey(index - 1) : std::string();
}

void PosedModel::rebuildStack() {
    const auto readTime = fs::file_time_type::clock::now();
    const auto clip = m_clip.empty() ? std::shared_ptr<const pose::PlayableClip>() : m_library.loadClip(m_clip);
    m_player.setStack(m_library.createStack(
        m_previewSettings.value_or(m_parseError ? pose::PoseSettings() : m_storedSettings), clip.value_or(nullptr)));
    m_watcher.subscribe(m_receiver, m_library.sourcePaths(), readTime, [this] {
        m_hasStaleFiles = true;
        m_notifyStale();
    });
}

Diagnostics PosedModel::getDiagnostics() const {
    Diagnostics all;
    if (m_parseError) {
        const operations::UpsertLayersArguments edit{.assetId = id(), .clearsLayers = true};
        all.push_back(*m_parseError);
        all.back().repair = Repair{"Clear layers", operations::bindOperation(operations::upsertPoseLayers, edit)};
    }
    std::ranges::transform(stack().errors, std::back_inserter(all), &pose::LayerError::error);
    all.append_range(pose::findUnusedSettings(stack()));
    return all;
}

}  // namespace rigtailor::ui::workspaces
