#include "core/operations/ProjectOperations.h"

#include "core/operations/CommonArguments.h"
#include "core/operations/Session.h"
#include "core/project/ProjectFile.h"

namespace rigtailor::operations {
namespace {

Result<std::string> stepHistory(Context& context, const std::string& label, SessionChange step, std::string_view verb) {
    if (label.empty()) {
        return makeError(
            "edit.nothing-to-" + std::string(verb), {},
            "There is nothing to {}. The history exists only in a running GUI and is not saved in the project file.",
            verb);
    }
    context.change = std::move(step);
    return label;
}

/// Returns the content of `original` that `recoveryCopy` is based on, or null if `original` was written after the copy.
std::shared_ptr<const std::string> readRecoveryBase(const fs::path& recoveryCopy, const fs::path& original) {
    std::error_code ignored;
    Result<std::string> bytes = FileSource().read(original);
    if (!bytes || fs::last_write_time(original, ignored) > fs::last_write_time(recoveryCopy, ignored)) {
        return nullptr;
    }
    return std::make_shared<const std::string>(*std::move(bytes));
}

}  // namespace

RT_SCHEMA(NewProjectArguments,
          describeArgument(&T::discardsUnsavedChanges, "discard",
                           "In the GUI: keep no recovery copy of unsaved changes to the current project"))
RT_SCHEMA(OpenProjectArguments, describeArgument(&T::path, "path", "The project file").required(),
          describeArgument(&T::isRecovery, "recover", "The file is a recovery copy, so the project counts as unsaved"),
          describeArgument(&T::originalPath, "original", "With recover: the original project file"),
          flattenFields(&T::replacement))
RT_SCHEMA(SaveProjectArguments, describeArgument(&T::path, "path", "Where to save it (default: its own file)"),
          describeArgument(&T::isForced, "force",
                           "Replace the file even if another program has changed it, and keep a backup"),
          describeArgument(&T::workspace, "workspace",
                           "The workspace that the GUI opens it in (default: as last saved)")
              .values({"proportions", "map", "retarget", "pose", "garment", "spline", "inspect", "port"}))

Result<std::string> undoEdit(Context& context, const NoArguments& /*arguments*/) {
    return stepHistory(context, context.session.undoLabel, change::Undo{}, "undo");
}

Result<std::string> redoEdit(Context& context, const NoArguments& /*arguments*/) {
    return stepHistory(context, context.session.redoLabel, change::Redo{}, "redo");
}

Result<std::vector<OperationResult>> groupEdits(Context& context, const GroupEditsArguments& arguments) {
    SessionSnapshot state = context.session;
    std::string label;
    std::vector<OperationResult> results;
    for (const Operation& operation : arguments.edits) {
        PreparedOperation prepared = prepareOperation(operation, state, context.job);
        if (prepared.result.isError()) {
            return prepared.result.diagnostics.back();
        }
        if (auto* edit = std::get_if<change::Edit>(&prepared.change)) {
            state.project = std::move(edit->project);
            label = std::move(edit->label);
        }
        state.assets = std::move(prepared.assets);
        context.exitStatus = std::max(context.exitStatus, std::optional(prepared.result.exitStatus));
        context.diagnostics.append_range(prepared.result.diagnostics);
        results.push_back(std::move(prepared.result));
    }
    context.assets = std::move(state.assets);
    context.change = change::Edit{std::move(state.project), arguments.label.value_or(label)};
    return results;
}

Status createProject(Context& context, const NewProjectArguments& arguments) {
    context.change = change::Replace{.discardsUnsavedChanges = arguments.discardsUnsavedChanges};
    return {};
}

Result<std::string> openProject(Context& context, const OpenProjectArguments& arguments) {
    const auto& [file, isRecovery, original, replacement] = arguments;
    FileSource files;
    RT_TRY(const std::string bytes, files.read(file));
    files.addOverlay(file, bytes);  // The project is parsed from the same bytes that the next save compares.
    RT_TRY(Project project, readProjectFile(file, files));
    for (const ProjectModel& model : project.models) {
        if (!files.findFile(model.path)) {
            context.diagnostics.push_back(makeWarning(
                "project.model-missing", {model.path},
                "'{}' is missing from its stored path. Its settings are kept: restore the file, or locate it.",
                formatPath(model.path.filename())));
        }
    }
    context.change = change::Replace{.project = std::move(project),
                                     .file = isRecovery ? original : file,
                                     .fileBytes = isRecovery ? readRecoveryBase(file, original)
                                                             : std::make_shared<const std::string>(bytes),
                                     .isSaved = !isRecovery,
                                     .discardsUnsavedChanges = replacement.discardsUnsavedChanges};
    return readSavedWorkspace(file, files);
}

Result<fs::path> saveProject(Context& context, const SaveProjectArguments& arguments) {
    fs::path file = arguments.path.empty() ? context.session.projectFile : arguments.path;
    if (file.empty()) {
        return makeError("command.missing-argument", {},
                         "The project has never been saved. Give project.save a 'path'.");
    }
    std::string workspace = arguments.workspace.value_or("");
    if (!arguments.workspace && !context.session.projectFile.empty()) {
        FileSource files;
        workspace = readSavedWorkspace(context.session.projectFile, files);
    }
    PlannedFile planned{file, serializeProject(context.session.project, file, workspace)};
    // Each save overwrites NAME.bak, so externally modified content is backed up under a different file name.
    if (std::error_code ignored; fs::equivalent(file, context.session.projectFile, ignored) && !arguments.isForced) {
        planned.backup = Backup::Single;
        planned.expectedContent = context.session.projectFileBytes ? *context.session.projectFileBytes : std::string();
    } else {
        planned.backupBasePath = fs::path(file).concat(".replaced");
    }
    if (const auto written = context.writeFiles({planned}, false); !written) {
        Diagnostic error = written.error();
        if (error.code == "file.changed-meanwhile") {
            error.message = std::format("'{}' was changed by another program after it was read, so it was not saved. "
                                        "Save to another 'path', or set 'force' to replace it and keep a backup.",
                                        formatPath(file.filename()));
        }
        return error;
    }
    context.change = change::Saved{file, std::make_shared<const std::string>(std::move(planned.bytes))};
    return file;
}

}  // namespace rigtailor::operations
