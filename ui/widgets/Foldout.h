#pragma once

#include <QToolButton>

namespace rigtailor::ui::widgets {

/// A collapsible section. `name` is the object name of its heading button.
class Foldout : public QWidget {
public:
    /// Takes ownership of `content`.
    Foldout(const char* name, const QString& title, QWidget* content, bool isOpen = true);

    void setOpen(bool isOpen);

private:
    QToolButton* m_heading;
    QWidget* m_content;
};

}  // namespace rigtailor::ui::widgets
