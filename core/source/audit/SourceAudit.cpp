#include "core/source/audit/SourceAudit.h"

#include "core/base/Text.h"
#include "core/source/audit/CompileErrors.h"
#include "core/source/audit/TrickAudit.h"
#include "core/source/game/IkLineAudit.h"
#include "core/source/trick/BoneAudit.h"
#include "core/source/trick/ReferenceSelection.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

void auditChains(const AuditInput& input, Diagnostics& diagnostics) {
    std::vector<std::string> missing;
    bool isInOrder = true;
    for (size_t index = 0; index < stockChains.size(); ++index) {
        const auto found =
            std::ranges::find_if(input.chainEndBones, std::bind_front(equalsIgnoringCase, stockChains[index].endBone));
        if (found == input.chainEndBones.end()) {
            missing.emplace_back(stockChains[index].name);
        }
        isInOrder = isInOrder && found - input.chainEndBones.begin() == static_cast<std::ptrdiff_t>(index);
    }
    if (!missing.empty()) {
        diagnostics.push_back(
            makeWarning("ik.missing-chains", input.chainsLocation,
                        "There is no $ikchain for {}. The stock animations use four chains to keep feet on the ground "
                        "and hands on weapons. Add them in the order rhand, lhand, rfoot, lfoot.",
                        formatList(missing)));
    } else if (!isInOrder) {
        diagnostics.push_back(
            makeWarning("ik.chain-order", input.chainsLocation,
                        "The stock animations address IK chains by index, so their foot locks will apply to the wrong "
                        "limbs. Put the chains first in the order rhand, lhand, rfoot, lfoot."));
    }
}

}  // namespace

Diagnostics auditModel(const AuditInput& input, std::optional<Reference> userReference) {
    Diagnostics diagnostics;
    if (std::ranges::none_of(input.table.bones, isCoreBone, &studio::StudioBone::name)) {
        return diagnostics;
    }
    if (auto note = describeNonBodyModel(input.kind, input.includedModels, input.file); note && !userReference) {
        return {*std::move(note)};
    }
    const auto reference = selectReference(input.includedModels, input.file, std::move(userReference), diagnostics);
    diagnostics.append_range(auditBones(input.table, reference, input.rootRotation));
    diagnostics.append_range(auditTrick(input, reference));
    if (std::ranges::contains(diagnostics, "anims.unknown", &Diagnostic::code)) {
        // The reference is a fallback, so the trick identifies the animation set more reliably.
        std::erase_if(diagnostics, [](const Diagnostic& entry) { return entry.code == "trick.wrong-reference"; });
    }
    if (reference.id != firstPersonArmsId) {
        auditChains(input, diagnostics);
    }
    return diagnostics;
}

Result<AuditedQc> auditQc(const fs::path& path, const std::optional<Reference>& userReference, FileSource& files,
                          const JobControl& job) {
    Diagnostics readerDiagnostics;
    ReadContext context{files, readerDiagnostics, job};
    AuditedQc audited;
    RT_TRY(audited.qc, readQc(path, context));
    RT_TRY(const MeshSources sources, readMeshSources(audited.qc, studio::StudioDetail::Skeleton, context));
    RT_TRY(BoneTable table, buildBoneTable(audited.qc, sources, context));
    audited.input = createQcAuditInput(audited.qc, std::move(table), context);
    audited.diagnostics = auditModel(audited.input, userReference);
    audited.diagnostics.append_range(auditIkLines(audited.qc, Severity::Error));
    audited.diagnostics.append_range(predictCompileErrors(audited.qc, sources, audited.input.table, context));
    return audited;
}

}  // namespace rigtailor::source
