#include "ui/render/Batches.h"
#include "ui/render/LabelPainting.h"
#include "ui/render/OverlayLayers.h"

#include <QLocale>

#include <algorithm>

namespace rigtailor::render {
namespace {

constexpr int maxLegendTextWidth = 260;
constexpr qreal swatchWidth = 18;

std::optional<Legend> selectLegend(const Overlay& overlay) {
    const DrawList& list = overlay.scene.drawList();
    if (!overlay.options.showsWeights || !overlay.options.showsMesh || list.instances.empty()) {
        return list.legend;
    }
    const auto hasSelection = [](const ModelInstance& instance) { return instance.selectedBone != noBone; };
    const auto selected = std::ranges::find_if(list.instances, hasSelection);
    if (selected == list.instances.end() && list.legend) {
        return list.legend;
    }
    Legend legend{.title = QObject::tr("Select a bone to see its weights"), .isGradient = true};
    if (selected != list.instances.end()) {
        const std::string& name = selected->model->skeleton.bones[selected->selectedBone].name;
        legend.title = QObject::tr("Weights of %1").arg(QString::fromStdString(name));
    }
    for (const Vector3f& color : getWeightRamp()) {
        const size_t stop = legend.entries.size();
        const double weight = static_cast<double>(stop) / static_cast<double>(getWeightRamp().size() - 1);
        legend.entries.push_back(
            {QColor::fromRgbF(color[0], color[1], color[2]), stop % 2 == 0 ? QLocale().toString(weight) : ""});
    }
    return legend;
}

void paintGradient(QPainter& painter, const std::vector<LegendEntry>& entries, const QRectF& area) {
    QLinearGradient ramp(area.topLeft(), area.topRight());
    for (size_t stop = 0; stop < entries.size(); ++stop) {
        const qreal fraction = static_cast<qreal>(stop) / static_cast<qreal>(std::max<size_t>(entries.size() - 1, 1));
        ramp.setColorAt(fraction, entries[stop].color);
        const qreal freeWidth = area.width() - painter.fontMetrics().horizontalAdvance(entries[stop].text);
        painter.drawText(area.translated(fraction * freeWidth, 0), Qt::AlignLeft | Qt::AlignBottom, entries[stop].text);
    }
    painter.fillRect(QRectF(area.left(), area.top() + 2, area.width(), 8), ramp);
}

void paintSwatches(QPainter& painter, const std::vector<LegendEntry>& entries, QRectF row) {
    for (const LegendEntry& entry : entries) {
        if (entry.color.isValid()) {
            painter.fillRect(QRectF(row.left(), row.center().y() - 5, 11, 11), entry.color);
        }
        painter.drawText(row.adjusted(swatchWidth, 0, 1, 0), Qt::AlignLeft | Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(entry.text, Qt::ElideMiddle, maxLegendTextWidth));
        row.translate(0, row.height());
    }
}

}  // namespace

void paintLegend(QPainter& painter, const Overlay& overlay) {
    std::optional<Legend> legend = selectLegend(overlay);
    if (!legend) {
        return;
    }
    const QFontMetrics metrics = painter.fontMetrics();
    const qreal lineHeight = metrics.height() + 2;
    const QSizeF& size = overlay.view.size();
    std::vector<LegendEntry>& entries = legend->entries;
    const auto maxRowCount = static_cast<size_t>(std::max((size.height() - 170) / lineHeight, 2.0));
    if (!legend->isGradient && entries.size() > maxRowCount) {
        entries[maxRowCount - 1] = {{}, QObject::tr("and %L1 more").arg(entries.size() - maxRowCount + 1)};
        entries.resize(maxRowCount);
    }
    const QString title = metrics.elidedText(legend->title, Qt::ElideMiddle, maxLegendTextWidth);
    qreal maxWidth = 0;
    qreal totalWidth = 0;
    for (const LegendEntry& entry : entries) {
        const int textWidth = std::min(metrics.horizontalAdvance(entry.text), maxLegendTextWidth);
        maxWidth = std::max(maxWidth, swatchWidth + textWidth);
        totalWidth += textWidth + 8;
    }
    const qreal width = std::max<qreal>(metrics.horizontalAdvance(title) + 1,
                                        legend->isGradient ? std::max(totalWidth, 150.0) : maxWidth);
    const qreal height = legend->isGradient ? lineHeight + 11 : lineHeight * static_cast<qreal>(entries.size());
    QRectF labelRect(0, 0, width + 20, lineHeight + height + 11);
    labelRect.moveBottomRight({size.width() - 10, size.height() - 18 - lineHeight});
    const ViewColors& colors = overlay.options.colors;
    paintLabel(painter, labelRect, {}, colors.labelBackground, colors.text);

    const QRectF contentRect = labelRect.adjusted(10, 6, -10, -5);
    painter.drawText(contentRect, Qt::AlignLeft | Qt::AlignTop, title);
    painter.setPen(colors.secondaryText);
    if (legend->isGradient) {
        paintGradient(painter, entries, contentRect.adjusted(0, lineHeight, 0, 0));
    } else {
        paintSwatches(painter, entries, QRectF(contentRect.left(), contentRect.top() + lineHeight, width, lineHeight));
    }
}

}  // namespace rigtailor::render
