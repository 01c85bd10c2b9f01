#include "ui/workspaces/port/PortController.h"

#include "core/base/Paths.h"
#include "core/operations/source/TrickOperations.h"
#include "ui/session/GamePreferences.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {
namespace {

/// Clears the tuning and reference of `qc`, which belonged to the QC that the new port replaced.
void resetTrickSettings(Document& document, const fs::path& qc) {
    const std::vector<ProjectModel>& models = document.project().models;
    if (const auto previous = std::ranges::find(models, qc, &ProjectModel::path); previous != models.end()) {
        const AssetId id = previous->id;
        document.run(operations::setTrickTuning, {.assetId = id, .clearsTuning = true});
        document.run(operations::setTrickReference, {id});
    }
}

}  // namespace

operations::PortArguments PortController::PortInput::createArguments() const {
    operations::PortArguments arguments{.assetId = id, .game = game};
    if (!settings.reference && !settings.survivor) {
        arguments.settings.reference = source::bestFitReferenceId;
    }
    return arguments;
}

PortController::PortController(EditorContext& context)
    : m_context(context), m_plan(context.document, computePlan, [this] { handlePlan(); }) {
    context.connectRefresh(this, &PortController::synchronize);
    connect(&GamePreferences::instance(), &GamePreferences::changed, this, &PortController::synchronize);
}

void PortController::setActive(bool isActive) {
    m_isActive = isActive;
    synchronize();
}

double PortController::getOriginalHeight() const {
    return m_analysis.character ? m_analysis.character->heightInUnits : source::playerHullHeight;
}

double PortController::getSelectedHeight() const {
    return m_options.height.value_or(source::getDefaultPortHeight(getOriginalHeight()));
}

std::string_view PortController::getGameId() const {
    return m_settings.survivor ? source::l4d2GameId : source::gmodGameId;
}

const WrittenPort* PortController::findWrittenPort() const {
    return m_written && m_written->first == m_plan.key() ? &m_written->second : nullptr;
}

Result<PlannedPort> PortController::computePlan(operations::Context& context, const PortInput& input) {
    RT_TRY(operations::PortReply reply, operations::previewPort(context, input.createArguments()));
    if (!reply.plan) {
        return context.diagnostics.front();
    }
    const auto files = std::make_shared<FileSource>();
    for (PlannedFile& file : std::exchange(reply.plan->files, {})) {
        files->addOverlay(file.path, std::move(file.bytes));
    }
    return PlannedPort{*std::move(reply.plan), files};
}

void PortController::synchronize() {
    if (!m_isActive) {
        return;
    }
    const AssetId id = m_context.selection.model();
    const std::shared_ptr<const Asset> asset = m_context.document.findAsset(id);
    const ProjectModel* model = asset ? m_context.document.project().find(id) : nullptr;
    if (std::exchange(m_modelId, id) != id || model == nullptr) {
        m_lastPlan.reset();
        m_plan.reset();
        m_analysis = {};
        emit modelReplaced();
    }
    if (model != nullptr) {
        if (!m_analysis.matchesInput(asset.get(), *model)) {
            m_analysis = analyzeForPort(asset, *model);
        }
        // The plan reports an invalid, manually edited value. An edit must preserve the other stored values.
        m_settings = model->port.getUnvalidated();
        m_options = source::resolvePortOptions(model->port.get().value_or(source::PortSettings()), model->path);
        if (m_analysis.blockingErrors.empty()) {
            m_plan.setKey(tr("Previewing the port of %1").arg(formatFileName(model->path)),
                          {id, asset, model->map, model->bodyGroupSelection, m_settings,
                           GamePreferences::instance().getGameArgument(getGameId())});
        } else {
            m_lastPlan.reset();
            m_plan.reset();
        }
    }
    emit changed();
}

void PortController::handlePlan() {
    if (m_plan.value() != nullptr) {
        m_lastPlan = m_plan.response().reply;
    }
    emit changed();
}

void PortController::editSettings(const std::function<void(source::PortSettings&)>& edit) {
    source::PortSettings edited = m_settings;
    edit(edited);
    // A text field also commits when the selection changes to another model.
    if (edited != m_settings && m_modelId == m_context.selection.model()) {
        m_context.document.run(operations::setPortSettings,
                               {.assetId = m_modelId, .settings = edited, .replacesAll = true});
    }
    synchronize();
}

fs::path PortController::resolvePath(const fs::path& path) const {
    return path.empty() ? path : toAbsolutePath(m_analysis.asset->path.parent_path() / path);
}

void PortController::startPort(bool replacesEditedFiles) {
    if (!m_plan.key() || m_isPorting) {
        return;
    }
    const PortInput input = *m_plan.key();
    const QString name = formatFileName(input.asset->path);
    const auto handleResponse = [this, name, input](const operations::Response<operations::PortReply>& response) {
        m_isPorting = false;
        const QString errorTitle = tr("%1 was not ported").arg(name);
        const bool hasFailed = m_context.reportError(errorTitle, response);
        if (hasFailed || !response.reply->plan) {
            if (!hasFailed) {
                emit m_context.errorReported(errorTitle, response.diagnostics.front());
            }
            emit changed();
            return;
        }
        const operations::PortReply& reply = *response.reply;
        m_written.emplace(input, WrittenPort{*reply.plan, reply.keptFiles, response.diagnostics});
        if (!std::ranges::contains(reply.keptFiles, reply.plan->paths.qc)) {
            resetTrickSettings(m_context.document, reply.plan->paths.qc);
        }
        emit changed();
        emit ported();
    };
    operations::PortArguments arguments = input.createArguments();
    arguments.replacesEditedFiles = replacesEditedFiles;
    m_isPorting = true;
    m_context.document.start(tr("Porting %1").arg(name), operations::portModel, arguments, this, handleResponse);
    emit changed();
}

}  // namespace rigtailor::ui::workspaces
