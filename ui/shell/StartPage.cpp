#include "ui/shell/StartPage.h"

#include "ui/session/QtText.h"
#include "ui/shell/Appearance.h"

#include <QHeaderView>
#include <QShortcut>

namespace rigtailor::ui::shell {

using namespace widgets;

StartPage::StartPage(EditorContext& context, const RecentFiles& recent) {
    setObjectName("startPage");
    m_recent->setHeaderHidden(true);
    m_recent->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_recent->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    m_recent->setTextElideMode(Qt::ElideMiddle);
    m_recent->viewport()->setCursor(Qt::PointingHandCursor);

    QLabel* logo = createLabel();
    logo->setPixmap(loadApplicationIcon().pixmap(56));
    auto* titleColumn = new QVBoxLayout;
    titleColumn->setSpacing(2);
    titleColumn->addStretch();
    titleColumn->addWidget(createLabel("RigTailor", TextRole::Title));
    titleColumn->addWidget(
        createLabel(tr("Inspect character rigs, and keep their proportions in Source games."), TextRole::Secondary));
    titleColumn->addStretch();
    QHBoxLayout* headerRow = createRow({logo}, 14);
    headerRow->addLayout(titleColumn, 1);

    auto* content = new QWidget;
    content->setFixedWidth(620);
    QVBoxLayout* column = createColumn(content, 0);
    column->addLayout(headerRow);
    column->addSpacing(12);
    column->addWidget(createDropZone(context));
    column->addSpacing(12);
    column->addWidget(m_recentHeading);
    column->addWidget(m_recent);
    QVBoxLayout* page = createColumn(this);
    page->addStretch(2);
    page->addLayout(createRow({nullptr, content, nullptr}));
    page->addStretch(3);

    const auto openCurrent = [this, &context] {
        if (const QTreeWidgetItem* item = m_recent->currentItem()) {
            emit context.openRequested({item->data(0, Qt::UserRole).toString()});
        }
    };
    connect(m_recent, &QTreeWidget::itemClicked, this, openCurrent);
    new QShortcut(Qt::Key_Return, m_recent, this, openCurrent, Qt::WidgetShortcut);
    connect(&recent, &RecentFiles::changed, this, [this, &recent] { populateRecentList(recent.paths()); });
    populateRecentList(recent.paths());
}

QWidget* StartPage::createDropZone(EditorContext& context) {
    auto* zone = new QFrame;
    zone->setObjectName("dropZone");
    QVBoxLayout* column = createColumn(zone, 28);
    column->addWidget(new IconLabel(IconId::Drop, 36), 0, Qt::AlignHCenter);
    column->addWidget(createLabel(tr("Drop a model here"), TextRole::Title), 0, Qt::AlignHCenter);
    for (const QString& text : {tr("A QC, or a directory of QCs, to generate the proportion trick."),
                                tr("A rigged FBX, glTF or VRM to port to a Garry's Mod player model."),
                                tr("One humanoid to map, pose or fit garments to; two to retarget clips between."),
                                tr("An FBX, glTF, VRM, PMX, COLLADA, MDL or BVH to inspect, correct and export.")}) {
        column->addWidget(createLabel(text, TextRole::Secondary), 0, Qt::AlignHCenter);
    }
    QPushButton* open = createPrimaryButton("startOpen", tr("Open…"));
    QPushButton* sample = createButton("startSample", tr("Try the Sample"), createIcon(IconId::Character));
    for (QPushButton* button : {open, sample}) {
        button->setMinimumWidth(160);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    }
    connect(open, &QPushButton::clicked, &context, &EditorContext::openDialogRequested);
    connect(sample, &QPushButton::clicked, &context, &EditorContext::sampleRequested);
    column->addSpacing(panelMargin);
    column->addLayout(createRow({nullptr, open, sample, nullptr}));
    return zone;
}

void StartPage::resizeRecentList() {
    m_recent->ensurePolished();
    m_recent->setFixedHeight(m_recent->topLevelItemCount() * m_recent->sizeHintForRow(0) + 2 * m_recent->frameWidth());
}

void StartPage::populateRecentList(const QStringList& paths) {
    m_recent->clear();
    for (const QString& path : paths) {
        auto* item = new QTreeWidgetItem(
            m_recent, {formatFileName(toFsPath(path)), formatNativePath(toFsPath(path).parent_path())});
        item->setIcon(0, createIcon(IconId::File));
        item->setData(0, Qt::UserRole, path);
    }
    resizeRecentList();
    m_recentHeading->setVisible(!paths.isEmpty());
    m_recent->setVisible(!paths.isEmpty());
}

}  // namespace rigtailor::ui::shell
