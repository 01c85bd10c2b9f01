#include "app/live/link/Protocol.h"

#include "core/base/Paths.h"

#include <nlohmann/json.hpp>

namespace rigtailor::live {
namespace {

std::string serializeCompact(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Diagnostic deserializeDiagnostic(const Json& entry) {
    Diagnostic diagnostic =
        makeError(entry.at("code").get<std::string>(), {parsePath(entry.value("file", "")), entry.value("line", 0)},
                  entry.at("message").get<std::string>());
    for (const Severity severity : {Severity::Info, Severity::Warning}) {
        if (entry.at("severity").get<std::string>() == getSeverityName(severity)) {
            diagnostic.severity = severity;
        }
    }
    diagnostic.bone = entry.value("bone", "");
    if (entry.contains("repair")) {
        diagnostic.repair = Repair{.label = entry.value("repair", "")};
    }
    return diagnostic;
}

}  // namespace

Diagnostic makeRequestTooLargeError() {
    return makeError("input.limit", {},
                     "A request to the GUI is limited to 1 MiB and 4,096 keys per object. Send smaller requests, or "
                     "work on a project file with --project.");
}

std::string serializeRequest(const std::string& command, const Json& arguments, const fs::path& directory) {
    return serializeCompact({{"command", command}, {"arguments", arguments}, {"folder", formatPath(directory)}}) + '\n';
}

std::string serializeResponse(const commands::CommandResult& result) {
    std::string reply = result.replyJson;
    std::erase(reply, '\n');  // Line feeds inside JSON strings are escaped.
    return std::format("{{\"status\":{},\"text\":{},\"reply\":{}}}\n", static_cast<int>(result.exitStatus),
                       serializeCompact(result.text), reply);
}

std::optional<commands::CommandResult> parseResponse(std::string line) {
    Json response;
    if (!parseJson(std::move(line), {}, response)) {
        return std::nullopt;
    }
    try {
        const int status = response.at("status").get<int>();
        const Json& reply = response.at("reply");
        const auto exitStatus = static_cast<operations::ExitStatus>(status == 0 || status == 1 ? status : 2);
        commands::CommandResult result{{exitStatus}, formatJson(reply), response.value("text", "")};
        for (const Json& entry : reply.at("diagnostics")) {
            result.diagnostics.push_back(deserializeDiagnostic(entry));
        }
        return result;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

}  // namespace rigtailor::live
