#pragma once

#include "core/model/Model.h"

namespace rigtailor::editing {

/// Sets the node pose. The clips get constant keys for the values that they took from the previous one.
void replaceNodePose(Model& model, const Pose& pose);

}  // namespace rigtailor::editing
