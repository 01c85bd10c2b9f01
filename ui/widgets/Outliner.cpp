#include "ui/widgets/Outliner.h"

#include "core/operations/ModelOperations.h"
#include "core/source/References.h"
#include "ui/session/QtText.h"
#include "ui/widgets/AnnotatedRowDelegate.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/MeshOutliner.h"

#include <QAction>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>
#include <QSplitter>

namespace rigtailor::ui::widgets {
namespace {

constexpr int modelRole = Qt::UserRole;
constexpr int boneRole = Qt::UserRole + 1;
constexpr int defaultIndent = 10;
constexpr int annotatedIndent = 6;  ///< Leaves more width for annotations.

QTreeWidgetItem* createOutlinerRow(AssetId model, BoneIndex bone) {
    auto* item = new QTreeWidgetItem;
    item->setData(0, modelRole, model);
    item->setData(0, boneRole, bone);
    return item;
}

/// Stacks `bones` over `meshes`, with three quarters of the height for `bones`.
QSplitter* createOutlinerSplitter(QWidget* bones, QWidget* meshes) {
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(bones);
    splitter->addWidget(meshes);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({3000, 1000});
    return splitter;
}

}  // namespace

Outliner::Outliner(EditorContext& context) : m_context(context) {
    m_filter->setObjectName("boneFilter");
    m_filter->setPlaceholderText(tr("Filter bones"));
    m_filter->setClearButtonEnabled(true);
    m_filter->addAction(createIcon(IconId::Search), QLineEdit::LeadingPosition);
    m_tree->setAccessibleName(tr("Models and bones"));
    m_tree->setItemDelegate(new AnnotatedRowDelegate(m_tree));
    m_tree->setRootIsDecorated(true);
    m_tree->setTextElideMode(Qt::ElideMiddle);  // Finger names differ in their suffixes.
    m_tree->setIndentation(defaultIndent);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_tree->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_tree->viewport()->installEventFilter(this);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);

    QToolButton* open = createIconButton("openModel", IconId::Directory, tr("Open another model"));
    QToolButton* close = createIconButton("closeModel", IconId::Close, tr("Close the selected model"));
    QPushButton* locateButton = createButton("locate", tr("Locate…"));
    QPushButton* retry = createButton("retry", tr("Try Again"));
    createColumn(m_loadErrorPanel, 0, {m_loadErrorNotice})->addLayout(createRow({locateButton, retry}));
    QVBoxLayout* column = createColumn(this, 0);
    column->addLayout(createRow({createLabel(tr("Models"), TextRole::Heading), nullptr, open, close}, 0));
    column->addWidget(m_filter);
    column->addWidget(m_noMatch);
    column->addWidget(createOutlinerSplitter(m_tree, new MeshOutliner(context)), 1);
    column->addWidget(m_loadErrorPanel);

    const auto bindToSelection = [this](auto action) {
        return [this, action] {
            if (m_context.selection.model() != 0) {
                action(m_context.selection.model());
            }
        };
    };
    const auto unload = bindToSelection([this](AssetId id) { m_context.document.run(operations::closeModel, {id}); });
    const auto reload = bindToSelection([this](AssetId id) { m_context.document.reloadModel(id); });
    const auto locate = bindToSelection([this](AssetId id) { locateModel(id); });
    m_tree->addAction(tr("Reload Model"), this, reload);
    m_tree->addAction(tr("Use Another File…"), this, locate);
    m_tree->addAction(tr("Close Model"), this, unload);
    connect(close, &QToolButton::clicked, this, unload);
    connect(retry, &QPushButton::clicked, this, reload);
    connect(locateButton, &QPushButton::clicked, this, locate);
    connect(open, &QToolButton::clicked, &context, &EditorContext::openDialogRequested);
    connect(m_filter, &QLineEdit::textChanged, this, [this] {
        applyFilter();
        m_tree->scrollToItem(m_tree->currentItem(), QAbstractItemView::PositionAtTop);
    });
    connectTree();
    context.connectRefresh(this, &Outliner::refresh);
    refresh();
}

void Outliner::connectTree() {
    connect(m_tree, &QTreeWidget::itemSelectionChanged, this, &Outliner::readSelection);
    connect(m_tree, &QWidget::customContextMenuRequested, this, &Outliner::showContextMenu);
    for (const auto pickSignal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_tree, pickSignal, this, [this](const QTreeWidgetItem* item) {
            if (!QGuiApplication::keyboardModifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
                emit bonePicked(item->data(0, modelRole).toInt(), item->data(0, boneRole).toInt());
            }
        });
    }
    connect(m_dragFilter, &RowDragFilter::dropped, this, [this](const QTreeWidgetItem* target) {
        emit reparentRequested(m_context.selection.bones(), target->data(0, boneRole).toInt());
    });
}

void Outliner::setBoneActions(const QList<QAction*>& boneActions) {
    m_boneActions = boneActions;
    m_dragFilter->setEnabled(!boneActions.isEmpty());
}

