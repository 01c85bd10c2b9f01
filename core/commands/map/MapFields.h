#pragma once

#include "core/base/JsonText.h"
#include "core/operations/map/MapAccess.h"

namespace rigtailor::commands {

/// Returns `{role: bone}` for the mapped roles.
Json serializeMap(const humanoid::HumanoidMap& map, const operations::MapBoneNames& names);

}  // namespace rigtailor::commands
