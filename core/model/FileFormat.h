#pragma once

#include <string_view>

namespace rigtailor::inline model {

/// The origin of a `Model`.
enum class FileFormat {
    None,
    Qc,
    Smd,
    Dmx,
    Mdl,
    Glb,
    Gltf,
    Vrm,
    Vrma,
    Fbx,
    Obj,
    Bvh,
    Mhclo,
    Pmx,
    Pmd,
    Vmd,
    Collada,
    Other,      ///< Another format that Assimp reads.
    Sample,     ///< A built-in model.
    Reference,  ///< A Source reference skeleton.
    Spline,     ///< A generated spline rig.
};

/// Returns the lower-case name that replies use, such as "qc"; empty for `FileFormat::None`.
std::string_view getFormatName(FileFormat format);

/// Whether `format` is QC, SMD, DMX or MDL.
bool isSourceFormat(FileFormat format);

}  // namespace rigtailor::inline model