void Outliner::showContextMenu(const QPoint& position) {
    auto* menu = new QMenu(this);
    menu->setObjectName("outlinerMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (m_context.selection.bone() != noBone) {
        menu->addActions(m_boneActions);
        menu->addSeparator();
    }
    menu->addActions(m_tree->actions());
    menu->popup(m_tree->viewport()->mapToGlobal(position));
}

bool Outliner::isValidParent(const QTreeWidgetItem& item) const {
    const Selection& selection = m_context.selection;
    const BoneIndex target = item.data(0, boneRole).toInt();
    if (selection.bone() == noBone || target == noBone || item.data(0, modelRole).toInt() != selection.model()) {
        return false;
    }
    const Skeleton& skeleton = m_context.selectedModel()->skeleton;
    return std::ranges::none_of(selection.bones(),
                                [&](BoneIndex bone) { return bone == target || skeleton.isAncestor(bone, target); });
}

void Outliner::readSelection() {
    const QTreeWidgetItem* current = m_tree->currentItem();
    if (current == nullptr) {
        return;
    }
    const AssetId id = current->data(0, modelRole).toInt();
    std::vector<BoneIndex> bones;
    for (const QTreeWidgetItem* item : m_tree->selectedItems()) {
        if (item != current && item->data(0, modelRole).toInt() == id) {
            bones.push_back(item->data(0, boneRole).toInt());
        }
    }
    if (current->isSelected()) {
        bones.push_back(current->data(0, boneRole).toInt());
    }
    m_context.selection.selectBones(id, std::move(bones));
}

bool Outliner::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Rows fill the viewport width, and deep rows scroll horizontally instead of being elided.
    if (event->type() == QEvent::Resize) {
        m_tree->header()->setMinimumSectionSize(m_tree->viewport()->width());
        if (!m_tree->uniformRowHeights()) {
            QMetaObject::invokeMethod(m_tree, &QTreeWidget::doItemsLayout, Qt::QueuedConnection);
        }
    }
    return false;
}

void Outliner::setBoneAnnotations(const QStringList& annotations) {
    for (const auto& [id, rows] : m_rows) {
        for (size_t bone = 0; bone < rows.bones.size(); ++bone) {
            // Unchanged values are skipped, because each `setData` call remeasures the column.
            const QString annotation = id == m_context.selection.model() ? annotations.value(bone) : QString();
            if (rows.bones[bone]->data(0, AnnotatedRowDelegate::annotationRole).toString() != annotation) {
                rows.bones[bone]->setData(0, AnnotatedRowDelegate::annotationRole, annotation);
            }
        }
    }
    if (m_tree->uniformRowHeights() != annotations.isEmpty()) {
        m_tree->setIndentation(annotations.isEmpty() ? defaultIndent : annotatedIndent);
        m_tree->setUniformRowHeights(annotations.isEmpty());
        m_tree->doItemsLayout();
    }
}

void Outliner::refresh() {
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
    for (const ProjectModel& model : document.project().models) {
        ModelRows& rows = m_rows[model.id];
        if (rows.root == nullptr) {
            rows.root = createOutlinerRow(model.id, noBone);
            m_tree->insertTopLevelItem(position, rows.root);
        }
        if (rows.model != document.findModel(model.id)) {
            addBones(model.id, rows);
        }
        updateModelRow(model, rows);
        ++position;
    }
    applyFilter();
    syncSelection();
}

void Outliner::addBones(AssetId id, ModelRows& rows) {
    const auto previous = std::exchange(rows.model, m_context.document.findModel(id));
    const auto hasSameRow = [](const Bone& a, const Bone& b) {
        return a.name == b.name && a.parent == b.parent && a.isJoint == b.isJoint;
    };
    if (previous && rows.model &&
        std::ranges::equal(previous->skeleton.bones, rows.model->skeleton.bones, hasSameRow)) {
        return;
    }
    std::set<std::string> collapsedNames;
    for (size_t bone = 0; bone < rows.bones.size(); ++bone) {
        if (rows.bones[bone]->childCount() > 0 && !rows.bones[bone]->isExpanded()) {
            collapsedNames.insert(previous->skeleton.bones[bone].name);
        }
    }
    const int scrollPosition = m_tree->verticalScrollBar()->value();
    const bool hadNoBones = rows.bones.empty();
    qDeleteAll(rows.root->takeChildren());
    rows.bones.clear();
    if (!rows.model) {
        return;
    }
    const QIcon joint = createIcon(IconId::Bone);
    const QIcon node = createIcon(IconId::Node);
    for (const Bone& bone : rows.model->skeleton.bones) {
        QTreeWidgetItem* item = createOutlinerRow(id, static_cast<BoneIndex>(rows.bones.size()));
        const QString name = toQString(source::getShortBoneName(bone.name));
        item->setText(0, name.endsWith(':') ? name : name.section(':', -1));  // Strips a namespace such as Mixamo's.
        item->setToolTip(0, escapeToolTip(toQString(bone.name)));
        item->setIcon(0, bone.isJoint ? joint : node);
        (bone.parent == noBone ? rows.root : rows.bones[bone.parent])->addChild(item);
        rows.bones.push_back(item);
    }
    m_tree->expandRecursively(m_tree->indexFromItem(rows.root));
    for (size_t bone = 0; bone < rows.bones.size(); ++bone) {
        if (collapsedNames.contains(rows.model->skeleton.bones[bone].name)) {
            rows.bones[bone]->setExpanded(false);
        }
    }
    m_tree->verticalScrollBar()->setValue(scrollPosition);
    // Keeps the selected row visible when another model's rows change, or when its bones are first added.
    if (id != m_context.selection.model() || hadNoBones) {
        scrollToCurrentRow();
    }
}

