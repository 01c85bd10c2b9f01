#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mhclo/MhcloText.h"
#include "core/model/Model.h"

namespace rigtailor::mhclo {

struct MhcloGarment {
    Model model;        ///< The OBJ as one unskinned mesh, in meters. The format is "mhclo".
    MhcloText binding;  ///< Has one row per vertex of that mesh.
};

/// Reads a .mhclo file and the OBJ that it references.
Result<MhcloGarment> readMhclo(const fs::path& path, ReadContext& context);

/// Reads MakeHuman's base.obj or a reshaped copy as one mesh in meters, with one vertex per `v` line. Helper geometry
/// keeps its vertices but not its faces. Fails with "mhclo.other-body" for any other file.
Result<Model> readMakeHumanBody(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::mhclo
