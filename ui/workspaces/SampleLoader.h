#pragma once

#include "core/base/FilePlan.h"
#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

/// Writes `plan`. On failure, reports the error in the GUI and returns false.
bool writeSampleFiles(EditorContext& context, const Result<FilePlan>& plan);

/// Collects the edits that open and configure a workspace's sample.
class SampleLoader {
public:
    /// After pending jobs, runs the edits that `setUp` adds as one undo step, and selects the model it returns.
    static void loadSample(EditorContext& context, const std::function<AssetId(SampleLoader&)>& setUp);

    /// Queues `openModel` and returns the ID that `model` will be assigned.
    AssetId openModel(const fs::path& model);
    void addEdit(operations::Operation edit) { m_edits.push_back(std::move(edit)); }

    bool hasOtherModels() const { return !m_project.models.empty(); }

private:
    explicit SampleLoader(Project project) : m_project(std::move(project)) {}

    Project m_project;
    std::vector<operations::Operation> m_edits;
};

}  // namespace rigtailor::ui::workspaces
