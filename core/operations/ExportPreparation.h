#pragma once

#include "core/humanoid/HumanoidMap.h"
#include "core/model/WriteReport.h"
#include "core/operations/ExportOptions.h"
#include "core/project/Project.h"

namespace rigtailor::operations {

/// The model that a writer receives. It is copied only if the export changes it.
class ExportModel {
public:
    explicit ExportModel(const Model& source) : m_source(&source) {}

    const Model& get() const { return m_copy ? *m_copy : *m_source; }
    Model& edit() { return m_copy ? *m_copy : m_copy.emplace(*m_source); }

private:
    const Model* m_source;
    std::optional<Model> m_copy;
};

/// Removes the meshes and clips that `options` exclude or that a file of `format` cannot contain. Returns the counts of
/// those that the user did not ask to exclude.
FeatureCounts selectExportContent(ExportModel& model, const BodyGroupSelection& selection, FileFormat format,
                                  const ExportOptions& options);

/// Replaces `model.declaredRoles` with `map`.
void declareHumanoidMap(Model& model, const humanoid::HumanoidMap& map);

/// Declares the humanoid map that `storedMap` gives. A model that is not a VRM is also put into the rest pose of VRM
/// 1.0: a T-pose that faces +Z. A VRM gets back the rest pose of its version, and `report.dropped` counts the edits
/// that this undoes. Fails with "export.not-humanoid" if a role that VRM requires has no bone.
Status prepareAvatar(ExportModel& model, const std::optional<StoredMap>& storedMap, WriteReport& report);

/// Applies the scale of the bones, and adds a root joint if there are several top-level joints, which Unreal rejects.
Status prepareForUnreal(ExportModel& model, Diagnostics& diagnostics);

}  // namespace rigtailor::operations
