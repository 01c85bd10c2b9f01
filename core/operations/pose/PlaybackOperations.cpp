#include "core/operations/pose/PlaybackOperations.h"

#include "core/base/SchemaTable.h"
#include "core/operations/pose/PoseAccess.h"

namespace rigtailor::operations {
namespace {

using namespace pose;

template <class Owner>
Field<Owner> describePlaybackId(AssetId Owner::* member) {
    return describeArgument(member, "id", "The model's asset_id").required();
}

template <class Owner>
Field<Owner> describeBlendTime(std::optional<double> Owner::* member) {
    return describeArgument(member, "blend", "The blend time in seconds; overrides the montage's").range(0, 5);
}

Status requestPlayback(Context& context, AssetId assetId, PlaybackRequest request) {
    RT_CHECK(context.loadModel(assetId));
    context.change = change::Play{assetId, std::make_shared<const PlaybackRequest>(std::move(request))};
    return {};
}

}  // namespace

RT_SCHEMA(PlaybackArguments, describePlaybackId(&T::assetId))
RT_SCHEMA(PlayMontageArguments, describePlaybackId(&T::assetId),
          describeArgument(&T::name, "clip", "A montage's ID or a clip's name").required(),
          describeArgument(&T::mask, "mask", "The part of the body")
              .values(MontageSettings::getSchema().findChild("mask")->allowedValues),
          describeBlendTime(&T::blendSeconds),
          describeArgument(&T::speed, "speed", "Multiplies the clip's speed").range(0.05, 10),
          describeArgument(&T::hasRootMotion, "root_motion", "Apply the clip's root motion"))
RT_SCHEMA(StopMontageArguments, describePlaybackId(&T::assetId), describeBlendTime(&T::blendSeconds))
RT_SCHEMA(
    LookAtArguments, describePlaybackId(&T::assetId),
    describeArgument(&T::target, "target", R"([x, y, z], "camera", "aim", a node's name or an asset_id)").required())
RT_SCHEMA(IkWeightArguments, describePlaybackId(&T::assetId),
          describeArgument(&T::chain, "chain", "The layer").values({"feet", "hands", "look"}).required(),
          describeArgument(&T::weight, "weight", "The factor").range(0, 1).required())

Result<std::shared_ptr<const Montage>> resolveMontage(PoseLibrary& library, const PoseStack& stack,
                                                      const PlayMontageArguments& arguments) {
    const std::vector<MontageSettings>& defined = stack.settings.montages;
    const auto found = std::ranges::find(defined, arguments.name, &MontageSettings::getId);
    MontageSettings settings = found != defined.end() ? *found : MontageSettings{.clip = arguments.name};
    settings.mask = arguments.mask.value_or(settings.mask);
    settings.blendIn = arguments.blendSeconds.value_or(settings.blendIn);
    settings.blendOut = arguments.blendSeconds.value_or(settings.blendOut);
    settings.speed = arguments.speed.value_or(settings.speed);
    settings.hasRootMotion = arguments.hasRootMotion.value_or(settings.hasRootMotion);
    if (settings.mask == MontageMask::Custom && settings.maskRoots.empty()) {
        return makeError("command.bad-argument", {}, "A custom 'mask' needs a montage that has 'mask_roots'.");
    }
    return Montage::create(*stack.rig, settings, stack.rootMotionBone, stack.settings.rootMotion.extractsYaw, library);
}

Status playMontage(Context& context, const PlayMontageArguments& arguments) {
    RT_TRY(PoseInput input, loadPoseInput(context, {.assetId = arguments.assetId}));
    RT_CHECK(resolveMontage(input.library, *input.library.createStack(input.settings), arguments));
    return requestPlayback(context, arguments.assetId, {arguments});
}

Status stopMontage(Context& context, const StopMontageArguments& arguments) {
    return requestPlayback(context, arguments.assetId, {arguments});
}

Status overrideLookTarget(Context& context, const LookAtArguments& arguments) {
    RT_TRY(PoseInput input, loadPoseInput(context, {.assetId = arguments.assetId}));
    const std::shared_ptr<const PoseStack> stack = input.library.createStack(input.settings);
    const LookTarget target = LookTarget::fromSetting(arguments.target);
    if (target.kind == LookTarget::Kind::None || target.kind == LookTarget::Kind::Node) {
        RT_CHECK(stack->requireNode(target.node));
    }
    RT_CHECK(findTargetModelFocus(context, *stack->rig, arguments.assetId, target));
    if (!stack->look) {
        return makeError("pose.unmapped-role", {},
                         "This model has no look-at chain. Map its head, or set 'look_at.chain'.");
    }
    return requestPlayback(context, arguments.assetId, {LookOverride(target)});
}

Status clearLookTarget(Context& context, const PlaybackArguments& arguments) {
    return requestPlayback(context, arguments.assetId, {LookOverride()});
}

Status setIkWeight(Context& context, const IkWeightArguments& arguments) {
    return requestPlayback(context, arguments.assetId, {arguments});
}

Result<std::string> getPlayingMontage(Context& context, const PlaybackArguments& arguments) {
    RT_CHECK(context.loadModel(arguments.assetId));
    const auto playing = context.session.playingMontages.find(arguments.assetId);
    return playing == context.session.playingMontages.end() ? "" : playing->second;
}

}  // namespace rigtailor::operations
