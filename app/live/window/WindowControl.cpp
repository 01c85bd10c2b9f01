#include "app/live/window/WindowControl.h"

#include "app/live/link/Protocol.h"
#include "app/live/window/WindowCommands.h"
#include "app/live/window/WindowScreenshot.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/commands/Command.h"
#include "core/commands/WindowCommands.h"
#include "ui/session/QtText.h"

#include <nlohmann/json.hpp>

namespace rigtailor::live {
namespace {

using namespace commands;

CommandResult makeSuccessResult(Json fields, std::string text = {}) {
    fields["diagnostics"] = Json::array();
    return {{}, formatJson(fields), std::move(text)};
}

Status readArguments(const Request& request, Json& arguments) {
    RT_TRY(const Command* command, findCommand(request.command));
    RT_CHECK(parseJson(request.argumentsJson, {}, arguments));
    return validateArguments(command->name, command->arguments, arguments);
}

bool isReadingModels(const ui::Document& document) {
    return std::ranges::any_of(document.project().models, [&](const ProjectModel& model) {
        return !document.findAsset(model.id) && document.findReadError(model.id) == nullptr;
    });
}

}  // namespace

void WindowControl::runRequest(const Request& request, const ResponseCallback& respond) {
    ui::EditorContext& context = m_window.context();
    const Result<const Command*> command = findCommand(request.command);
    if (!command) {
        respond(CommandResult::fromError(command.error()));
    } else if ((*command)->kind != CommandKind::Playback) {
        startCommand(request, respond);
    } else if (isReadingModels(context.document)) {
        runWhenIdle([=, this] { runPlayback(request, respond); });
    } else {
        runPlayback(request, respond);
    }
}

void WindowControl::startCommand(const Request& request, const ResponseCallback& respond) {
    const BoundCommand command(request);
    const auto operation = [command, directory = request.workingDirectory](operations::Context& context) -> Status {
        if (!directory.empty() && !platform::isDirectory(directory)) {
            return makeError("live.no-folder", {directory},
                             "The GUI cannot access this working directory. Run the command from another.");
        }
        return command.operation()(context);
    };
    const auto handleResult = [=, this, name = request.command](const operations::OperationResult& result) {
        const CommandResult completed = command.completeResult(result);
        if (name == "model.open" && !result.isError()) {
            m_window.context().selection.select(Json::parse(completed.replyJson)["asset_id"]);
        }
        respond(completed);
    };
    const QString title = ui::shell::MainWindow::tr("Running %1 for a script").arg(ui::toQString(request.command));
    m_window.context().document.start(title, operation, this, handleResult);
}

void WindowControl::runPlayback(const Request& request, const ResponseCallback& respond) {
    Json arguments;
    if (const Status read = readArguments(request, arguments); !read) {
        respond(CommandResult::fromError(read.error()));
    } else if (request.command == eventsCommand) {
        respond(makeSuccessResult(Json::object()));
    } else if (request.command == "window.screenshot") {
        takeScreenshot(toAbsolutePath(request.workingDirectory / deserialize<ScreenshotArguments>(arguments).path),
                       respond);
    } else if (const WindowCommand handler = findWindowCommand(request.command); handler == nullptr) {
        const BoundCommand command(request);
        respond(command.completeResult(m_window.context().document.runWithoutErrorReport(command.operation())));
    } else if (const Status status = handler(m_window, arguments); !status) {
        respond(CommandResult::fromError(status.error()));
    } else {
        const Json state = serializeWindowState(m_window);
        respond(makeSuccessResult(state, request.command == "window.state" ? formatJson(state) : std::string()));
    }
}

void WindowControl::takeScreenshot(const fs::path& path, const ResponseCallback& respond) {
    if (getLowerExtension(path) != ".png") {
        respond(CommandResult::fromError(
            makeError("command.bad-argument", {path}, "The screenshot's file name must end in .png.")));
        return;
    }
    runWhenIdle([=, this] {
        QTimer::singleShot(layoutDelayMs, this, [=, this] {
            const Result<WrittenFile> written = saveWindowScreenshot(m_window, path);
            respond(written ? makeSuccessResult({{"path", formatPath(written->path)}},
                                                "Wrote " + formatPath(written->path) + '\n')
                            : CommandResult::fromError(written.error()));
        });
    });
}

void WindowControl::runWhenIdle(const std::function<void()>& callback) {
    if (ui::JobQueue& jobs = m_window.context().jobs; jobs.isBusy()) {
        connect(&jobs, &ui::JobQueue::becameIdle, this, callback, Qt::SingleShotConnection);
    } else {
        callback();
    }
}

}  // namespace rigtailor::live