void Outliner::scrollToCurrentRow() {
    if (const QTreeWidgetItem* item = m_tree->currentItem()) {
        m_tree->scrollToItem(item, item->parent() == nullptr ? QTreeView::PositionAtTop : QTreeView::EnsureVisible);
    }
}

void Outliner::updateModelRow(const ProjectModel& model, const ModelRows& rows) {
    const bool hasFailed = m_context.document.findReadError(model.id) != nullptr;
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    rows.root->setFont(0, bold);
    rows.root->setText(0, formatFileName(model.path));
    rows.root->setToolTip(0, escapeToolTip(formatNativePath(model.path)));
    const IconId failureIcon = rows.model ? IconId::Warning : IconId::Error;
    rows.root->setIcon(0, createIcon(hasFailed ? failureIcon : IconId::Character));
}

void Outliner::syncSelection() {
    const AssetId id = m_context.selection.model();
    m_loadErrorPanel->setVisible(m_context.document.findReadError(id) != nullptr);
    const auto found = m_rows.find(id);
    if (found == m_rows.end()) {
        return;
    }
    const ModelRows& rows = found->second;
    QList<QTreeWidgetItem*> items;
    for (const BoneIndex bone : m_context.selection.bones()) {
        if (bone < std::ssize(rows.bones)) {
            items << rows.bones[bone];
        }
    }
    if (items.isEmpty()) {
        items << rows.root;
    }
    if (!std::ranges::is_permutation(items, m_tree->selectedItems())) {
        QItemSelection itemSelection;
        for (const QTreeWidgetItem* item : items) {
            itemSelection.select(m_tree->indexFromItem(item), m_tree->indexFromItem(item));
        }
        m_tree->selectionModel()->select(itemSelection, QItemSelectionModel::ClearAndSelect);
    }
    if (m_tree->currentItem() != items.back()) {
        m_tree->setCurrentItem(items.back(), 0, QItemSelectionModel::NoUpdate);
        scrollToCurrentRow();
    }
    m_loadErrorNotice->setMessage(rows.model ? IconId::Warning : IconId::Error,
                                  rows.model ? tr("The file cannot be read. Showing its last valid version.")
                                             : tr("The file is missing or cannot be read. Its settings are kept."));
}

void Outliner::applyFilter() {
    const QString filterText = m_filter->text().trimmed();
    bool hasMatch = filterText.isEmpty();
    for (const auto& [id, rows] : m_rows) {
        std::vector<bool> hasMatchingDescendant(rows.bones.size());
        for (auto bone = std::ssize(rows.bones) - 1; bone >= 0; --bone) {
            const Bone& details = rows.model->skeleton.bones[bone];
            const bool matches = toQString(details.name).contains(filterText, Qt::CaseInsensitive);
            const bool isRowVisible = matches || hasMatchingDescendant[bone];
            QTreeWidgetItem* item = rows.bones[bone];
            if (item->isHidden() == isRowVisible) {
                item->setHidden(!isRowVisible);
            }
            item->setData(0, Qt::ForegroundRole, matches ? QVariant() : palette().placeholderText());
            if (!filterText.isEmpty() && hasMatchingDescendant[bone]) {
                item->setExpanded(true);
            }
            if (isRowVisible && details.parent != noBone) {
                hasMatchingDescendant[details.parent] = true;
            }
            hasMatch = hasMatch || matches;
        }
    }
    m_noMatch->setVisible(!hasMatch);
}

void Outliner::locateModel(AssetId id) {
    const fs::path oldPath = m_context.document.getModelPath(id);
    const QString path =
        promptForModelFile(this, tr("Locate %1").arg(formatFileName(oldPath)), toQtPath(oldPath.parent_path()));
    if (path.isEmpty()) {
        return;
    }
    const QString name = formatFileName(toFsPath(path));
    const auto report = [this, name](const auto& response) {
        m_context.reportError(tr("%1 could not be opened").arg(name), response);
    };
    m_context.document.start(tr("Opening %1").arg(name), operations::relocateModel, {id, toFsPath(path)}, this, report);
}

}  // namespace rigtailor::ui::widgets
