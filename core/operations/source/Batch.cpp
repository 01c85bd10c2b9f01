#include "core/operations/source/Batch.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

namespace rigtailor::operations {
namespace {

/// Collects files with `extensions` under `directory`, skipping hidden directories and directory symlinks.
void collectFiles(FileSource& files, const fs::path& directory, std::span<const std::string_view> extensions,
                  std::vector<fs::path>& found) {
    for (const fs::path& path : files.listDirectory(directory)) {
        if (formatPath(path.filename()).starts_with('.')) {
            continue;
        }
        if (std::error_code ignored; fs::is_directory(fs::symlink_status(path, ignored))) {
            collectFiles(files, path, extensions, found);
        } else if (std::ranges::contains(extensions, getLowerExtension(path))) {
            found.push_back(path);
        }
    }
}

}  // namespace

bool isBatch(std::span<const fs::path> paths) {
    std::error_code ignored;
    return paths.size() > 1 ||
           (paths.size() == 1 && fs::is_directory(FileSource().resolvePathCase(paths.front()), ignored));
}

Result<std::vector<fs::path>> collectBatchFiles(std::span<const fs::path> paths,
                                                std::span<const std::string_view> extensions) {
    FileSource files;
    std::vector<fs::path> found;
    for (const fs::path& argument : paths) {
        const fs::path path = files.resolvePathCase(argument);
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            collectFiles(files, path, extensions, found);
        } else {
            found.push_back(path);
        }
    }
    std::set<fs::path> seen;
    std::erase_if(found, [&](const fs::path& path) { return !seen.insert(path).second; });
    if (found.empty()) {
        return makeError("file.none-found", {paths.front()},
                         "No file in or below this directory ends in {}. Specify another directory.",
                         joinText(extensions, ", "));
    }
    return found;
}

void sortIncludedQcsFirst(std::vector<fs::path>& qcs) {
    FileSource files;
    std::map<fs::path, size_t> includeCounts;
    for (const fs::path& qc : qcs) {
        Diagnostics ignored;
        ReadContext readContext{files, ignored};
        if (getLowerExtension(qc) != ".qc") {
            continue;
        }
        if (const Result<qc::QcScript> script = qc::readQcScript(qc, readContext)) {
            for (const qc::QcFile& file : std::span(script->files).subspan(1)) {
                ++includeCounts[file.path];
            }
        }
    }
    std::ranges::stable_sort(qcs, std::greater(), [&](const fs::path& qc) { return includeCounts[qc]; });
}

Status writeQcFiles(Context& context, const FilePlan& plan, bool isDryRun, source::AdjacentQcIndex& adjacentQcs) {
    RT_TRY(const std::vector<WrittenFile> written, context.writeFiles(plan, isDryRun));
    for (const WrittenFile& file : written) {
        if (file.change != FileChange::Unchanged && !isDryRun) {
            adjacentQcs.refreshFile(file.path);
        }
    }
    return {};
}

std::vector<OperationResult> runBatchSteps(Context& context, std::span<const fs::path> files,
                                           const std::function<Status(Context&, const ProjectModel&)>& step) {
    std::vector<OperationResult> results;
    for (const fs::path& file : files) {
        const auto total = static_cast<double>(files.size());
        const auto completed = static_cast<double>(results.size());
        Context fileContext(context.session, context.job.createSubrange(completed / total, (completed + 1) / total));
        const std::vector<ProjectModel>& models = context.session.project.models;
        const auto found = std::ranges::find(models, file, &ProjectModel::path);
        ProjectModel model = found == models.end() ? ProjectModel{.path = file} : *found;
        model.id = 0;
        Status status = fileContext.job.reportProgress(0, formatPath(file.filename()));
        status = status ? step(fileContext, model) : status;
        if (!status) {
            fileContext.diagnostics.push_back(status.error());
            fileContext.exitStatus = ExitStatus::Error;
        }
        for (Diagnostic& diagnostic : fileContext.diagnostics) {
            diagnostic.location.file = diagnostic.location.file.empty() ? file : diagnostic.location.file;
        }
        const ExitStatus exitStatus = fileContext.getExitStatus();
        context.exitStatus = context.exitStatus.value_or(exitStatus) == exitStatus ? exitStatus : ExitStatus::Failure;
        context.merge(fileContext);
        results.push_back({exitStatus, std::move(fileContext.diagnostics), std::move(fileContext.writtenFiles)});
    }
    return results;
}

}  // namespace rigtailor::operations
