#include "ui/widgets/MeshOutliner.h"

#include "ui/session/QtText.h"

#include <QKeyEvent>

#include <algorithm>

namespace rigtailor::ui::widgets {
namespace {

constexpr int assetIdRole = Qt::UserRole;

QTreeWidgetItem* addMeshTreeRow(QTreeWidgetItem* parent, AssetId id, const QString& text) {
    auto* item = new QTreeWidgetItem(QStringList{text});
    item->setData(0, assetIdRole, id);
    item->setToolTip(0, escapeToolTip(text));
    parent->addChild(item);
    return item;
}

}  // namespace

MeshOutliner::MeshOutliner(EditorContext& context) : m_context(context) {
    m_tree->setAccessibleName(tr("Mesh visibility"));
    m_tree->setRootIsDecorated(true);
    m_tree->setIndentation(10);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->installEventFilter(this);
    QLabel* heading = createLabel(tr("Meshes"), TextRole::Heading);
    heading->setToolTip(tr("Uncheck a mesh to hide it in the viewport. Exports are not affected."));
    createColumn(this, 0, {heading, m_tree});

    connect(m_tree, &QTreeWidget::itemChanged, this, &MeshOutliner::applyCheckState);
    connect(&context.viewState, &ViewState::changed, this, &MeshOutliner::refresh);
    context.connectRefresh(this, &MeshOutliner::refresh);
    hide();
    QMetaObject::invokeMethod(this, &MeshOutliner::refresh, Qt::QueuedConnection);  // Requires a parent widget.
}

bool MeshOutliner::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Space toggles the current check box instead of starting playback.
    const QTreeWidgetItem* item = event->type() == QEvent::ShortcutOverride ? m_tree->currentItem() : nullptr;
    if (item != nullptr && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space &&
        item->data(0, Qt::CheckStateRole).isValid()) {
        event->accept();
        return true;
    }
    return false;
}

void MeshOutliner::refresh() {
    const QSignalBlocker signalBlocker(m_tree);
    const Document& document = m_context.document;
    std::erase_if(m_rows, [&](const auto& entry) {
        const bool isClosed = document.project().find(entry.first) == nullptr;
        if (isClosed) {
            delete entry.second.root;
        }
        return isClosed;
    });
    int position = 0;
    bool hasMeshes = false;
    for (const ProjectModel& model : document.project().models) {
        ModelRows& rows = m_rows[model.id];
        if (rows.root == nullptr) {
            rows.root = new QTreeWidgetItem;
            m_tree->insertTopLevelItem(position, rows.root);
        }
        if (auto loaded = document.findModel(model.id); loaded != rows.model) {
            rows.model = std::move(loaded);
            rebuildRows(model.id, rows);
            m_tree->expandRecursively(m_tree->indexFromItem(rows.root));
        }
        rows.root->setText(0, formatFileName(model.path));
        rows.root->setHidden(rows.meshesByRow.empty());
        if (!rows.meshesByRow.empty()) {
            updateCheckStates(model, rows);
            hasMeshes = true;
        }
        ++position;
    }
    setVisible(hasMeshes);
    const AssetId selected = m_context.selection.model();
    if (std::exchange(m_selectedModel, selected) != selected && m_rows.contains(selected)) {
        m_tree->scrollToItem(m_rows.at(selected).root, QAbstractItemView::PositionAtTop);
    }
}

void MeshOutliner::rebuildRows(AssetId id, ModelRows& rows) {
    qDeleteAll(rows.root->takeChildren());
    rows.meshesByRow.clear();
    rows.visibleMeshes.clear();
    if (!rows.model) {
        return;
    }
    // The rows are built outside the tree and inserted at once, so that the view is notified only once.
    QTreeWidgetItem detachedRoot;
    const auto addCheckableRow = [&](QTreeWidgetItem* parent, const QString& text, std::vector<int> meshes) {
        QTreeWidgetItem* item = addMeshTreeRow(parent, id, text);
        item->setCheckState(0, Qt::Checked);
        rows.meshesByRow.emplace(item, std::move(meshes));
        return item;
    };
    const auto addMesh = [&](QTreeWidgetItem* parent, int mesh) {
        const std::string& name = rows.model->meshes[mesh].name;
        addCheckableRow(parent, name.empty() ? tr("Mesh %1").arg(mesh + 1) : toQString(name), {mesh});
    };
    std::map<std::string, std::map<int, std::vector<int>>> lodGroups;
    for (int index = 0; index < std::ssize(rows.model->meshes); ++index) {
        if (const Mesh& mesh = rows.model->meshes[index]; mesh.lodGroup.empty()) {
            addMesh(&detachedRoot, index);
        } else {
            lodGroups[mesh.lodGroup][mesh.lodLevel].push_back(index);
        }
    }
    for (const auto& [name, levels] : lodGroups) {
        QTreeWidgetItem* groupRow = addMeshTreeRow(&detachedRoot, id, toQString(name));
        for (const auto& [level, meshes] : levels) {
            QTreeWidgetItem* levelRow = addCheckableRow(groupRow, tr("LOD %1").arg(level), meshes);
            for (const int mesh : meshes) {
                addMesh(levelRow, mesh);
            }
        }
    }
    rows.root->addChildren(detachedRoot.takeChildren());
}

void MeshOutliner::updateCheckStates(const ProjectModel& model, ModelRows& rows) {
    const std::vector<bool> isVisible = m_context.viewState.computeVisibleMeshes(model.id);
    const std::vector<bool> isSelected = computeMeshSelection(*rows.model, model.bodyGroupSelection);
    if (isVisible == rows.visibleMeshes && isSelected == rows.selectedMeshes) {
        return;
    }
    rows.visibleMeshes = isVisible;
    rows.selectedMeshes = isSelected;
    for (const auto& [item, meshes] : rows.meshesByRow) {
        const auto visibleCount = std::ranges::count_if(meshes, [&](int mesh) { return isVisible[mesh]; });
        const auto selectedCount = std::ranges::count_if(meshes, [&](int mesh) { return isSelected[mesh]; });
        const Qt::CheckState visibleState = visibleCount == selectedCount ? Qt::Checked : Qt::PartiallyChecked;
        item->setCheckState(0, visibleCount == 0 ? Qt::Unchecked : visibleState);
        // The body group selection hides a mesh of another submodel, regardless of its check box.
        if (item->isDisabled() != (selectedCount == 0)) {
            item->setDisabled(selectedCount == 0);
        }
    }
}

void MeshOutliner::applyCheckState(QTreeWidgetItem* item) {
    m_tree->setCurrentIndex(m_tree->indexFromItem(item));  // A click on a check box does not make its row current.
    const AssetId id = item->data(0, assetIdRole).toInt();
    const auto found = m_rows.find(id);
    if (found != m_rows.end() && found->second.meshesByRow.contains(item)) {
        m_context.viewState.setMeshesVisible(id, found->second.meshesByRow.at(item),
                                             item->checkState(0) == Qt::Checked);
    }
}

}  // namespace rigtailor::ui::widgets
