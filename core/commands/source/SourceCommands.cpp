#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/commands/port/PortCommands.h"
#include "core/commands/source/SimulateReply.h"
#include "core/operations/source/CheckOperations.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

using namespace operations;
using namespace source;

std::string formatNextTrickStep(const TrickPlan& plan, const Diagnostics& diagnostics, bool isPatched) {
    if (hasErrors(diagnostics)) {
        return "The trick alone cannot fix this model: see the errors.\n";
    }
    if (plan.existing == TrickState::Current && plan.diff.empty()) {
        return "The QC already plays these files, and needs no change.\n";
    }
    if (std::ranges::contains(diagnostics, "trick.correct", &Diagnostic::code)) {
        return "The QC's own trick is correct. Paste the snippet or use --patch only to change its height or locks.\n";
    }
    if (!isPatched && !plan.patchRisks.empty()) {
        return std::format("Do not paste the snippet yet. {}\n", toValidUtf8(plan.patchRisks.front().message));
    }
    return isPatched ? "" : "Next: paste the snippet into the QC, or run again with --patch.\n";
}

void replyWithTrick(CommandOutput& output, const FileResponse<TrickPlan>& response,
                    const GenerateTrickArguments& arguments) {
    const TrickPlan& plan = *response.reply;
    Json& fields = output.fields;
    fields["reference"] = plan.reference.id;
    fields["reference_label"] = plan.reference.label;
    fields["reference_reason"] = plan.reference.reason;
    if (!plan.reference.file.empty()) {
        fields["reference_file"] = formatPath(plan.reference.file);
    }
    fields["matched"] = plan.matched | std::views::transform(&BoneComparison::name) | std::ranges::to<std::vector>();
    fields["custom"] = plan.custom;
    for (const BoneComparison& bone : plan.matched) {
        fields["bones"].push_back({{"name", bone.name},
                                   {"stock_length", bone.stockLength ? Json(*bone.stockLength) : Json()},
                                   {"model_length", bone.modelLength},
                                   {"delta", bone.delta.norm()}});
    }
    fields["existing_trick"] = std::array{"none", "current", "other"}.at(std::to_underlying(plan.existing));
    fields["files"] = {{"proportions", formatPath(plan.paths.proportions)},
                       {"reference", formatPath(plan.paths.reference)},
                       {"snippet", formatPath(plan.paths.snippet)}};
    fields["snippet"] = plan.snippet;
    fields["patch_risks"] = serializeDiagnostics(plan.patchRisks);
    fields["written"] = serializeWrittenFiles(response.writtenFiles);
    if (arguments.patchesQc) {
        fields["diff"] = plan.diff;
    }
    const auto largest = std::ranges::max_element(plan.matched, {}, [](const auto& bone) { return bone.delta.norm(); });
    output.text =
        std::format("{}\nReference: {}. {}\nBones: {} matched, {} custom. Largest change: {:.2f} units, at {}.\n",
                    formatPath(response.file), plan.reference.id, plan.reference.reason, plan.matched.size(),
                    plan.custom.size(), largest->delta.norm(), getShortBoneName(largest->name));
    output.text += plan.diff + formatWrittenFiles(response.writtenFiles, arguments.isDryRun) +
                   formatNextTrickStep(plan, response.diagnostics, arguments.patchesQc);
}

void replyWithCheck(CommandOutput& output, const FileResponse<CheckReply>& response, const CheckArguments& arguments) {
    if (const std::optional<RepairPlan>& repair = response.reply->repair; repair || response.reply->repairedRigCodes) {
        const std::vector<std::string>& codes = repair ? repair->repairedCodes : *response.reply->repairedRigCodes;
        const std::string diff = repair ? repair->diff : "";
        output.fields["fixed"] = codes;
        output.fields["diff"] = diff;
        output.fields["written"] = serializeWrittenFiles(response.writtenFiles);
        output.text = diff + formatWrittenFiles(response.writtenFiles, arguments.isDryRun);
        if (!codes.empty()) {
            output.text +=
                std::format("{} {}.\n", arguments.isDryRun ? "Would repair" : "Repaired", formatList(codes, 20));
        }
    }
    output.fields["trick_correct"] = response.reply->isTrickCorrect;
    output.text += response.reply->isTrickCorrect ? "The proportion trick is correct.\n" : "";
    const auto formatTotal = [&](Severity severity, const char* noun) {
        return formatCount(std::ranges::count(response.diagnostics, severity, &Diagnostic::severity), noun);
    };
    using enum Severity;
    output.text += std::format(
        "{}{}: {}, {}, {}.\n", formatPath(response.reply->assetPath),
        arguments.hasRigOutput() || (arguments.appliesRepairs && arguments.isDryRun) ? ", once repaired" : "",
        formatTotal(Error, "error"), formatTotal(Warning, "warning"), formatTotal(Info, "note"));
}

