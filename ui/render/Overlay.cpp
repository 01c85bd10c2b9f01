#include "ui/render/Overlay.h"

#include "ui/render/LabelPainting.h"
#include "ui/render/OverlayLayers.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace rigtailor::render {
namespace {

/// The height in pixels reserved for the navigation hint at the bottom of the view.
constexpr int hintHeight = 28;

void paintLinesAndMarkers(QPainter& painter, const Overlay& overlay) {
    painter.save();
    if (overlay.options.showsHint) {
        painter.setClipRect(QRectF({}, overlay.view.size()).adjusted(0, 0, 0, -hintHeight));
    }
    const ViewColors& colors = overlay.options.colors;
    for (const Polyline& line : overlay.scene.drawList().lines) {
        painter.setPen(QPen(resolveColor(line.color, colors.secondaryText), line.widthInPixels,
                            line.isDashed ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        QPolygonF strip;
        for (const Vector3f& point : line.pointsInWorld) {
            if (const auto pixel = overlay.view.projectToPixel(point)) {
                strip << *pixel;
            } else {
                painter.drawPolyline(std::exchange(strip, {}));
            }
        }
        painter.drawPolyline(strip);
    }
    painter.setPen(QPen(colors.labelBackground, 1));
    for (const Marker& marker : overlay.scene.drawList().markers) {
        if (const auto pixel = overlay.view.projectToPixel(marker.positionInWorld)) {
            painter.setBrush(resolveColor(marker.color, colors.accent));
            painter.drawEllipse(*pixel, marker.radiusInPixels, marker.radiusInPixels);
        }
    }
    painter.restore();
}

/// Returns the label rectangle beside `anchor`, on the side given by `prefersLeft` unless it would leave the view.
QRectF positionLabel(const QPainter& painter, const View& view, const QPointF& anchor, const QString& text,
                     bool prefersLeft = false) {
    constexpr qreal spacing = 9;
    QRectF rect = measureLabel(painter, text);
    const bool fitsRight = anchor.x() + spacing + rect.width() <= view.size().width();
    const bool isLeft = (prefersLeft || !fitsRight) && anchor.x() >= spacing + rect.width();
    rect.moveCenter(anchor + QPointF((isLeft ? -1 : 1) * (spacing + rect.width() / 2), 0));
    return rect;
}

void paintLabels(QPainter& painter, const Overlay& overlay, const std::vector<QRectF>& captions) {
    const ViewColors& colors = overlay.options.colors;
    const auto moveAboveCaptions = [&captions](QRectF rect) {
        for (const QRectF& caption : captions) {
            if (caption.intersects(rect)) {
                rect.moveBottom(caption.top() - 2);
            }
        }
        return rect;
    };
    for (const Label& label : overlay.scene.drawList().labels) {
        const auto pixel = overlay.view.projectToPixel(label.anchorInWorld);
        if (pixel && label.style == LabelStyle::Text) {
            paintLabel(painter, moveAboveCaptions(positionLabel(painter, overlay.view, *pixel, label.text)), label.text,
                       colors.labelBackground, resolveColor(label.color, colors.text));
        } else if (pixel) {
            QRectF rect = measureLabel(painter, label.text);
            rect.moveCenter(*pixel + QPointF(label.offsetInPixels, 0));
            const QColor fill = resolveColor(label.color, colors.accent);
            paintLabel(painter, moveAboveCaptions(rect), label.text, fill, getContrastColor(fill));
        }
    }
}

/// Returns the rectangles of the painted captions.
std::vector<QRectF> paintCaptions(QPainter& painter, const Overlay& overlay) {
    const ViewColors& colors = overlay.options.colors;
    const std::vector<ModelInstance>& instances = overlay.scene.drawList().instances;
    std::vector<QRectF> occupied;
    for (size_t index = 0; index < instances.size(); ++index) {
        const ModelInstance& instance = instances[index];
        const AlignedBox3f& box = overlay.scene.getRestBounds(index);
        if (instance.caption.isEmpty() || box.isEmpty()) {
            continue;
        }
        const Vector3f anchor(box.center().x(), std::min(box.min().y(), 0.0F), box.center().z());
        if (const auto pixel = overlay.view.projectToPixel(anchor)) {
            QRectF rect = measureLabel(painter, instance.caption);
            rect.moveCenter(*pixel + QPointF(0, 20 + rect.height() / 2));
            const double maxBottom = painter.window().height() - hintHeight;
            const bool isPushedUp = rect.bottom() + rect.height() > maxBottom;
            rect.moveBottom(std::min(rect.bottom(), maxBottom));
            while (std::ranges::any_of(occupied, [&](const QRectF& other) { return other.intersects(rect); })) {
                rect.translate(0, (rect.height() + 2) * (isPushedUp ? -1 : 1));
            }
            occupied.push_back(rect);
            const bool isGhost = instance.style == InstanceStyle::Ghost;
            paintLabel(painter, rect, instance.caption, colors.labelBackground,
                       isGhost ? resolveColor(instance.ghostColor, colors.ghost) : colors.text);
        }
    }
    return occupied;
}

/// Returns the prefix of most bone names, up to a separator, such as "ValveBiped.Bip01_" or "mixamorig:".
std::string findCommonNamePrefix(const Skeleton& skeleton) {
    auto names = skeleton.bones | std::views::transform(&Bone::name) | std::ranges::to<std::vector<std::string_view>>();
    if (names.size() < 8) {
        return {};
    }
    std::ranges::sort(names);
    const std::string_view sample = names[names.size() / 5];
    const std::string_view prefix(sample.begin(), std::ranges::mismatch(sample, names[names.size() * 4 / 5]).in1);
    return std::string(prefix.substr(0, prefix.find_last_of("._:| ") + 1));
}

/// Strips the common prefix except for the hovered bone. Overlaps are resolved by priority: hovered, selected, then
/// longest bone.
void paintBoneNames(QPainter& painter, const Overlay& overlay) {
    const std::vector<ModelInstance>& instances = overlay.scene.drawList().instances;
    std::vector<const BoneSegment*> labeled;
    for (const BoneSegment& segment : overlay.scene.segments()) {
        if (segment.owner == overlay.hovered ||
            (overlay.options.showsNames && instances[segment.owner.instance].style == InstanceStyle::Solid)) {
            labeled.push_back(&segment);
        }
    }
    std::ranges::stable_sort(labeled, std::greater(), [&](const BoneSegment* segment) {
        return std::tuple(segment->owner == overlay.hovered,
                          segment->owner.bone == instances[segment->owner.instance].selectedBone, !segment->isDimmed,
                          segment->radius);
    });
    std::vector<std::string> prefixes(instances.size());
    for (size_t index = 0; index < instances.size() && overlay.options.showsNames; ++index) {
        prefixes[index] = findCommonNamePrefix(instances[index].model->skeleton);
    }
    std::set<std::pair<int, BoneIndex>> seen;
    std::vector<QRectF> occupied;
    for (const BoneSegment* segment : labeled) {
        const auto [index, bone] = segment->owner;
        const Vector3f tail = segment->radius > 0 ? segment->tailInWorld : segment->headInWorld;
        const auto pixel = overlay.view.projectToPixel((segment->headInWorld + tail) / 2);
        if (!pixel || !QRectF({}, overlay.view.size()).contains(*pixel) || !seen.emplace(index, bone).second) {
            continue;
        }
        const std::string& fullName = instances[index].model->skeleton.bones[bone].name;
        const bool isShortened = segment->owner != overlay.hovered && fullName.starts_with(prefixes[index]);
        const QString name = QString::fromStdString(fullName.substr(isShortened ? prefixes[index].size() : 0));
        // Position the label on the side opposite the body's center, so that it does not overlap other bones.
        const auto center = overlay.view.projectToPixel(overlay.scene.getRestBounds(index).center());
        const QRectF rect = positionLabel(painter, overlay.view, *pixel, name, center && pixel->x() < center->x() - 12);
        if (std::ranges::none_of(occupied, [&](const QRectF& other) { return other.intersects(rect); })) {
            occupied.push_back(rect);
            const ViewColors& colors = overlay.options.colors;
            paintLabel(painter, rect, name,
                       scaleAlpha(colors.labelBackground, segment->owner == overlay.hovered ? 1 : 0.7F), colors.text);
        }
    }
}

}  // namespace

void paintOverlay(QPainter& painter, const Overlay& overlay) {
    painter.setRenderHint(QPainter::Antialiasing);
    const QFont defaultFont = painter.font();
    QFont smallFont = defaultFont;
    smallFont.setPointSizeF(0.88 * QFontInfo(defaultFont).pointSizeF());

    painter.setFont(smallFont);
    paintRuler(painter, overlay);
    paintBones(painter, overlay);
    paintLinesAndMarkers(painter, overlay);
    painter.setFont(defaultFont);
    const std::vector<QRectF> captions = paintCaptions(painter, overlay);
    painter.setFont(smallFont);
    paintLabels(painter, overlay, captions);
    paintBoneNames(painter, overlay);
    paintBrush(painter, overlay);
    paintHandles(painter, overlay);
    paintAxisGizmo(painter, overlay);
    paintLegend(painter, overlay);
    paintMessages(painter, overlay);
}

}  // namespace rigtailor::render
