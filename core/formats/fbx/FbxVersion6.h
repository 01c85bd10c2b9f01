#pragma once

#include "core/formats/fbx/FbxDocument.h"

namespace rigtailor::fbx {

/// Adds the objects of the FBX 6 file `root` to `document`, in the structure of FBX 7. FBX 6 connects objects by name,
/// nests geometry and shapes in their node, assigns textures to polygons, and stores curves under "Takes".
Status linkVersion6Objects(const FbxRecord& root, FbxDocument& document);

}  // namespace rigtailor::fbx
