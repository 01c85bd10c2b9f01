#pragma once

#include "core/commands/CommandRun.h"
#include "ui/session/Document.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace rigtailor::test {

struct CommandReply : commands::CommandResult {
    QJsonObject fields;
};

/// Runs the command `name` on `document`, as a script would.
inline CommandReply runCommand(ui::Document& document, const char* name, const QJsonObject& arguments = {}) {
    const commands::BoundCommand command(commands::Request{name, QJsonDocument(arguments).toJson().toStdString()});
    const commands::CommandResult result = command.completeResult(document.run(command.operation()));
    return {result, QJsonDocument::fromJson(QByteArray::fromStdString(result.replyJson)).object()};
}

}  // namespace rigtailor::test
