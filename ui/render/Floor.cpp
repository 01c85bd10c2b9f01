#include "ui/render/Floor.h"

#include "core/formats/studio/StudioSkeleton.h"
#include "ui/render/Batches.h"

#include <cmath>

namespace rigtailor::render {

float getMetersPerUnit(RulerUnit unit) {
    return unit == RulerUnit::Meters ? 1.0F : static_cast<float>(studio::metersPerSourceUnit);
}

float roundLength(float minMeters, RulerUnit unit) {
    if (unit == RulerUnit::SourceUnits) {
        return std::exp2(std::ceil(std::log2(minMeters / getMetersPerUnit(unit)))) * getMetersPerUnit(unit);
    }
    const float power = std::pow(10.0F, std::floor(std::log10(minMeters)));
    for (const float factor : {1.0F, 2.0F, 5.0F}) {
        if (factor * power >= minMeters) {
            return factor * power;
        }
    }
    return 10 * power;
}

std::vector<ColoredPoint> buildFloorGrid(const View& view, const ViewOptions& options) {
    std::vector<ColoredPoint> points;
    if (!options.showsFloor) {
        return points;
    }
    constexpr int segmentsPerLine = 10;
    const Vector3f center(view.camera().target.x(), 0, view.camera().target.z());
    const float radius = 1.3F * view.camera().getVisibleHeight();
    const float step = roundLength(radius / 18, options.rulerUnit);
    const int linesPerSide = static_cast<int>(radius / step) + 1;
    for (const int lineAxis : {0, 2}) {
        const int crossAxis = 2 - lineAxis;
        for (int line = -linesPerSide; line <= linesPerSide; ++line) {
            const float number = std::round(center[crossAxis] / step) + static_cast<float>(line);
            const float offset = number * step - center[crossAxis];
            if (std::abs(offset) >= radius) {
                continue;
            }
            Vector4f color = toVector(number == 0 ? options.colors.axes[lineAxis] : options.colors.grid);
            color.w() *= number == 0 ? 0.6F : 1;
            const float halfLength = std::sqrt(radius * radius - offset * offset);
            for (int end = 1; end <= 2 * segmentsPerLine; ++end) {
                const int pointIndex = end / 2;
                ColoredPoint point{center, color};
                point.position[crossAxis] += offset;
                point.position[lineAxis] += halfLength * (2 * static_cast<float>(pointIndex) / segmentsPerLine - 1);
                const float falloff = 1 - (point.position - center).squaredNorm() / (radius * radius);
                point.color.w() *= falloff * falloff;
                points.push_back(point);
            }
        }
    }
    return points;
}

}  // namespace rigtailor::render
