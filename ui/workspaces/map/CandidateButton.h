#pragma once

#include "ui/render/LabelPainting.h"

#include <QAbstractButton>

namespace rigtailor::ui::workspaces {

/// Shows a candidate bone: its rank as labeled in the viewport, its name, and the reason in up to two lines.
class CandidateButton : public QAbstractButton {
    Q_OBJECT
public:
    explicit CandidateButton(int rank);

    void setCandidate(const QString& boneName, const QString& reason, float confidence, bool isAssigned);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QFont getReasonFont() const { return render::scaleFont(font(), 0.85); }

    int m_rank;
    QString m_boneName;
    QString m_reason;
    float m_confidence = 0;
    bool m_isAssigned = false;
};

}  // namespace rigtailor::ui::workspaces
