#include "ui/shell/Appearance.h"

#include "ui/shell/FlatStyle.h"

#include <QApplication>

namespace rigtailor::ui::shell {
namespace {

constexpr const char* styleSheetTemplate = R"(
QStatusBar, QMenuBar, #topBar, QSplitter::handle { background: $frame; }
QStatusBar { color: $secondary; }
QStatusBar::item { border: none; }
QLabel[role=secondary] { color: $secondary; }
QToolTip { background: $well; color: $text; border: 1px solid $line; padding: 4px; }

QMenuBar { border: none; }
QMenuBar::item { padding: 6px 10px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected { background: $control; }

QPushButton { background: $control; border: 1px solid transparent; border-radius: 4px; padding: 5px 10px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed { background: $selection; }
QPushButton:focus, QToolButton:focus { border-color: $accent; outline: none; }
QPushButton:disabled { background: transparent; border-color: $line; }
QDialogButtonBox QPushButton { padding: 6px 18px; }
QPushButton[role=main] { background: $accent; color: white; font-weight: bold; padding: 9px 18px; }
QDialogButtonBox QPushButton[role=main] { padding: 6px 18px; }
QPushButton[role=main]:hover { background: $bright; }
QPushButton[role=main]:focus { border-color: $text; }
QPushButton[role=main]:disabled { background: $control; color: $secondary; }

QToolBar { background: $panel; border: none; padding: 3px 4px; spacing: 2px; }
QToolBar::separator { background: $line; width: 1px; margin: 5px 4px; }
QToolButton { background: transparent; border: 1px solid transparent; border-radius: 4px; padding: 3px; }
QToolButton:hover { background: $control; }
QToolButton:checked, QToolButton:pressed { background: $selection; }
QToolButton[role=foldout] { background: $control; font-weight: bold; }
QToolButton[role=foldout]:hover { background: $hover; }
QFrame[role=entry] { border: 1px solid $line; border-radius: 4px; }
QToolButton[role=tab] { color: $secondary; padding: 4px 12px; }
QToolButton[role=tab]:hover { color: $text; }
QToolButton[role=tab]:checked { background: $accent; color: white; }
QToolButton[role=tab]:checked:focus { border-color: $text; }

QTabWidget::pane { border: none; border-top: 1px solid $line; padding-top: 8px; top: -1px; }
QTabBar::tab { color: $secondary; padding: 7px 10px; border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QTabBar::tab:selected:focus { background: $control; }
QTabBar::tab:disabled { color: $secondary; border-color: transparent; }

QTreeView, QTableView, QPlainTextEdit, QLineEdit { background: $well; border: 1px solid $well; border-radius: 4px; }
QTreeView, QTableView { outline: none; }
QLineEdit { padding: 3px; }
QAbstractSpinBox { background: $well; border: 1px solid $well; border-radius: 4px; padding: 2px; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { width: 0; border: none; }
QLineEdit:focus, QAbstractSpinBox:focus { border-color: $accent; }
QTreeView:focus, QTableView:focus, QPlainTextEdit:focus { border-color: $accent; }
QHeaderView { background: $well; }
QHeaderView::section { background: $well; color: $secondary; border: none; border-bottom: 1px solid $line; padding: 4px 3px; }

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $hover; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::handle:vertical { min-width: 0; }
QScrollBar::handle:horizontal { min-height: 0; }
QScrollBar::handle:hover { background: $secondary; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page, QAbstractScrollArea::corner { background: transparent; }

QSlider::groove:horizontal { background: $control; height: 4px; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 2px; }
QSlider::sub-page:horizontal:disabled, QSlider::handle:horizontal:disabled { background: $hover; }
QSlider::handle:horizontal { background: $secondary; width: 12px; margin: -4px 0; border-radius: 6px; }
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: $text; }
QProgressBar { background: $control; border: none; border-radius: 3px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
#cancelJobs, #fix { padding: 1px 10px; }
#dropZone { border: 2px dashed $hover; border-radius: 10px; }
)";

QString createStyleSheet(const widgets::ThemeColors& colors) {
    QString sheet = styleSheetTemplate;
    const std::pair<const char*, QColor> variables[] = {
        {"$frame", colors.frame},   {"$panel", colors.panel},
        {"$well", colors.base},     {"$control", colors.control},
        {"$hover", colors.hover},   {"$line", colors.line},
        {"$text", colors.text},     {"$secondary", colors.secondaryText},
        {"$accent", colors.accent}, {"$selection", colors.selection}};
    for (const auto& [name, color] : variables) {
        sheet.replace(name, color.name());
    }
    return sheet.replace("$bright", colors.accent.lighter(112).name());
}

QPalette createPalette(const widgets::ThemeColors& colors) {
    QPalette palette(colors.control, colors.panel);
    palette.setColor(QPalette::Base, colors.base);
    palette.setColor(QPalette::AlternateBase, colors.panel);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::PlaceholderText, colors.secondaryText);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.secondaryText);
    }
    return palette;
}

}  // namespace

void applyTheme(widgets::Theme theme) {
    const widgets::ThemeColors colors = widgets::getThemeColors(theme);
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new FlatStyle);
    }
    QApplication::setPalette(createPalette(colors));
    qApp->setStyleSheet(createStyleSheet(colors));
}

QIcon loadApplicationIcon() {
    return QIcon(":/icons/rigtailor.png");
}

}  // namespace rigtailor::ui::shell
