#include "ui/widgets/MessageBar.h"

#include "ui/render/LabelPainting.h"
#include "ui/session/QtText.h"
#include "ui/widgets/ThemeColors.h"

#include <QClipboard>
#include <QGuiApplication>

namespace rigtailor::ui::widgets {

MessageBar::MessageBar(const char* name) {
    setObjectName(name);
    m_heading->setObjectName("heading");
    m_text->setObjectName("text");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* close = createIconButton("dismiss", IconId::Close, tr("Dismiss"));
    connect(close, &QToolButton::clicked, this, [this] {
        hide();
        emit dismissed();
    });
    m_buttons = createRow({close});

    auto* textLayout = new QVBoxLayout;
    textLayout->setSpacing(3);
    textLayout->addWidget(m_heading);
    textLayout->addWidget(m_text);
    QHBoxLayout* row = createRow({m_icon}, panelMargin);
    row->setContentsMargins(panelMargin + 4, 10, panelMargin, 10);
    row->addLayout(textLayout, 1);
    row->addLayout(m_buttons);
    setLayout(row);
    hide();
}

void MessageBar::showMessage(Severity severity, const QString& heading, const QString& text) {
    m_severity = severity;
    m_icon->setIcon(getSeverityIcon(severity));
    m_heading->setText(heading);
    m_text->setText(text);
    show();
    update();
}

void MessageBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor color = getThemeColors().getSeverityColor(m_severity);
    painter.fillRect(rect(), render::scaleAlpha(color, 0.15F));
    painter.fillRect(0, 0, 3, height(), color);
}

ErrorBar::ErrorBar() : MessageBar("problems") {
    QPushButton* copy = createButton("copyErrors", tr("Copy"), createIcon(IconId::Copy));
    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(formatForClipboard(m_errors)); });
    connect(this, &MessageBar::dismissed, this, &ErrorBar::clear);
    addButton(copy);
}

void ErrorBar::addError(const QString& heading, const Diagnostic& error) {
    constexpr size_t maxVisibleCount = 4;
    constexpr int maxMessageLength = 600;
    std::erase_if(m_errors, [&](const Diagnostic& old) { return formatDiagnostic(old) == formatDiagnostic(error); });
    m_errors.insert(m_errors.begin(), error);
    QStringList lines;
    for (const Diagnostic& diagnostic : std::span(m_errors).first(std::min(maxVisibleCount, m_errors.size()))) {
        const QString location = formatLocation(diagnostic.location);
        const QString message = toQString(diagnostic.message).left(maxMessageLength);
        const bool hasLocation = location.isEmpty() || (diagnostic.location.line == 0 && message.contains(location));
        lines << (hasLocation ? message : tr("%1: %2").arg(location, message));
    }
    if (m_errors.size() > maxVisibleCount) {
        lines << tr("…and %L1 more. Copy includes all errors.").arg(m_errors.size() - maxVisibleCount);
    }
    const QString others = formatCountLabel(m_errors.size() - 1, tr("1 other error"), tr("%L1 other errors"));
    const QString title = m_errors.size() == 1 ? heading : tr("%1, and %2").arg(heading, others);
    showMessage(Severity::Error, title, lines.join('\n'));
}

void ErrorBar::clear() {
    m_errors.clear();
    hide();
}

}  // namespace rigtailor::ui::widgets
