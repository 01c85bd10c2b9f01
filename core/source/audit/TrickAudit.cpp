#include "core/source/audit/TrickAudit.h"

#include "core/base/Numbers.h"
#include "core/source/trick/BoneAudit.h"
#include "core/source/trick/BoneMaximum.h"
#include "core/source/trick/TrickPoses.h"

namespace rigtailor::source {
namespace {

constexpr double staleTolerance = 0.05;

/// Returns the expected delta per bone; `std::nullopt` for a non-core bone that the stock clips animate.
std::vector<std::optional<Vector3d>> computeExpectedDeltas(const AuditInput& input,
                                                           const studio::StudioSkeleton& stock) {
    const TrickPoses poses = makeTrickPoses(input.table, stock, {input.rootRotation, input.rootRotation});
    std::vector<std::optional<Vector3d>> expected;
    auto matched = poses.matched.begin();
    for (const studio::StudioBone& bone : input.table.bones) {
        if (isCoreBone(bone.name)) {
            expected.emplace_back((matched++)->delta);
        } else {
            expected.push_back(studio::findBone(stock, bone.name) ? std::nullopt
                                                                  : std::optional<Vector3d>(Vector3d::Zero()));
        }
    }
    return expected;
}

/// Returns the largest distance between the delta of `trick`, divided by `scale`, and the expected delta for `stock`.
BoneMaximum measureDeltaError(const AuditInput& input, const AuditedTrick& trick, const studio::StudioSkeleton& stock,
                              double scale = 1) {
    const std::vector<std::optional<Vector3d>> expected = computeExpectedDeltas(input, stock);
    BoneMaximum maximum;
    for (size_t index = 0; index < expected.size(); ++index) {
        const studio::StudioBone& bone = input.table.bones[index];
        if (!expected[index] || (bone.parent == noBone && !trick.userTranslation)) {
            continue;
        }
        const Vector3d translation = bone.parent == noBone ? *trick.userTranslation : Vector3d::Zero();
        maximum.updateMaximum(
            ((trick.layer->delta[index].translation() - translation) / scale - *expected[index]).norm(), bone.name);
    }
    return maximum;
}

std::optional<Diagnostic> checkOffsets(const AuditInput& input, const AuditedTrick& trick, const Reference& reference) {
    const BoneMaximum maxError = measureDeltaError(input, trick, reference.skeleton);
    if (maxError.magnitude <= staleTolerance) {
        return std::nullopt;
    }
    const auto errorText = std::format("{} is {:.2f} units off", getShortBoneName(maxError.name), maxError.magnitude);
    if (trick.scale != 1 &&
        measureDeltaError(input, trick, reference.skeleton, trick.scale).magnitude < maxError.magnitude / 2) {
        return makeError("trick.scale", trick.location,
                         "$scale {} also scales the trick '{}', so {}. Its files need $scale 1.",
                         formatShortest(trick.scale), trick.name, errorText)
            .attachBone(maxError.name);
    }
    for (const StockSet& other : getStockSets()) {
        if (other.id != firstPersonArmsId &&
            measureDeltaError(input, trick, loadStockSkeleton(other)).magnitude <= staleTolerance) {
            return makeError("trick.wrong-reference", trick.location,
                             "The trick '{}' was made for {}, but the animations are for {}, so {}. Generate it again.",
                             trick.name, other.id, reference.id, errorText)
                .attachBone(maxError.name);
        }
    }
    if (trick.mayRestoreMeshShape) {
        return makeWarning("trick.stale", trick.location,
                           "The trick '{}' does not give the skeleton of $definebone: {}. If it is "
                           "meant to give the meshes' own proportions, leave it as it is.",
                           trick.name, errorText)
            .attachBone(maxError.name);
    }
    const DiagnosticFactory& makeDiagnostic = maxError.magnitude > 1 ? makeError : makeWarning;
    return makeDiagnostic("trick.stale", trick.location,
                          "The trick '{}' does not give the current skeleton: {}. Generate it again.", trick.name,
                          errorText)
        .attachBone(maxError.name);
}

std::optional<Diagnostic> checkRotations(const AuditInput& input, const AuditedTrick& trick) {
    BoneMaximum maxRotation;
    for (size_t index = 0; index < input.table.bones.size(); ++index) {
        if (const std::string& name = input.table.bones[index].name; isCoreBone(name)) {
            maxRotation.updateMaximum(
                toDegrees(Eigen::AngleAxisd(Matrix3d(trick.layer->delta[index].linear())).angle()), name);
        }
    }
    if (maxRotation.magnitude <= 1) {
        return std::nullopt;
    }
    return makeWarning("trick.rotation", trick.location,
                       "The trick '{}' rotates {} by {:.1f} degrees in every animation, because its two poses differ "
                       "in rotation. Unless you meant that, generate it again.",
                       trick.name, getShortBoneName(maxRotation.name), maxRotation.magnitude)
        .attachBone(maxRotation.name);
}

std::optional<Diagnostic> checkMissingTrick(const AuditInput& input, const Reference& reference) {
    BoneMaximum maximum;
    for (const BoneComparison& bone :
         makeTrickPoses(input.table, reference.skeleton, {input.rootRotation, input.rootRotation}).matched) {
        maximum.updateMaximum(bone.delta.norm(), bone.name);
    }
    if (maximum.magnitude <= 0.1) {
        return std::nullopt;
    }
    return makeWarning("trick.missing", {input.file},
                       "There is no proportion trick, so animations will pull the model to the "
                       "proportions of {}: {} by {:.2f} units. Generate the trick, and add its lines to the QC.",
                       reference.id, getShortBoneName(maximum.name), maximum.magnitude)
        .attachBone(maximum.name);
}

}  // namespace

Diagnostics auditTrick(const AuditInput& input, const Reference& reference) {
    Diagnostics diagnostics;
    const auto addDiagnostic = [&](std::optional<Diagnostic> diagnostic) {
        if (diagnostic) {
            diagnostics.push_back(std::move(*diagnostic));
        }
    };
    const bool isBody = reference.id != firstPersonArmsId;
    if (input.tricks.empty()) {
        addDiagnostic(isBody ? checkMissingTrick(input, reference) : std::nullopt);
    } else if (input.tricks.front().isInactive) {
        addDiagnostic(makeWarning("trick.missing", input.tricks.front().location,
                                  "The trick '{}' has no 'autoplay', so the game never plays it. Add that option, or "
                                  "generate the trick again.",
                                  input.tricks.front().name));
    } else if (input.tricks.size() > 1) {
        addDiagnostic(makeError("trick.doubled", input.tricks[1].location,
                                "'{}' and '{}' are both proportion tricks, and the game adds them up. Keep one.",
                                input.tricks[0].name, input.tricks[1].name));
    } else if (const AuditedTrick& trick = input.tricks.front(); trick.addsAbsolutePose) {
        addDiagnostic(makeError("trick.no-subtract", trick.location,
                                "The trick '{}' is played as a delta but has no 'subtract', so its absolute pose is "
                                "added to every animation. Subtract the reference pose, or generate the trick again.",
                                trick.name));
    } else if (!trick.layer) {
        const Diagnostic& cause = trick.layer.error();
        addDiagnostic(makeWarning(cause.code == "trick.not-modelled" ? "qc.not-modelled" : "trick.unreadable",
                                  cause.location, "The trick was not checked. " + cause.message));
    } else {
        addDiagnostic(checkOffsets(input, trick, reference));
        addDiagnostic(checkRotations(input, trick));
        addDiagnostic(input.ragdoll ? checkDoubleDelta(input.table.bones, *input.ragdoll, *trick.layer) : std::nullopt);
    }
    if (isBody && !input.ragdoll) {
        addDiagnostic(makeWarning("ragdoll.missing", {input.file},
                                  "No sequence has ACT_DIERAGDOLL, so the ragdoll starts from the first sequence, "
                                  "which may not fit the trick. Add a ragdoll sequence."));
    }
    return diagnostics;
}

bool isTrickCorrect(const AuditInput& input, const Reference& reference) {
    const auto isRagdollDiagnostic = [](const Diagnostic& entry) { return entry.code.starts_with("ragdoll."); };
    return input.tricks.size() == 1 && std::ranges::all_of(auditTrick(input, reference), isRagdollDiagnostic) &&
           !hasErrors(auditBones(input.table, reference, input.rootRotation));
}

}  // namespace rigtailor::source
