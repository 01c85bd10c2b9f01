#pragma once

#include "core/operations/Operation.h"

namespace rigtailor::operations {

struct GroupEditsArguments {
    std::vector<Operation> edits;
    std::optional<std::string> label;  ///< Defaults to the label of the last edit.
};

struct NewProjectArguments {
    bool discardsUnsavedChanges = false;

    static const Schema& getSchema();
};

struct OpenProjectArguments {
    fs::path path;
    bool isRecovery = false;
    fs::path originalPath;
    NewProjectArguments replacement;

    static const Schema& getSchema();
};

struct SaveProjectArguments {
    fs::path path;
    bool isForced = false;
    std::optional<std::string> workspace;

    static const Schema& getSchema();
};

/// `undoEdit` and `redoEdit` return the label of the undo step.
Result<std::string> undoEdit(Context& context, const NoArguments& arguments);
Result<std::string> redoEdit(Context& context, const NoArguments& arguments);

/// Runs the edits in order as one undo step, and returns their results. If one fails, none is applied.
Result<std::vector<OperationResult>> groupEdits(Context& context, const GroupEditsArguments& arguments);

Status createProject(Context& context, const NewProjectArguments& arguments);
/// Returns the ID of the workspace that the project was saved in, or an empty string.
Result<std::string> openProject(Context& context, const OpenProjectArguments& arguments);
/// Returns the path of the project file.
Result<fs::path> saveProject(Context& context, const SaveProjectArguments& arguments);

}  // namespace rigtailor::operations
