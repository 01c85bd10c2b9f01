#include "ui/widgets/Foldout.h"

#include "ui/widgets/Controls.h"

namespace rigtailor::ui::widgets {

Foldout::Foldout(const char* name, const QString& title, QWidget* content, bool isOpen)
    : m_heading(new QToolButton), m_content(content) {
    m_heading->setObjectName(name);
    m_heading->setProperty("role", "foldout");
    m_heading->setText(escapeMenuText(title));
    m_heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_heading->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    createColumn(this, 0, {m_heading, content})->setSpacing(6);
    connect(m_heading, &QToolButton::clicked, this, [this] { setOpen(m_content->isHidden()); });
    setOpen(isOpen);
}

void Foldout::setOpen(bool isOpen) {
    m_heading->setIcon(createIcon(isOpen ? IconId::Expanded : IconId::Collapsed));
    m_content->setVisible(isOpen);
}

}  // namespace rigtailor::ui::widgets
