#pragma once

#include "core/source/game/GameModel.h"

namespace rigtailor::source {

/// Adds the helper bones of `$proceduralbones` to `model.rig`. A missing or malformed file is a warning.
void addQcHelperBones(GameModel& model, const QcDescription& qc, const BoneTable& table, ReadContext& context);

}  // namespace rigtailor::source
