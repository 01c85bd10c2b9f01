#include "ui/workspaces/garment/GarmentColors.h"

#include "ui/session/QtText.h"

#include <QObject>

#include <algorithm>
#include <cmath>

namespace rigtailor::ui::workspaces {
namespace {

/// A color ramp that starts at the cloth gray. Later stops increase in lightness, for color-blind accessibility.
struct GarmentColorRamp {
    float maxValue = 1;
    std::array<QColor, 4> stops;
};

GarmentColorRamp getGarmentColorRamp(GarmentColoring coloring) {
    const QColor cloth = getGroupColor(-1);
    if (coloring == GarmentColoring::Rigidity) {
        return {1, {cloth, QColor(48, 140, 170), QColor(70, 205, 175), QColor(215, 250, 190)}};
    }
    return {coloring == GarmentColoring::Distortion ? 0.6F : 0.015F,
            {cloth, QColor(215, 55, 85), QColor(250, 140, 40), QColor(255, 240, 110)}};
}

Vector3f toRgbVector(const QColor& color) {
    return {color.redF(), color.greenF(), color.blueF()};
}

}  // namespace

QColor getGroupColor(int group) {
    // The colors have large Oklab distances from each other and from the cloth and skin grays. Magenta has a high
    // index, because it denotes a missing texture in Source.
    static constexpr std::array<QRgb, 16> palette{0xF0962D, 0x1EB4F0, 0x1EF01E, 0x1E1EF0, 0xC31E4B, 0x1E962D,
                                                  0x781EA5, 0xF0F05A, 0xB487F0, 0x3CF0C3, 0xF01EF0, 0x783C1E,
                                                  0xF078A5, 0x2D5A1E, 0x2D4BA5, 0x96781E};
    if (group < 0) {
        return {104, 116, 138};
    }
    const auto index = static_cast<size_t>(group);
    const bool isDarkened = index / palette.size() % 2 == 1;
    return QColor(palette[index % palette.size()]).darker(isDarkened ? 180 : 100);
}

std::vector<Vector3f> mapGarmentColors(GarmentColoring coloring, std::span<const float> values) {
    std::array<Vector3f, 4> stops;
    const GarmentColorRamp ramp = getGarmentColorRamp(coloring);
    std::ranges::transform(ramp.stops, stops.begin(), toRgbVector);
    std::vector<Vector3f> colors;
    colors.reserve(values.size());
    for (const float value : values) {
        if (coloring == GarmentColoring::Group) {
            colors.push_back(toRgbVector(getGroupColor(static_cast<int>(value))));
            continue;
        }
        const float position = value > 0 ? 3 * std::min(value / ramp.maxValue, 1.0F) : 0;
        const int lower = std::min(static_cast<int>(position), 2);
        colors.emplace_back(stops[lower] + (position - static_cast<float>(lower)) * (stops[lower + 1] - stops[lower]));
    }
    return colors;
}

std::optional<render::Legend> createGarmentLegend(GarmentColoring coloring, const garment::Rigidity& rigidity) {
    if (coloring == GarmentColoring::Material) {
        return std::nullopt;
    }
    if (coloring == GarmentColoring::Group) {
        render::Legend legend{QObject::tr("Parts")};
        legend.entries.reserve(rigidity.groups.size() + 1);
        legend.entries.push_back({getGroupColor(-1), QObject::tr("Cloth")});
        for (int group = 0; group < std::ssize(rigidity.groups); ++group) {
            legend.entries.push_back({getGroupColor(group), toQString(rigidity.groups[group].name)});
        }
        return legend;
    }
    render::Legend legend{.title = QObject::tr("Penetration depth at rest, mm"), .isGradient = true};
    QStringList texts{"0", "5", "10", "15"};
    if (coloring == GarmentColoring::Rigidity) {
        legend.title = QObject::tr("Rigidity");
        texts = QStringList{QObject::tr("0: cloth"), "", "", QObject::tr("1: rigid")};
    } else if (coloring == GarmentColoring::Distortion) {
        legend.title = QObject::tr("Edge strain");
        texts = QStringList{"0", "20%", "40%", "60%"};
    }
    const GarmentColorRamp ramp = getGarmentColorRamp(coloring);
    for (int stop = 0; stop < 4; ++stop) {
        legend.entries.push_back({ramp.stops[stop], texts[stop]});
    }
    return legend;
}

}  // namespace rigtailor::ui::workspaces
