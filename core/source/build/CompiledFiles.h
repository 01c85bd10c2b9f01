#pragma once

#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// The suffixes of the files of one compiled model.
inline constexpr std::array compiledFileSuffixes{".mdl", ".vvd", ".dx90.vtx", ".dx80.vtx", ".sw.vtx", ".phy", ".ani"};

/// Whether `qc` names a collision mesh, and therefore compiles to a PHY.
bool hasCollisionModel(const QcDescription& qc);

/// Returns an error for each side file of `mdl` that `qc` requires and that is missing ("`codePrefix`.missing-file"),
/// or that does not have the MDL's checksum ("`codePrefix`.checksum").
Diagnostics checkCompiledFiles(const QcDescription& qc, const fs::path& mdl, std::string_view codePrefix,
                               FileSource& files);

}  // namespace rigtailor::source