/// Sets the fields `summary` and `results`, whose entries store the path under `fileKey`.
template <class Reply>
void replyWithBatch(CommandOutput& output, const BatchReply<Reply>& responses, const char* fileKey, auto format) {
    std::array<size_t, 3> counts{};
    for (const FileResponse<Reply>& response : responses) {
        Json fields{{fileKey, formatPath(response.file)}, {"status", std::to_underlying(response.exitStatus)}};
        CommandOutput fileOutput{fields, {}, output.context};
        if (response.reply) {
            format(fileOutput, response);
        }
        fields["diagnostics"] = serializeDiagnostics(response.diagnostics);
        output.fields["results"].push_back(std::move(fields));
        output.text += response.reply ? fileOutput.text + "\n" : formatPath(response.file) + ": failed.\n\n";
        ++counts.at(std::to_underlying(response.exitStatus));
    }
    output.fields["summary"] = {{"done", counts[0]}, {"negative", counts[1]}, {"refused", counts[2]}};
    output.text += std::format("{}: {} done, {} done with errors, {} failed.\n", formatCount(responses.size(), "file"),
                               counts[0], counts[1], counts[2]);
}

/// Like `createCommand`, but runs `batchOperation` if the argument `paths` is a batch.
template <class Reply, class Arguments>
Command createBatchCommand(Command command, const char* fileKey, OperationFunction<Reply, Arguments> operation,
                           OperationFunction<BatchReply<Reply>, Arguments> batchOperation, auto format) {
    command.arguments = Arguments::getSchema();
    command.run = [=](Context& context, const Json& json, CommandOutput& output) -> Status {
        const auto arguments = deserialize<Arguments>(json);
        if (isBatch(arguments.paths)) {
            RT_TRY(const BatchReply<Reply> responses, batchOperation(context, arguments));
            replyWithBatch(output, responses, fileKey, std::bind_back(format, std::cref(arguments)));
            return {};
        }
        RT_TRY(Reply reply, operation(context, arguments));
        const Response<Reply> response{{context.getExitStatus(), context.diagnostics, context.writtenFiles},
                                       std::make_shared<const Reply>(std::move(reply))};
        format(output, {response, context.findModel(arguments.assetId, arguments.paths)->path}, arguments);
        return {};
    };
    return command;
}

}  // namespace

std::vector<Command> createSourceCommands() {
    using enum CommandKind;
    std::vector<Command> commands{
        createBatchCommand({"proportions.generate", Job,
                            "Write the proportion trick for a QC: two SMDs and the lines that play them",
                            "proportions"},
                           "qc", generateTrick, generateTricks, replyWithTrick),
        createCommand(
            {"proportions.set_reference", Edit, "Choose the skeleton that a model's animations were made for"},
            setTrickReference),
        createCommand(
            {"proportions.set_tuning", Edit, "Set the height offset and lock weights that go into a model's trick"},
            setTrickTuning),
        createBatchCommand({"game.simulate", Job,
                            "Play a clip on a QC or an MDL as the game would, and measure ground and hand offsets",
                            "simulate"},
                           "file", simulateModel, simulateModels, replyWithSimulation),
        createBatchCommand(
            {"model.check", Job, "List the diagnostics of a rig, a QC or a compiled model, and repair it", "check"},
            "file", checkModel, checkModels, replyWithCheck),
    };
    commands.insert_range(commands.end() - 1, createPortCommands());
    return commands;
}

}  // namespace rigtailor::commands
