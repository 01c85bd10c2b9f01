#include "ui/workspaces/retarget/ClipTables.h"

#include "core/retarget/Placement.h"
#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/workspaces/retarget/RatingStyle.h"

#include <QHeaderView>

namespace rigtailor::ui::workspaces {
namespace {

using namespace retarget;

constexpr int ratingColumn = 1;
constexpr int diagnosticsColumn = 2;
constexpr int metricColumn = 3;

/// The `Qt::UserRole` data is the clip index in column 0, and a sort key in the other columns.
class ResultRow : public QTreeWidgetItem {
public:
    ResultRow(const ClipEvaluation& evaluation, std::span<const RetargetDiagnostic> rigDiagnostics, int index,
              Metric metric)
        : QTreeWidgetItem({toQString(evaluation.name), toQString(getRatingLabel(evaluation.rating))}) {
        setData(0, Qt::UserRole, index);
        setToolTip(0, widgets::escapeToolTip(toQString(evaluation.name)));
        setIcon(ratingColumn, widgets::createIcon(getRatingIcon(evaluation.rating)));
        setData(ratingColumn, Qt::UserRole, static_cast<int>(evaluation.rating));
        QStringList messages;
        // A rig warning lowers the rating of every clip.
        for (const RetargetDiagnostic& diagnostic : rigDiagnostics) {
            if (diagnostic.diagnostic.severity != Severity::Info) {
                messages << toQString(diagnostic.diagnostic.message);
            }
        }
        for (const RetargetDiagnostic& diagnostic : evaluation.diagnostics) {
            messages << toQString(diagnostic.diagnostic.message);
        }
        const qsizetype count = messages.size();
        setNumericCell(diagnosticsColumn, count == 0 ? QString() : QString::number(count), count);
        setToolTip(diagnosticsColumn, messages.isEmpty() ? QString() : widgets::escapeToolTip(messages.join('\n')));
        const Series& series = evaluation.getWorstCurve(metric).series;
        setNumericCell(metricColumn, series.measuredFrameCount > 0 ? formatMetricValue(metric, series.mean) : "-",
                       std::abs(series.mean));
    }

