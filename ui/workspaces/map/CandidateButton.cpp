#include "ui/workspaces/map/CandidateButton.h"

#include "core/humanoid/Matcher.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ThemeColors.h"

#include <QTextLayout>

namespace rigtailor::ui::workspaces {

CandidateButton::CandidateButton(int rank) : m_rank(rank) {
    setObjectName(QString("candidate%1").arg(rank));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
}

void CandidateButton::setCandidate(const QString& boneName, const QString& reason, float confidence, bool isAssigned) {
    m_boneName = boneName;
    m_reason = reason;
    m_confidence = confidence;
    m_isAssigned = isAssigned;
    setAccessibleName(boneName);
    setAccessibleDescription(reason);
    setToolTip(widgets::escapeToolTip(boneName + '\n' + reason));
    update();
}

QSize CandidateButton::sizeHint() const {
    return {200, fontMetrics().height() + 2 * QFontMetrics(getReasonFont()).height() + 8};
}

void CandidateButton::paintEvent(QPaintEvent* /*event*/) {
    const widgets::ThemeColors colors = widgets::getThemeColors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor fill = m_isAssigned ? colors.selection : underMouse() ? colors.control : colors.base;
    painter.setPen(hasFocus() ? colors.accent : fill);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    render::paintLabel(painter, {7, height() / 2.0 - 9, 18, 18}, QString::number(m_rank), colors.accent, Qt::white);

    QRect textRect = rect().adjusted(33, 3, -8, -2);
    QTextLayout textLayout(m_reason, getReasonFont());
    textLayout.beginLayout();
    QTextLine firstLine = textLayout.createLine();
    firstLine.setLineWidth(textRect.width());
    textLayout.endLayout();
    const QString remainingText = m_reason.mid(firstLine.textLength());
    textRect.translate(0, remainingText.isEmpty() ? QFontMetrics(getReasonFont()).height() / 2 : 0);

    QString likelihood = m_confidence >= humanoid::lowConfidenceThreshold ? tr("plausible") : tr("low confidence");
    likelihood = m_confidence >= 0.8F ? tr("likely") : likelihood;
    const QString statusText = m_isAssigned ? tr("in use") : m_rank == 1 ? likelihood : QString();
    const int nameWidth = textRect.width() - fontMetrics().horizontalAdvance(statusText) - 6;
    painter.setPen(colors.text);
    painter.drawText(textRect, Qt::AlignTop, fontMetrics().elidedText(m_boneName, Qt::ElideMiddle, nameWidth));
    painter.setPen(m_isAssigned ? render::scaleAlpha(colors.text, 0.8F) : colors.secondaryText);
    painter.setFont(getReasonFont());
    painter.drawText(textRect.adjusted(0, 1, 0, 0), Qt::AlignTop | Qt::AlignRight, statusText);

    painter.drawText(textRect.adjusted(0, fontMetrics().height(), 0, 2), Qt::AlignTop,
                     m_reason.left(firstLine.textLength()) + '\n' +
                         painter.fontMetrics().elidedText(remainingText, Qt::ElideRight, textRect.width()));
}

}  // namespace rigtailor::ui::workspaces
