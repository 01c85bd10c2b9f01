#pragma once

#include "ui/widgets/Controls.h"

namespace rigtailor::ui::widgets {

/// A non-modal message banner that spans the window.
class MessageBar : public QWidget {
    Q_OBJECT
public:
    explicit MessageBar(const char* name);

    void showMessage(Severity severity, const QString& heading, const QString& text);
    /// Inserts `button` before the close button.
    void addButton(QPushButton* button) { m_buttons->insertWidget(m_buttons->count() - 1, button); }

signals:
    void dismissed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Severity m_severity = Severity::Info;
    IconLabel* m_icon = new IconLabel(IconId::Info, 20);
    QLabel* m_heading = createParagraph({}, TextRole::Heading);
    QLabel* m_text = createParagraph();
    QHBoxLayout* m_buttons;
};

/// Shows errors with their file and line, accumulating them until `clear` is called.
class ErrorBar : public MessageBar {
    Q_OBJECT
public:
    ErrorBar();

    void addError(const QString& heading, const Diagnostic& error);
    void clear();

private:
    Diagnostics m_errors;
};

}  // namespace rigtailor::ui::widgets
