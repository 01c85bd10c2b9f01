#include "core/commands/CommandRun.h"

#include "core/commands/ReplyFields.h"
#include "core/operations/ModelOperations.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

Status runValidatedCommand(operations::Context& context, const std::string& name, Json arguments,
                           CommandOutput& output) {
    RT_TRY(const Command* command, findCommand(name));
    RT_CHECK(validateArguments(name, command->arguments, arguments));
    transformPaths(command->arguments, arguments, [&](const auto& path) { return context.resolvePath(path); });
    RT_TRY(const auto directories,
           operations::resolveTextureDirectories(deserialize<operations::TextureArguments>(arguments).directories));
    // Nested contexts copy their assets from the snapshot.
    context.session.assets.setCommandTextureDirectories(directories);
    context.assets.setCommandTextureDirectories(directories);
    RT_CHECK(command->run(context, arguments, output));
    if (context.dropped) {
        Json& dropped = output.fields["dropped"] = Json::array();
        for (const auto& [feature, count] : *context.dropped) {
            dropped.push_back({{"feature", feature}, {"count", count}});
        }
    }
    return {};
}

}  // namespace

struct BoundCommand::Reply {
    Json fields = Json::object();
    std::string text;
};

CommandResult CommandResult::fromError(const Diagnostic& error) {
    return {{operations::ExitStatus::Error, {error}}, formatJson({{"diagnostics", serializeDiagnostics({error})}})};
}

BoundCommand::BoundCommand(const Request& request) {
    Json arguments;
    const Status parsed = parseJson(request.argumentsJson, {}, arguments);
    *this = BoundCommand(request.command, arguments, request.workingDirectory);
    if (!parsed) {
        m_operation = [error = parsed.error()](operations::Context&) -> Status {
            return makeError(error.code, {}, "The command's arguments cannot be read. " + error.message);
        };
    }
}

BoundCommand::BoundCommand(const std::string& name, const Json& arguments, const fs::path& workingDirectory)
    : m_reply(std::make_shared<Reply>()) {
    m_operation = [=, reply = m_reply](operations::Context& context) -> Status {
        context.session.workingDirectory = workingDirectory;
        Json fields = Json::object();
        CommandOutput output{fields, {}, context};
        *reply = {};
        RT_CHECK(runValidatedCommand(context, name, arguments, output));
        *reply = {std::move(fields), std::move(output.text)};
        return {};
    };
}

CommandResult BoundCommand::completeResult(operations::OperationResult result) const {
    Reply reply = result.wasCancelled ? Reply() : std::exchange(*m_reply, {});
    reply.fields["diagnostics"] = serializeDiagnostics(result.diagnostics);
    return {std::move(result), formatJson(reply.fields), std::move(reply.text)};
}

CommandResult BoundCommand::run(operations::Session& session, const JobControl& job) const {
    return completeResult(session.run(m_operation, job));
}

}  // namespace rigtailor::commands
