#include "ui/workspaces/SampleLoader.h"

#include "core/operations/ModelOperations.h"
#include "core/operations/ProjectOperations.h"

namespace rigtailor::ui::workspaces {

bool writeSampleFiles(EditorContext& context, const Result<FilePlan>& plan) {
    const auto written = plan ? commitFiles(*plan) : Result<std::vector<WrittenFile>>(plan.error());
    if (!written) {
        emit context.errorReported(QObject::tr("The sample could not be written"), written.error());
    }
    return static_cast<bool>(written);
}

AssetId SampleLoader::openModel(const fs::path& model) {
    addEdit(operations::bindOperation(operations::openModel, {model}));
    const std::vector<ProjectModel>& models = m_project.models;
    const auto found = std::ranges::find(models, model, &ProjectModel::path);
    return found != models.end() ? found->id : m_project.nextId++;
}

void SampleLoader::loadSample(EditorContext& context, const std::function<AssetId(SampleLoader&)>& setUp) {
    // Predicted IDs are valid only until the project changes, so the edits are collected and run in one callback.
    const auto applyEdits = [&context, setUp](bool wasCancelled) {
        if (wasCancelled) {
            return;
        }
        SampleLoader sample(context.document.project());
        const AssetId selected = setUp(sample);
        if (!context.document.run(operations::groupEdits, {sample.m_edits, "Open the sample"}).isError()) {
            context.selection.select(selected);
        }
    };
    context.jobs.enqueueJob({QObject::tr("Opening the sample"), {}, [](const JobControl&) {}, applyEdits});
}

}  // namespace rigtailor::ui::workspaces
