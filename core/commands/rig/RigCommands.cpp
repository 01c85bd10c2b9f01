#include "core/base/Paths.h"
#include "core/commands/ReplyFields.h"
#include "core/operations/rig/AutomaticEdits.h"
#include "core/operations/rig/EditFiles.h"
#include "core/operations/rig/RigOperations.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

void replyWithEditStack(CommandOutput& output, const operations::EditStackReply& stack) {
    constexpr std::array stateNames{"applied", "disabled", "not_applicable"};
    Json& entries = output.fields["stack"] = Json::array();
    for (const auto& [edit, status] : std::views::zip(stack.edits, stack.statuses)) {
        const std::string label = editing::formatEditLabel(edit);
        const char* state = stateNames.at(static_cast<size_t>(status.state));
        output.text += std::format("{:>3}  {:<14}  {}\n", entries.size(), state, label);
        entries.push_back({{"label", label},
                           {"state", state},
                           {"edit", serialize(edit)},
                           {"diagnostics", serializeDiagnostics(status.diagnostics)}});
    }
}

}  // namespace

std::vector<Command> createRigCommands() {
    using enum CommandKind;
    using namespace operations;
    return {
        createCommand(
            {"rig.edit_files", Job, "Apply a stack of rig edits to model files, and write the results", "edit"},
            editFiles, replyWithWrittenFiles),
        createCommand({"rig.list_edits", Query, "List a model's edit stack, with the state of each edit"}, listEdits,
                      replyWithEditStack),
        createCommand({"rig.add_edits", Edit, "Append edits to a model's stack"}, addEdits, replyWithEditStack),
        createCommand({"rig.add_repairs", Edit, "Append the edits of every automatic repair to a model's stack"},
                      addAutomaticEdits,
                      [](CommandOutput& output, size_t editCount) { output.fields["edit_count"] = editCount; }),
        createCommand({"rig.enable_edit", Edit, "Enable or disable an edit"}, enableEdit, replyWithEditStack),
        createCommand({"rig.move_edit", Edit, "Move an edit to another index of the stack"}, moveEdit,
                      replyWithEditStack),
        createCommand({"rig.replace_edit", Edit, "Replace an edit of the stack"}, replaceEdit, replyWithEditStack),
        createCommand({"rig.remove_edits", Edit, "Remove edits from the stack"}, removeEdits, replyWithEditStack),
        createCommand({"rig.load_edits", Edit, "Append the edits of a stack file, or replace the stack by them"},
                      loadEdits, replyWithEditStack),
        createCommand({"rig.save_edits", Job, "Write a model's stack to a file"}, saveEdits, replyWithWrittenFiles),
    };
}

}  // namespace rigtailor::commands
