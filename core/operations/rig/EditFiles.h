#pragma once

#include "core/operations/ModelExport.h"

namespace rigtailor::operations {

struct EditFilesArguments {
    std::vector<fs::path> paths;
    fs::path editsPath;
    fs::path outputPath;  ///< A file for one model; a directory for several.
    fs::path skeletonFile;
    ExportOptions exportOptions;
    bool isDryRun = false;

    static const Schema& getSchema();
};

/// Applies the stack file to each model and writes all results, or nothing. Returns the path of each model's output.
Result<std::vector<fs::path>> editFiles(Context& context, const EditFilesArguments& arguments);

}  // namespace rigtailor::operations
