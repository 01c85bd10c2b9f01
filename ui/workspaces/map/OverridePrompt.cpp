#include "ui/workspaces/map/OverridePrompt.h"

#include "core/project/ProjectFile.h"
#include "ui/session/QtText.h"

#include <ranges>

namespace rigtailor::ui::workspaces {
namespace {

constexpr size_t maxHistorySize = 50;

/// Reads the history from the project file `file`, newest entry last. Returns an empty list if it is unreadable.
std::vector<ProjectModel> readHistory(const fs::path& file) {
    FileSource files;
    const Result<Project> history = readProjectFile(file, files);
    return history ? history->models : std::vector<ProjectModel>();
}

}  // namespace

OverridePrompt::OverridePrompt(const Document& document, MapEditor& editor, fs::path historyFile)
    : m_document(document), m_editor(editor), m_historyFile(std::move(historyFile)) {
    QPushButton* accept = widgets::createButton("acceptOverrides", tr("Apply"));
    auto* decline = widgets::createIconButton("declineOverrides", widgets::IconId::Close, tr("Keep the detected map"));
    QHBoxLayout* row = widgets::createRow({m_notice, accept, decline}, 4);
    row->setStretch(0, 1);
    setLayout(row);
    hide();
    connect(&document, &Document::changed, this, [this] {
        const auto isClosed = [this](const auto& file) { return m_document.getModelPath(file.first) != file.second; };
        std::erase_if(m_declined, isClosed);
        std::erase_if(m_overridden, isClosed);
    });
    connect(accept, &QPushButton::clicked, this,
            [this] { m_editor.editMap(operations::setMap, {.overrides = m_suggested}); });
    connect(decline, &QToolButton::clicked, this, [this] {
        m_declined.insert({m_editor.id(), m_editor.path()});
        hide();
    });
    connect(&editor, &MapEditor::mapChanged, this, [this] {
        saveHistory();
        suggestOverrides();
    });
}

void OverridePrompt::saveHistory() {
    const bool hasOverrides = !m_editor.storedMap().overrides.empty();
    if (hasOverrides) {
        m_overridden.insert({m_editor.id(), m_editor.path()});
    } else if (!m_overridden.contains({m_editor.id(), m_editor.path()})) {
        return;
    }
    Project history{readHistory(m_historyFile)};
    std::erase_if(history.models, [this](const ProjectModel& model) { return model.path == m_editor.path(); });
    if (hasOverrides) {
        history.models.push_back({.path = m_editor.path(), .map = m_editor.storedMap()});
    }
    if (history.models.size() > maxHistorySize) {
        history.models.erase(history.models.begin());
    }
    for (ProjectModel& model : history.models) {
        model.id = history.nextId++;
    }
    // A write error is ignored, because the overrides are also stored in the project.
    std::ignore = commitFiles({{m_historyFile, serializeProject(history, m_historyFile), Backup::None}});
}

void OverridePrompt::suggestOverrides() {
    hide();
    const OpenedFile opened{m_editor.id(), m_editor.path()};
    if (!m_editor.hasModel() || m_overridden.contains(opened) || m_declined.contains(opened)) {
        return;
    }
    std::vector<ProjectModel> others = readHistory(m_historyFile);
    others.append_range(m_document.project().models);
    for (const ProjectModel& other : others | std::views::reverse) {
        if (!other.map || !operations::isSameSkeleton(*other.map, m_editor.names())) {
            continue;
        }
        m_suggested.clear();
        for (const auto& [name, boneName] : other.map->overrides) {
            const BoneIndex bone = *m_editor.names().find(boneName);
            if (const auto role = humanoid::parseRole(name); role && m_editor.map()[*role] != bone) {
                m_suggested.emplace_back(name, m_editor.names().getDisplayName(bone));
            }
        }
        if (!m_suggested.empty()) {
            const QString count = formatCountLabel(m_suggested.size(), tr("1 role"), tr("%L1 roles"));
            m_notice->setMessage(widgets::IconId::Info,
                                 tr("You corrected %1 of this skeleton in %2.").arg(count, formatFileName(other.path)));
            show();
            return;
        }
    }
}

}  // namespace rigtailor::ui::workspaces
