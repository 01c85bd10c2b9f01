#include "core/base/SchemaTable.h"
#include "core/commands/CommandRun.h"
#include "core/commands/ReplyFields.h"
#include "core/operations/ModelOperations.h"
#include "core/operations/ProjectOperations.h"

namespace rigtailor::commands {
namespace {

using namespace operations;

struct GroupArguments {
    RawJson edits;
    std::optional<std::string> label;

    static const Schema& getSchema();
};

RT_SCHEMA(GroupArguments,
          describeArgument(&T::edits, "edits", "A list of objects, each with a command and its arguments").required(),
          describeArgument(&T::label, "label", "The step's name (default: the last edit's)"))

Result<BoundCommand> bindGroupedEdit(const Json& entry, const fs::path& workingDirectory) {
    const bool isWellFormed = entry.is_object() && entry.contains("command") && entry["command"].is_string() &&
                              entry.size() == (entry.contains("arguments") ? 2U : 1U);
    if (!isWellFormed) {
        return makeError("command.bad-argument", {},
                         "Each of 'edits' takes a 'command' and optional 'arguments', and no other key.");
    }
    const std::string name = entry["command"].get<std::string>();
    RT_TRY(const Command* command, findCommand(name));
    if (command->kind != CommandKind::Edit || name.starts_with("edit.") || name.starts_with("project.")) {
        return makeError("command.bad-argument", {}, "'edits' accepts only undoable commands. Run {} separately.",
                         name);
    }
    return BoundCommand(name, entry.value("arguments", Json::object()), workingDirectory);
}

Status runGroup(Context& context, const Json& arguments, CommandOutput& output) {
    if (!arguments["edits"].is_array()) {
        return makeError("command.bad-argument", {}, "'edits' must be a list.");
    }
    GroupEditsArguments group{.label = deserialize<GroupArguments>(arguments).label};
    std::vector<BoundCommand> edits;
    for (const Json& entry : arguments["edits"]) {
        RT_TRY(BoundCommand edit, bindGroupedEdit(entry, context.session.workingDirectory));
        group.edits.push_back(edits.emplace_back(std::move(edit)).operation());
    }
    RT_TRY(const std::vector<OperationResult> results, groupEdits(context, group));
    output.fields["replies"] = Json::array();
    for (const auto& [edit, result] : std::views::zip(edits, results)) {
        const CommandResult completed = edit.completeResult(result);
        output.fields["replies"].push_back(Json::parse(completed.replyJson));
        output.text += completed.text;
    }
    return {};
}

void replyWithModel(CommandOutput& output, const LoadedModel& model) {
    output.fields = {{"asset_id", model.settings.id}, {"format", getFormatName(model.asset->model->format)}};
    output.text =
        std::format("{} has the asset_id {}.\n", formatPath(model.settings.path.filename()), model.settings.id);
}

void replyWithModels(CommandOutput& output, const std::vector<ProjectModel>& models) {
    output.fields["models"] = Json::array();
    for (const ProjectModel& model : models) {
        output.fields["models"].push_back({{"asset_id", model.id}, {"path", formatPath(model.path)}});
        output.text += std::format("{:>3}  {}\n", model.id, formatPath(model.path));
    }
}

void replyWithStep(CommandOutput& output, const std::string& label) {
    output.fields["step"] = label;
}

}  // namespace

std::vector<Command> createProjectCommands() {
    using enum CommandKind;
    return {
        createCommand({"sample.write", Job, "Write the sample mannequin's QC, meshes and materials", "sample"},
                      writeSample,
                      [](CommandOutput& output, const fs::path& qc) {
                          output.fields["qc"] = formatPath(qc);
                          replyWithWrittenFiles(output);
                      }),
        createCommand({"model.open", Edit, "Add a file to the project, and reply with its asset_id"}, openModel,
                      replyWithModel),
        createCommand({"model.list", Query, "List the project's models"}, listModels, replyWithModels),
        createCommand({"model.reload", Query, "Reload a model's files; on failure, the last loaded model is kept"},
                      reloadModel, replyWithModel),
        createCommand({"model.relocate", Edit, "Change a model's file path, and keep its settings"}, relocateModel,
                      replyWithModel),
        createCommand({"model.close", Edit, "Remove a model from the project"}, closeModel),
        createCommand(
            {"model.add_texture_directory", Edit, "Allow a model to load textures from a directory outside its own"},
            addTextureDirectories, replyWithModel),
        createCommand({"model.clear_texture_directories", Edit, "Remove all of a model's texture directories"},
                      clearTextureDirectories),
        createCommand(
            {"model.set_body_choice", Edit, "Select the submodel of a body group that is displayed and exported"},
            selectSubmodel),
        createCommand({"edit.undo", Edit, "Undo the last edit"}, undoEdit, replyWithStep),
        createCommand({"edit.redo", Edit, "Redo the edit that was last undone"}, redoEdit, replyWithStep),
        {"edit.group", Edit, "Make several edits as one undo step, or none if one fails", "",
         GroupArguments::getSchema(), runGroup},
        createCommand({"project.new", Edit, "Start an empty project"}, createProject),
        createCommand(
            {"project.open", Edit, "Open a project file and replace the current project"}, openProject,
            [](CommandOutput& output, const std::string& workspace) { output.fields["workspace"] = workspace; }),
        createCommand({"project.save", Job, "Save the project"}, saveProject,
                      [](CommandOutput& output, const fs::path& file) {
                          output.fields["path"] = formatPath(file);
                          output.text = formatWrittenFiles(output.context.writtenFiles, false);
                      }),
    };
}

}  // namespace rigtailor::commands