    bool operator<(const QTreeWidgetItem& other) const override {
        const int column = treeWidget()->sortColumn();
        if (column == 0) {
            return text(0).compare(other.text(0), Qt::CaseInsensitive) < 0;
        }
        // Ties keep file order in a descending sort.
        const auto getSortKey = [column](const QTreeWidgetItem& row) {
            return std::pair(row.data(column, Qt::UserRole).toDouble(), -row.data(0, Qt::UserRole).toInt());
        };
        return getSortKey(*this) < getSortKey(other);
    }

private:
    void setNumericCell(int column, const QString& text, const QVariant& sortKey) {
        setText(column, text);
        setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        setData(column, Qt::UserRole, sortKey);
    }
};

QStringList formatMotionMetrics(const RetargetRig& rig, const Clip& clip) {
    const Result<ClipMotion> motion = measureClipMotion(rig.skeleton(), clip, createMotionInput(rig));
    if (!motion) {
        return {};
    }
    const animation::RootMotion& root = motion->root;
    return {QObject::tr("%1 s").arg(formatQNumber(clip.duration, 2)),
            QObject::tr("%1 m").arg(formatQNumber(root.computeDistance(), 2)),
            QObject::tr("%1 m/s").arg(formatQNumber(root.computeSpeed(), 2)),
            formatQNumber(root.computeYawDegrees(), 0) + u'°',
            QObject::tr("%1 s").arg(formatQNumber(motion->hands[0]->seconds, 2)),
            QObject::tr("%1 s").arg(formatQNumber(motion->hands[1]->seconds, 2)),
            QObject::tr("%1 m").arg(formatQNumber(rig.getHeadHeight(), 2))};
}

void fillMotionTable(QTreeWidget& table, const Retargeter& retargeter, const Clip& original,
                     const RetargetedClip& result) {
    const auto addRow = [&table](const QStringList& texts) {
        auto* row = new QTreeWidgetItem(&table, texts);
        for (const int column : {1, 2}) {
            row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
    };
    const QStringList names{
        QObject::tr("Duration"),   QObject::tr("Root motion"),       QObject::tr("Speed"),
        QObject::tr("Yaw (left)"), QObject::tr("Left hand fastest"), QObject::tr("Right hand fastest"),
        QObject::tr("Head height")};
    const QStringList source = formatMotionMetrics(retargeter.source(), original);
    const QStringList target = formatMotionMetrics(retargeter.target(), result.clip);
    for (qsizetype row = 0; row < names.size(); ++row) {
        addRow({names[row], source.value(row), target.value(row)});
    }
    for (const MetricCurve& curve : result.evaluation.curves) {
        if (curve.sourceSeries.measuredFrameCount > 0) {
            QString label = toQString(getMetricLabels(curve.metric).label);
            if (curve.metric != Metric::HandDistance) {
                label = QObject::tr("%1, %2").arg(label, toQString(humanoid::formatRole(curve.role)));
            }
            addRow({label, formatMetricValue(curve.metric, curve.sourceSeries.mean),
                    formatMetricValue(curve.metric, curve.series.mean)});
        }
    }
}

}  // namespace

QTreeWidget* createResultTable(EditorContext& context, const RetargetController& run, const QComboBox& metricSelector) {
    QTreeWidget* table = widgets::createTreeWidget(
        "clipResults", {QObject::tr("Clip"), QObject::tr("Result"), QObject::tr("Notes"), QString()});
    table->setAccessibleName(QObject::tr("Clips by result"));
    table->header()->setToolTip(
        QObject::tr("The last column is the selected metric: the mean of the clip's worst limb. Click to sort."));
    table->setTextElideMode(Qt::ElideMiddle);  // Clip names in a library differ in their suffixes.
    table->setSortingEnabled(true);
    table->sortByColumn(ratingColumn, Qt::DescendingOrder);
    table->header()->setSortIndicatorShown(false);  // The indicator's padding would truncate the clip names.
    const auto selectCurrentClip = [table, &run] {
        const int selected = run.getClipIndex();
        QTreeWidgetItem* targetItem = nullptr;
        for (int row = 0; row < table->topLevelItemCount(); ++row) {
            QTreeWidgetItem* item = table->topLevelItem(row);
            targetItem = item->data(0, Qt::UserRole) == selected ? item : targetItem;
        }
        if (targetItem != table->currentItem()) {
            const QSignalBlocker blocker(table);
            table->setCurrentItem(targetItem);
        }
    };
    const auto fillTable = [table, selectCurrentClip, &run, &metricSelector] {
        const Metric metric = allMetrics.at(metricSelector.currentIndex());
        table->headerItem()->setText(metricColumn, metricSelector.currentText());
        const QSignalBlocker blocker(table);
        table->clear();
        QList<QTreeWidgetItem*> rows;
        for (int index = 0; run.library() && index < std::ssize(run.library()->clips); ++index) {
            rows << new ResultRow(run.library()->clips[index].evaluation, run.library()->rigDiagnostics, index, metric);
        }
        table->addTopLevelItems(rows);
        selectCurrentClip();
    };
    QObject::connect(&run, &RetargetController::changed, table, fillTable);
    QObject::connect(&metricSelector, &QComboBox::currentIndexChanged, table, fillTable);
    QObject::connect(&run, &RetargetController::clipSelected, table, selectCurrentClip);
    QObject::connect(table, &QTreeWidget::currentItemChanged, table, [&context](const QTreeWidgetItem* row) {
        if (row != nullptr) {
            context.playback.selectSourceClip(row->data(0, Qt::UserRole).toInt());
        }
    });
    return table;
}

QTreeWidget* createMotionTable(const RetargetController& run) {
    QTreeWidget* table =
        widgets::createTreeWidget("motion", {QObject::tr("This clip"), QObject::tr("Source"), QObject::tr("Target")});
    table->setAccessibleName(QObject::tr("Motion"));
    const auto listedClip = std::make_shared<std::shared_ptr<const RetargetedClip>>();
    const auto updateTable = [table, listedClip, &run] {
        if (run.getTargetClip() == listedClip->get()) {
            return;
        }
        *listedClip = {run.library(), run.getTargetClip()};
        table->clear();
        if (run.getTargetClip() != nullptr) {
            fillMotionTable(*table, run.library()->retargeter, *run.getSourceClip(), *run.getTargetClip());
        }
    };
    QObject::connect(&run, &RetargetController::changed, table, updateTable);
    QObject::connect(&run, &RetargetController::clipSelected, table, updateTable);
    return table;
}

}  // namespace rigtailor::ui::workspaces
