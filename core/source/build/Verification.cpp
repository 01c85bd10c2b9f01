#include "core/source/build/Verification.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/source/build/CompiledFiles.h"
#include "core/source/build/ModelComparison.h"
#include "core/source/compiler/MissingFiles.h"
#include "core/source/compiler/QcModel.h"

namespace rigtailor::source {
namespace {

std::string formatComparedVector(const Vector3d& vector) {
    return std::format("({} {} {})", formatFixed(vector.x(), 3), formatFixed(vector.y(), 3),
                       formatFixed(vector.z(), 3));
}

}  // namespace

void ModelComparison::addDifference(std::string_view kind, const SourceLocation& location, std::string_view subject,
                                    std::string_view predictedValue, std::string_view compiledValue,
                                    const std::string& bone) {
    differences.push_back(makeError(std::format("verify.{}", kind), location,
                                    "{}: predicted {}, compiled {}. Compile again if the sources have changed; "
                                    "otherwise check the model in the game, because the preview may differ.",
                                    subject, predictedValue, compiledValue)
                              .attachBone(bone));
}

void ModelComparison::addUnchecked(std::string_view subject, const Diagnostic& cause) {
    differences.push_back(
        makeError("verify.unchecked", cause.location, "Not compared: {}. {}", subject, cause.message));
}

void ModelComparison::compareTransforms(std::string_view kind, const SourceLocation& location, std::string_view subject,
                                        const Isometry3d& predictedValue, const Isometry3d& compiledValue,
                                        double tolerance, const std::string& bone) {
    constexpr double toleranceDegrees = 0.1;
    const double distance = (predictedValue.translation() - compiledValue.translation()).norm();
    const double degrees = toDegrees(
        Eigen::Quaterniond(predictedValue.linear()).angularDistance(Eigen::Quaterniond(compiledValue.linear())));
    if (distance > tolerance) {
        addDifference(kind, location, std::format("{} differs by {} units", subject, formatFixed(distance, 3)),
                      formatComparedVector(predictedValue.translation()),
                      formatComparedVector(compiledValue.translation()), bone);
    } else if (degrees > toleranceDegrees) {
        addDifference(kind, location, std::format("{} differs by {} degrees", subject, formatFixed(degrees, 2)),
                      studio::formatQcTransform(predictedValue), studio::formatQcTransform(compiledValue), bone);
    }
}

void ModelComparison::compareBoxes(std::string_view kind, const SourceLocation& location, std::string_view subject,
                                   const Eigen::AlignedBox3d& predictedValue, const Eigen::AlignedBox3d& compiledValue,
                                   double tolerance, const std::string& bone) {
    const auto formatBox = [](const Eigen::AlignedBox3d& box) {
        return std::format("{} to {}", formatComparedVector(box.min()), formatComparedVector(box.max()));
    };
    if ((predictedValue.min() - compiledValue.min()).cwiseAbs().maxCoeff() > tolerance ||
        (predictedValue.max() - compiledValue.max()).cwiseAbs().maxCoeff() > tolerance) {
        addDifference(kind, location, subject, formatBox(predictedValue), formatBox(compiledValue), bone);
    }
}

SourceLocation ModelComparison::findCommandLocation(std::string_view name, std::string_view argument) const {
    for (const qc::QcCommand& command : qc.script.commands) {
        const auto isArgument = [&](const qc::QcToken& token) { return argument.empty() || token.matches(argument); };
        if (command.name == name && std::ranges::any_of(command.tokens, isArgument)) {
            return qc.script.getLocation(command);
        }
    }
    return {qc.script.path()};
}

Result<Diagnostics> verifyCompiledModel(const fs::path& qcPath, const fs::path& mdlPath, const JobControl& job) {
    FileSource files;
    Diagnostics readerDiagnostics;
    ReadContext context{files, readerDiagnostics, job};
    RT_TRY(const QcDescription description, readQc(qcPath, context));
    const Result<mdl::MdlFile> compiled = mdl::readMdl(mdlPath, context);
    if (!compiled && compiled.error().code != "mdl.mismatched-files") {
        return compiled.error();
    }
    const Diagnostics fileErrors = checkCompiledFiles(description, mdlPath, "verify", files);
    if (!compiled) {
        return fileErrors.empty() ? Result<Diagnostics>(std::unexpected(compiled.error())) : fileErrors;
    }
    RT_TRY(const MeshSources sources, readMeshSources(description, studio::StudioDetail::Full, context));
    RT_TRY(const BoneTable table, buildBoneTable(description, sources, context, StaticCoreBones::Collapse));
    const studio::StudioModel predicted = assembleQcModel(description, sources, table);
    ModelComparison comparison{description, sources, table, predicted, *compiled, context, fileErrors};
    // These explain differences that follow.
    std::ranges::copy_if(readerDiagnostics, std::back_inserter(comparison.differences),
                         [](const Diagnostic& each) { return each.code == "qc.not-modelled"; });
    if (const std::string missing = formatMissingFiles(description, sources); !missing.empty()) {
        comparison.differences.push_back(
            makeError("verify.missing-source", {qcPath},
                      "The prediction is incomplete, because source files are missing or have an unsupported format.{} "
                      "Restore them, or export them as SMD or DMX.",
                      missing));
    }
    compareSkeletons(comparison);
    compareSurfaces(comparison);
    compareCollisionModels(comparison, mdlPath);
    RT_CHECK(job.reportProgress(1, {}));
    return std::move(comparison.differences);
}

}  // namespace rigtailor::source
