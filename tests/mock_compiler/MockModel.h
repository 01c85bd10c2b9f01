#pragma once

#include "core/source/compiler/QcDescription.h"

namespace rigtailor::test {

/// Returns the files of a model that matches the prediction for `qc`, by suffix. The MDL has bones, proportion deltas,
/// hitboxes, attachments, includes and materials, but no meshes. The PHY has a solid for each bone of the collision
/// mesh.
Result<std::map<std::string, std::string>> buildMockModel(const source::QcDescription& qc, ReadContext& context);

}  // namespace rigtailor::test
