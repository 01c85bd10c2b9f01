#include "ui/workspaces/map/BonePicker.h"

#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"

#include <QHeaderView>
#include <QKeyEvent>

#include <numeric>

namespace rigtailor::ui::workspaces {

BonePicker::BonePicker(MapEditor& editor, QWidget* parent)
    : QFrame(parent, Qt::Popup), m_editor(editor), m_filter(new QLineEdit),
      m_list(widgets::createTreeWidget("pickerBones", {tr("Bone"), tr("Reason")})) {
    setObjectName("bonePicker");
    setStyleSheet("#bonePicker { border: 1px solid palette(link); }");
    m_filter->setObjectName("pickerFilter");
    m_filter->addAction(widgets::createIcon(widgets::IconId::Search), QLineEdit::LeadingPosition);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setSectionResizeMode(QHeaderView::Interactive);
    m_list->header()->setStretchLastSection(true);
    m_list->setTextElideMode(Qt::ElideMiddle);
    QVBoxLayout* column = widgets::createColumn(this, widgets::panelSpacing);
    column->addWidget(m_filter);
    column->addWidget(m_list);
    connect(m_filter, &QLineEdit::textEdited, this, &BonePicker::filterBones);
    connect(m_list, &QTreeWidget::itemClicked, this, &BonePicker::assignItem);
    // The rows' bone indices become stale when the file is reloaded.
    connect(&editor, &MapEditor::mapChanged, this, &QWidget::hide);
}

void BonePicker::showPopup(const QWidget& button) {
    m_filter->clear();
    m_filter->setPlaceholderText(tr("Find a bone for the %1").arg(toQString(humanoid::formatRole(m_editor.role()))));
    listBones();
    const QRect available = button.window()->geometry().marginsRemoved(QMargins() + widgets::panelSpacing);
    QRect popupRect(QPoint(), QSize(540, 380).boundedTo(available.size()));
    popupRect.moveTopRight({available.right(), button.mapToGlobal(button.rect().bottomRight()).y()});
    if (popupRect.bottom() > available.bottom()) {
        popupRect.moveBottom(std::max(button.mapToGlobal(QPoint()).y() - 2, available.top() + popupRect.height()));
    }
    popupRect.moveLeft(std::max(popupRect.left(), available.left()));
    setGeometry(popupRect);
    show();
    m_list->resizeColumnToContents(0);
    m_list->setColumnWidth(0, std::min(m_list->columnWidth(0), width() / 2));
    m_filter->setFocus();
}

void BonePicker::listBones() {
    const auto reasons = humanoid::getRejectionReasons(m_editor.model(), m_editor.map(), m_editor.role());
    const BoneIndex currentBone = m_editor.map()[m_editor.role()];
    const QIcon suitable = widgets::createIcon(widgets::IconId::Success);
    const QIcon unsuitable = widgets::createIcon(widgets::IconId::Node);
    const std::vector<humanoid::BoneCandidate> candidates = m_editor.getCandidates();
    std::vector<BoneIndex> bones(reasons.size());
    std::iota(bones.begin(), bones.end(), 0);
    std::ranges::stable_sort(bones, {}, [&](BoneIndex bone) {
        return std::pair(std::ranges::find(candidates, bone, &humanoid::BoneCandidate::bone), !reasons[bone].empty());
    });
    m_list->clear();
    for (const BoneIndex bone : bones) {
        auto* item =
            new QTreeWidgetItem(m_list, {toQString(m_editor.names().getDisplayName(bone)), toQString(reasons[bone])});
        item->setData(0, Qt::UserRole, bone);
        item->setIcon(0, reasons[bone].empty() ? suitable : unsuitable);
        item->setForeground(1, palette().placeholderText());
        item->setToolTip(1, widgets::escapeToolTip(item->text(1)));
        if (bone == currentBone) {
            m_list->setCurrentItem(item);
        }
    }
}

void BonePicker::filterBones(const QString& filter) {
    QTreeWidgetItem* first = nullptr;
    for (int row = m_list->topLevelItemCount() - 1; row >= 0; --row) {
        QTreeWidgetItem* item = m_list->topLevelItem(row);
        item->setHidden(!item->text(0).contains(filter.trimmed(), Qt::CaseInsensitive));
        first = item->isHidden() ? first : item;
    }
    m_list->setCurrentItem(first);
}

void BonePicker::assignItem(const QTreeWidgetItem* item) {
    if (item != nullptr) {
        hide();
        m_editor.assignBone(item->data(0, Qt::UserRole).toInt());
    }
}

void BonePicker::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        assignItem(m_list->currentItem());
    } else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        // Dispatch directly: QApplication would propagate an ignored key back to this widget.
        static_cast<QObject*>(m_list)->event(event);
        event->accept();
    } else {
        QFrame::keyPressEvent(event);
    }
}

}  // namespace rigtailor::ui::workspaces
