#include "ui/workspaces/map/MapActions.h"

#include "ui/session/QtText.h"
#include "ui/workspaces/Exporting.h"

#include <QActionGroup>
#include <QFileDialog>
#include <QMenu>

namespace rigtailor::ui::workspaces {

MapActions::MapActions(EditorContext& context, MapEditor& editor) : m_context(context), m_editor(editor) {
    QPushButton* tools = widgets::createButton("mapTools", tr("Tools"));
    QPushButton* exports = widgets::createButton("mapExport", tr("Export"));
    QPushButton* autoMatch = widgets::createPrimaryButton("autoMatch", tr("Auto-match"));
    tools->setMenu(createToolsMenu());
    exports->setMenu(createExportMenu());
    exports->setShortcut(tr("Ctrl+E"));
    exports->setToolTip(exports->shortcut().toString(QKeySequence::NativeText));
    autoMatch->setToolTip(tr("Detect the map again. Manual overrides are kept."));
    for (QPushButton* button : {tools, exports}) {
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        button->setStyleSheet("QPushButton { padding-right: 14px; } QPushButton::menu-indicator { "
                              "subcontrol-position: center right; right: 6px; }");
    }
    QHBoxLayout* row = widgets::createRow({tools, exports, autoMatch});
    row->setStretch(2, 1);
    setLayout(row);
    connect(autoMatch, &QPushButton::clicked, this, [this] { m_editor.editMap(operations::detectMap); });
    connect(&editor, &MapEditor::mapChanged, this,
            [=, this] { exports->setEnabled(m_editor.map().countMappedRoles() > 0); });
}

QMenu* MapActions::createToolsMenu() {
    using namespace operations;
    auto* menu = new QMenu(this);
    const auto addEdit = [&](const QString& text, auto function, const auto& arguments) {
        return menu->addAction(text, this, [this, function, arguments] { m_editor.editMap(function, arguments); });
    };
    addEdit(tr("Mirror &Left to Right"), mirrorMap, MirrorMapArguments{.direction = MirrorDirection::LeftToRight});
    addEdit(tr("Mirror &Right to Left"), mirrorMap, MirrorMapArguments{.direction = MirrorDirection::RightToLeft});
    addEdit(tr("&Swap Sides"), swapMapSides, AssetArguments());
    menu->addSeparator();
    QAction* vrm =
        addEdit(tr("&VRM Profile: 15 Required Bones"), setMap, SetMapArguments{.profile = humanoid::MapProfile::Vrm});
    QAction* strict =
        addEdit(tr("Strict Profile: the &Neck Too"), setMap, SetMapArguments{.profile = humanoid::MapProfile::Strict});
    auto* profiles = new QActionGroup(menu);
    for (QAction* profile : {vrm, strict}) {
        profiles->addAction(profile)->setCheckable(true);
    }
    menu->addSeparator();
    menu->addAction(tr("L&oad Map…"), this, &MapActions::loadMap);
    QAction* reset = addEdit(tr("Reset to &Detected"), detectMap, DetectMapArguments{.keepsOverrides = false});
    connect(&m_editor, &MapEditor::mapChanged, this, [=, this] {
        (m_editor.resolvedMap().profile == humanoid::MapProfile::Vrm ? vrm : strict)->setChecked(true);
        reset->setEnabled(!m_editor.storedMap().overrides.empty());
    });
    return menu;
}

QMenu* MapActions::createExportMenu() {
    using humanoid::NamingScheme;
    using operations::MapExportKind;
    auto* menu = new QMenu(this);
    const auto addExport = [&](const QString& title, const char* suffix, MapExportKind kind,
                               std::optional<NamingScheme> scheme = std::nullopt) {
        menu->addAction(title + QChar(0x2026), this, [=, this] { exportMap(suffix, kind, scheme); });
    };
    addExport(tr("RigTailor Map"), ".map.json", MapExportKind::RigTailor);
    addExport(tr("Godot 4 BoneMap"), "_bone_map.tres", MapExportKind::Godot);
    addExport(tr("Unity Human Template"), ".ht", MapExportKind::Unity);
    menu->addSeparator();
    addExport(tr("Model with VRM Names"), "_vrm.glb", MapExportKind::Renamed, NamingScheme::Vrm);
    addExport(tr("Model with Mixamo Names"), "_mixamo.glb", MapExportKind::Renamed, NamingScheme::Mixamo);
    addExport(tr("Model with Unreal Names"), "_unreal.glb", MapExportKind::Renamed, NamingScheme::Unreal);
    addExport(tr("Model in a T-pose"), "_tpose.glb", MapExportKind::TPose);
    return menu;
}

void MapActions::loadMap() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Load Map"), toQtPath(m_editor.path().parent_path()),
                                                      tr("RigTailor maps (*.json);;All files (*)"));
    if (!path.isEmpty()) {
        m_editor.editMap(operations::loadMap, {.mapFile = toFsPath(path)});
    }
}

void MapActions::exportMap(const QString& suffix, operations::MapExportKind kind,
                           std::optional<humanoid::NamingScheme> scheme) {
    const auto bindExport = [id = m_editor.id(), kind, scheme](const ExportTarget& target) {
        return operations::bindOperation(operations::inspectMap, {.assetId = id,
                                                                  .exportKind = kind,
                                                                  .output = target.output,
                                                                  .namingScheme = scheme,
                                                                  .exportOptions = target.options});
    };
    const auto isKnown = [known = m_editor.resolvedMap().diagnostics](const Diagnostic& diagnostic) {
        return std::ranges::contains(known, getDiagnosticKey(diagnostic), getDiagnosticKey);
    };
    const auto path = suggestOutputPath(m_editor.path(), suffix);
    startExport(
        m_context, *this, ExportVerb::Export,
        {.bindExport = bindExport,
         .suggestedPath = path,
         .isAlreadyListed = isKnown,
         .offersModelFormats = kind == operations::MapExportKind::Renamed || kind == operations::MapExportKind::TPose});
}

}  // namespace rigtailor::ui::workspaces
