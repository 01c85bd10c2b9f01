#include "core/base/SchemaTable.h"
#include "core/operations/ClipLibrary.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/pose/PoseExport.h"
#include "core/pose/UnusedSettings.h"

namespace rigtailor::operations {
namespace {

using namespace pose;

Result<LookAtInputs> resolveLookAtInputs(Context& context, const BakePoseArguments& arguments, const PoseStack& stack) {
    LookAtInputs inputs{arguments.cameraInModel, arguments.aimInModel};
    if (!stack.settings.lookAt) {
        return inputs;
    }
    const LookTarget& target = stack.look->target;
    RT_TRY(inputs.otherModelInModel,
           findTargetModelFocus(context, *stack.rig, arguments.input.assetId.value_or(0), target));
    if (target.kind == LookTarget::Kind::None || (target.kind == LookTarget::Kind::Camera && !inputs.cameraInModel) ||
        (target.kind == LookTarget::Kind::Aim && !inputs.aimInModel)) {
        context.diagnostics.push_back(makeWarning(
            "pose.nothing-to-look-at", {},
            "The head is not rotated: 'look_at.target' is missing, or needs the GUI's camera. Set it to a point."));
    }
    return inputs;
}

void addBakeDiagnostics(Diagnostics& diagnostics, const PoseStack& stack, const BakedPose& baked) {
    for (const auto& [role, residual] : getMaxResiduals(baked)) {
        if (residual > 0.005F * stack.rig->size) {
            const bool isFoot = role == humanoid::Role::LeftFoot || role == humanoid::Role::RightFoot;
            diagnostics.push_back(makeInfo("pose.out-of-reach", {},
                                           "The {} falls short of its goal by up to {:.1f} cm.{}",
                                           humanoid::formatRole(role), 100 * residual,
                                           isFoot ? " Move the ground, or raise 'foot_ik.max_adjust'." : ""));
        }
    }
    if (baked.leavesGround) {
        diagnostics.push_back(makeWarning("pose.off-ground", {},
                                          "A foot has no part of the ground's mesh under it, and is left "
                                          "level there. Move the mesh with 'foot_ik.ground.point'."));
    }
    if (baked.ignoresTarget) {
        diagnostics.push_back(makeWarning("pose.no-effect", {},
                                          "The head never rotates: the target is beyond 'look_at.range', or "
                                          "too far behind. Move it, or widen the limits."));
    }
    diagnostics.append_range(findUnusedSettings(stack));
    for (const auto& montage : stack.montages) {
        const MontageSettings& settings = montage->settings;
        if (!settings.start) {
            diagnostics.push_back(
                makeInfo("pose.montage-not-baked", {}, "The montage '{}' is omitted. Set its 'start'.", settings.id));
        } else if (const double end = *settings.start + montage->getDuration(); end > baked.clip.duration + 1e-3) {
            diagnostics.push_back(makeInfo("pose.montage-cut", {},
                                           "The montage '{}' ends at {:.2f} s, after the bake. Make the bake longer "
                                           "to keep it all (command line: --duration).",
                                           settings.id, end));
        }
    }
}

}  // namespace

RT_SCHEMA(BakePoseArguments, flattenFields(&T::input),
          describeArgument(&T::output, "out", "The file to write: .glb, .gltf, .vrm, .fbx, .bvh or .smd", "--out FILE")
              .required(),
          describeArgument(&T::clip, "clip", "The base clip, by name or by index from 0 (default: the rest pose)",
                           "--clip CLIP"),
          describeArgument(&T::duration, "duration", "How many seconds to bake (default: the clip's length, or else 1)",
                           "--duration SECONDS")
              .range(0, 3600),
          describeArgument(&T::framesPerSecond, "fps", "The frame rate (default: 30)", "--fps N").range(1, 1000),
          describeArgument(&T::name, "name", "The baked clip's name (default: the base clip's)", "--name NAME"),
          describeArgument(&T::startsConverged, "settled", "Start with the layers in full effect, as a loop needs",
                           "--settled"),
          describeArgument(&T::cameraInModel, "camera",
                           R"(The camera position, for the look target "camera": [x, y, z])"),
          describeArgument(&T::aimInModel, "aim", R"(The camera's aim point, for the look target "aim": [x, y, z])"),
          flattenFields(&T::exportOptions))

std::array<std::pair<humanoid::Role, float>, 4> getMaxResiduals(const BakedPose& baked) {
    return {{{humanoid::Role::LeftHand, baked.maxHandErrors[0]},
             {humanoid::Role::RightHand, baked.maxHandErrors[1]},
             {humanoid::Role::LeftFoot, baked.maxFootErrors[0]},
             {humanoid::Role::RightFoot, baked.maxFootErrors[1]}}};
}

Result<BakedPose> bakePoseLayers(Context& context, const BakePoseArguments& arguments) {
    const fs::path& output = arguments.output;
    RT_CHECK(requireModelExtension(output, "pose.unknown-format"));
    RT_TRY(PoseInput input, loadPoseInput(context, arguments.input));
    std::shared_ptr<const PlayableClip> base;
    if (arguments.clip) {
        RT_TRY(base, input.library.loadClip(*arguments.clip));
    }
    const std::shared_ptr<const PoseStack> stack = input.library.createStack(input.settings, base);
    if (!stack->errors.empty()) {
        return stack->errors.front().error;
    }
    RT_TRY(const LookAtInputs lookAtInputs, resolveLookAtInputs(context, arguments, *stack));
    RT_TRY(BakedPose baked, bakePose(stack, arguments.duration.value_or(base ? base->duration : 1),
                                     arguments.framesPerSecond, arguments.startsConverged, lookAtInputs, context.job));
    baked.clip.name = arguments.name.value_or(base ? base->name : "pose");
    addBakeDiagnostics(context.diagnostics, *stack, baked);
    if (std::ranges::contains(std::array{".smd", ".bvh"}, getLowerExtension(output)) &&
        baked.clip.framesPerSecond != 30) {
        context.diagnostics.push_back(makeWarning(
            "pose.no-effect", {output},
            "SMD and BVH are written at 30 fps, regardless of the selected frame rate. Bake a GLB to keep the rate."));
    }
    RT_TRY(const FilePlan plan, planClipLibrary(context, *input.model.asset->model, input.model.settings,
                                                std::vector(1, baked.clip), output, arguments.exportOptions));
    RT_CHECK(writePoseOutput(context, arguments.input, input, plan));
    return baked;
}

}  // namespace rigtailor::operations
