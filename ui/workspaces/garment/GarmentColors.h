#pragma once

#include "core/garment/Rigidity.h"
#include "ui/render/DrawList.h"

namespace rigtailor::ui::workspaces {

enum class GarmentColoring { Group, Rigidity, Distortion, PokeThrough, Material };

/// Returns the color of rigid group index `group`, or the cloth color if `group` is -1.
QColor getGroupColor(int group);

/// Maps `values` to colors. Depending on `coloring`, they are group indices, rigidities, strains or depths in meters.
std::vector<Vector3f> mapGarmentColors(GarmentColoring coloring, std::span<const float> values);

std::optional<render::Legend> createGarmentLegend(GarmentColoring coloring, const garment::Rigidity& rigidity);

}  // namespace rigtailor::ui::workspaces
