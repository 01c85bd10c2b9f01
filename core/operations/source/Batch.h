#pragma once

#include "core/operations/Operation.h"
#include "core/source/trick/AdjacentQcIndex.h"

namespace rigtailor::operations {

/// The result for one file of a batch. `reply` is null if `isError`.
template <class Reply>
struct FileResponse : Response<Reply> {
    fs::path file;
};

template <class Reply>
using BatchReply = std::vector<FileResponse<Reply>>;

/// Returns whether `paths` has several elements or names a directory.
bool isBatch(std::span<const fs::path> paths);

/// Returns the distinct files in `paths`. Directories are searched recursively for `extensions`.
Result<std::vector<fs::path>> collectBatchFiles(std::span<const fs::path> paths,
                                                std::span<const std::string_view> extensions);

/// Sorts included QCs before their includers, so that an includer detects the trick and does not add a duplicate.
void sortIncludedQcsFirst(std::vector<fs::path>& qcs);

/// Writes `plan` and updates `adjacentQcs`, so that later batch steps read the new content.
Status writeQcFiles(Context& context, const FilePlan& plan, bool isDryRun, source::AdjacentQcIndex& adjacentQcs);

/// Runs `step` for each of `files` in a separate context, continuing after errors, and sets `context.exitStatus`.
/// `model` is the file's project entry with the ID 0, or a default entry.
std::vector<OperationResult> runBatchSteps(Context& context, std::span<const fs::path> files,
                                           const std::function<Status(Context&, const ProjectModel& model)>& step);

/// Like `runBatchSteps`, for a `step` that returns a `Result<Reply>`.
template <class Reply>
BatchReply<Reply> runBatch(Context& context, std::span<const fs::path> files, const auto& step) {
    std::map<fs::path, std::shared_ptr<const Reply>> replies;
    auto results = runBatchSteps(context, files, [&](Context& fileContext, const ProjectModel& model) -> Status {
        RT_TRY(Reply reply, step(fileContext, model));
        replies[model.path] = std::make_shared<const Reply>(std::move(reply));
        return {};
    });
    BatchReply<Reply> responses;
    for (size_t index = 0; index < files.size(); ++index) {
        responses.push_back({{std::move(results[index]), replies[files[index]]}, files[index]});
    }
    return responses;
}

}  // namespace rigtailor::operations
