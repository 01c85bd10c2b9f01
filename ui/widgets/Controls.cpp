#include "ui/widgets/Controls.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QPainter>

namespace rigtailor::ui::widgets {

QLabel* createLabel(const QString& text, TextRole role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    if (role == TextRole::Secondary) {
        label->setProperty("role", "secondary");
    } else if (role != TextRole::Body) {
        QFont font = label->font();
        font.setWeight(QFont::DemiBold);
        font.setPointSizeF(font.pointSizeF() * (role == TextRole::Title ? 1.5 : 1));
        label->setFont(font);
    }
    return label;
}

QLabel* createParagraph(const QString& text, TextRole role) {
    QLabel* label = createLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QString escapeToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString escapeMenuText(QString text) {
    return text.replace('&', "&&").replace('\t', ' ');
}

QPushButton* createButton(const char* name, const QString& text, const QIcon& icon) {
    auto* button = new QPushButton(icon, icon.isNull() ? text : ' ' + text);  // A space pads the icon.
    button->setObjectName(name);
    button->setFocusPolicy(Qt::TabFocus);  // No click focus, so Space still toggles playback.
    button->setAutoDefault(true);          // Return activates the focused button.
    return button;
}

QPushButton* createPrimaryButton(const char* name, const QString& text) {
    QPushButton* button = createButton(name, text);
    button->setProperty("role", "main");
    return button;
}

QToolButton* createIconButton(const char* name, IconId iconId, const QString& toolTip) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(createIcon(iconId));
    button->setToolTip(toolTip);
    button->setAccessibleName(toolTip);
    return button;
}

QComboBox* createComboBox(const char* name, const QString& accessibleName) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(accessibleName);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    box->setMaxVisibleItems(20);
    box->view()->setVerticalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    return box;
}

QTreeWidget* createTreeWidget(const char* name, const QStringList& columns) {
    auto* list = new QTreeWidget;
    list->setObjectName(name);
    list->setHeaderLabels(columns);
    list->setHeaderHidden(columns.size() == 1);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setAllColumnsShowFocus(true);
    list->setIndentation(14);
    list->header()->setStretchLastSection(false);
    list->header()->setSectionsMovable(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    return list;
}

QTabWidget* createTabWidget(const char* name) {
    auto* tabs = new QTabWidget;
    tabs->setObjectName(name);
    tabs->setUsesScrollButtons(false);
    // Qt would move the focus to the first control of the new page, which would then consume Space.
    QObject::connect(tabs, &QTabWidget::tabBarClicked, tabs, [tabs] {
        if (const QWidget* page = tabs->currentWidget(); page->isAncestorOf(tabs->window()->focusWidget())) {
            page->parentWidget()->setFocus();
        }
    });
    return tabs;
}

QPlainTextEdit* createCodeView(const char* name) {
    auto* view = new QPlainTextEdit;
    view->setObjectName(name);
    view->setReadOnly(true);
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(view->font().pointSizeF());
    view->setFont(font);
    view->setTabStopDistance(4 * QFontMetricsF(font).horizontalAdvance(' '));
    return view;
}

QVBoxLayout* createColumn(QWidget* widget, int margin, std::initializer_list<QWidget*> children) {
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(panelSpacing);
    for (QWidget* child : children) {
        column->addWidget(child);
    }
    return column;
}

QHBoxLayout* createRow(std::initializer_list<QWidget*> widgets, int spacing) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins({});
    row->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget != nullptr) {
            row->addWidget(widget);
        } else {
            row->addStretch();
        }
    }
    return row;
}

QScrollArea* createScrollArea(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

void IconLabel::setIcon(IconId iconId) {
    m_iconId = iconId;
    update();
}

void IconLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    createIcon(m_iconId).paint(&painter, rect());
}

Notice::Notice(const char* name) : m_icon(new IconLabel(IconId::Info, 16)), m_text(createParagraph()) {
    m_text->setObjectName(name);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QHBoxLayout* row = createRow({m_icon, m_text});
    row->setAlignment(m_icon, Qt::AlignTop);
    setLayout(row);
    hide();
}

void Notice::setMessage(IconId iconId, const QString& text) {
    m_icon->setIcon(iconId);
    m_text->setText(text);
    setVisible(!text.isEmpty());
}

}  // namespace rigtailor::ui::widgets
