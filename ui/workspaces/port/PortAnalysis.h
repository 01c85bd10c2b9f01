#pragma once

#include "core/source/port/PortPlan.h"
#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

/// Whether and at what size a model can be ported. It depends on the file and the map, not on the port options.
struct PortAnalysis {
    std::shared_ptr<const Asset> asset;
    std::optional<StoredMap> map;
    BodyGroupSelection bodyGroups;

    std::optional<source::CanonicalPose> character;  ///< `std::nullopt` if there are blocking errors.
    Diagnostics blockingErrors;
    QStringList missingRoles;

    bool matchesInput(const Asset* file, const ProjectModel& settings) const {
        return asset.get() == file && map == settings.map && bodyGroups == settings.bodyGroupSelection;
    }
};

PortAnalysis analyzeForPort(std::shared_ptr<const Asset> asset, const ProjectModel& settings);

}  // namespace rigtailor::ui::workspaces
