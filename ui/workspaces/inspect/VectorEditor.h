#pragma once

#include "core/math/Transform.h"

#include <QDoubleSpinBox>

#include <array>

namespace rigtailor::ui::workspaces {

/// Three spin boxes, named `name` plus "X", "Y" or "Z". An edit keeps the full precision of the other two components.
class VectorEditor : public QWidget {
    Q_OBJECT
public:
    VectorEditor(const QString& name, const QString& label, int decimals, double step);

    /// Emits no signal.
    void setValue(const Vector3f& value);
    void setReadOnly();

signals:
    void edited(const Eigen::Vector3f& value);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    std::array<QDoubleSpinBox*, 3> m_boxes{};
    Vector3f m_value = Vector3f::Zero();
};

}  // namespace rigtailor::ui::workspaces
