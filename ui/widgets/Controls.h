#pragma once

#include "ui/widgets/Icons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTabWidget>
#include <QToolButton>
#include <QTreeWidget>

/// Factories for consistently styled panel widgets. `name` is the object name, which tests use.
namespace rigtailor::ui::widgets {

inline constexpr int panelMargin = 12;
inline constexpr int panelSpacing = 8;

enum class TextRole { Body, Secondary, Heading, Title };

/// Uses `Qt::PlainText`, so that a name from a file is never parsed as markup.
QLabel* createLabel(const QString& text = {}, TextRole role = TextRole::Body);
/// Creates a word-wrapped label that does not increase its panel's minimum width.
QLabel* createParagraph(const QString& text = {}, TextRole role = TextRole::Body);

/// These functions escape `text` for the markup of tooltips and menus.
QString escapeToolTip(const QString& text);
QString escapeMenuText(QString text);

QPushButton* createButton(const char* name, const QString& text, const QIcon& icon = {});
/// Creates a button in the accent color. A panel has at most one.
QPushButton* createPrimaryButton(const char* name, const QString& text);
QToolButton* createIconButton(const char* name, IconId iconId, const QString& toolTip);

/// Creates a combo box that elides long items instead of increasing the panel's width.
QComboBox* createComboBox(const char* name, const QString& accessibleName);

/// Creates a tree widget whose first column stretches. The header is visible only for multiple `columns`.
QTreeWidget* createTreeWidget(const char* name, const QStringList& columns);

QTabWidget* createTabWidget(const char* name);

/// Creates a read-only text view with a fixed-width font and no wrapping.
QPlainTextEdit* createCodeView(const char* name);

/// Installs a vertical layout on `widget`, and adds `children` to it.
QVBoxLayout* createColumn(QWidget* widget, int margin = panelMargin, std::initializer_list<QWidget*> children = {});
/// Creates a horizontal layout of `widgets`. A null element adds a stretch.
QHBoxLayout* createRow(std::initializer_list<QWidget*> widgets, int spacing = panelSpacing);
/// Takes ownership of `content` and scrolls it vertically.
QScrollArea* createScrollArea(QWidget* content);

/// Displays an icon in the current theme's colors.
class IconLabel : public QWidget {
public:
    IconLabel(IconId iconId, int sideLength) : m_iconId(iconId) { setFixedSize(sideLength, sideLength); }
    void setIcon(IconId iconId);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    IconId m_iconId;
};

/// A status message with an icon. Hidden while its text is empty.
class Notice : public QWidget {
public:
    explicit Notice(const char* name);
    void setMessage(IconId iconId, const QString& text);

private:
    IconLabel* m_icon;
    QLabel* m_text;
};

}  // namespace rigtailor::ui::widgets
