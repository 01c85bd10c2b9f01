#pragma once

#include "core/model/Model.h"

namespace rigtailor::editing {

/// Returns the joints of duplicate armatures, each with the joint that `merge_armatures` replaces it by.
std::map<BoneIndex, BoneIndex> findDuplicateJoints(const Model& model);

}  // namespace rigtailor::editing
