#pragma once

#include "core/model/Model.h"
#include "core/source/port/PortReport.h"

namespace rigtailor::source {

/// Adds the features of `model` that no port converts to `report`, with their names or counts.
void reportLosses(const Model& model, PortReport& report);

}  // namespace rigtailor::source
