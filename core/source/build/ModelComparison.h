#pragma once

#include "core/formats/mdl/MdlFile.h"
#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// In Source units. The noise of real compiles is 0.0002 for the bind pose and 0.01 for a delta.
inline constexpr double verifiedPositionTolerance = 0.01;
inline constexpr double verifiedDeltaTolerance = 0.03;

/// The inputs and the result of `verifyCompiledModel`.
struct ModelComparison {
    const QcDescription& qc;
    const MeshSources& sources;
    const BoneTable& table;
    const studio::StudioModel& predicted;
    const mdl::MdlFile& compiled;
    ReadContext& context;  ///< Its diagnostics are discarded.
    Diagnostics differences;

    /// Adds the error "verify.`kind`". `subject` starts a sentence; `bone` may be empty.
    void addDifference(std::string_view kind, const SourceLocation& location, std::string_view subject,
                       std::string_view predictedValue, std::string_view compiledValue, const std::string& bone = {});

    /// Adds the error that `subject` was not compared because of `cause`.
    void addUnchecked(std::string_view subject, const Diagnostic& cause);

    /// Adds a difference if the rotations differ, or the translations by more than `tolerance`.
    void compareTransforms(std::string_view kind, const SourceLocation& location, std::string_view subject,
                           const Isometry3d& predictedValue, const Isometry3d& compiledValue, double tolerance,
                           const std::string& bone);

    /// Adds a difference if a coordinate of the boxes differs by more than `tolerance`.
    void compareBoxes(std::string_view kind, const SourceLocation& location, std::string_view subject,
                      const Eigen::AlignedBox3d& predictedValue, const Eigen::AlignedBox3d& compiledValue,
                      double tolerance, const std::string& bone = {});

    /// Returns the location of the first command `name` that has the token `argument`, if that is not empty.
    SourceLocation findCommandLocation(std::string_view name, std::string_view argument = {}) const;
};

/// Compares the bones, the proportion deltas, the hitboxes and the attachments.
void compareSkeletons(ModelComparison& comparison);

/// Compares the included models, the materials and the mesh bounds.
void compareSurfaces(ModelComparison& comparison);

/// Compares the solids of the PHY beside `mdlPath` with the collision mesh.
void compareCollisionModels(ModelComparison& comparison, const fs::path& mdlPath);

}  // namespace rigtailor::source
