#pragma once

#include <QLabel>
#include <QSlider>

#include <map>
#include <vector>

namespace rigtailor::ui::workspaces {

/// A column of labeled sliders for named real values.
class ValueSliders : public QWidget {
    Q_OBJECT
public:
    struct Range {
        std::string name;
        double min = 0;
        double max = 1;

        bool operator==(const Range&) const = default;
    };

    /// Each slider's object name is `prefix` plus its range's name.
    explicit ValueSliders(QString prefix);

    /// Shows one slider per range, with the parallel `values`. Emits no signal.
    void setValues(const std::vector<Range>& ranges, const std::vector<double>& values);

signals:
    void valueEdited(const std::string& name, double value);

private:
    void createRows();

    QString m_prefix;
    std::vector<Range> m_ranges;
    std::vector<std::pair<QSlider*, QLabel*>> m_rows;
};

}  // namespace rigtailor::ui::workspaces
