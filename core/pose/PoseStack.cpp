#include "core/pose/PoseStack.h"

namespace rigtailor::pose {
namespace {

/// Prefixes the error in `result` with `description`, which identifies the setting that references the file.
template <class Value>
Result<Value> prefixError(const std::string& description, Result<Value> result) {
    if (!result) {
        result.error().message = std::format("{} cannot be used. {}", description, result.error().message);
    }
    return result;
}

Status addBaseClips(PoseStack& stack, std::shared_ptr<const PlayableClip> baseClip, PoseSources& sources) {
    const RootMotionSettings& settings = stack.settings.rootMotion;
    const bool isNeeded = !settings.clips.empty() || settings.bone != "hips" ||
                          std::ranges::any_of(stack.settings.montages, &MontageSettings::hasRootMotion);
    const Result<BoneIndex> bone = stack.rig->requireBone(settings.bone, "root_motion.bone");
    stack.rootMotionBone = bone ? *bone : noBone;
    if (!bone && isNeeded) {
        stack.errors.push_back({"root_motion", bone.error()});
    }
    std::vector<std::shared_ptr<const PlayableClip>> rootMotionClips;
    for (const std::string& name : settings.clips) {
        if (const auto clip = sources.loadClip(name)) {
            rootMotionClips.push_back(*clip);
        } else {
            stack.errors.push_back({"root_motion", clip.error()});
        }
    }
    const auto extractRootMotion = [&](std::shared_ptr<const PlayableClip> clip) {
        const bool hasRootMotion = std::ranges::contains(rootMotionClips, clip);
        return RootMotionClip(*stack.rig, std::move(clip), stack.rootMotionBone, hasRootMotion, settings.extractsYaw);
    };
    stack.base = extractRootMotion(std::move(baseClip));
    if (stack.settings.blend) {
        RT_TRY(std::shared_ptr<const PlayableClip> second, sources.loadClip(stack.settings.blend->clip));
        stack.blended = extractRootMotion(std::move(second));
    }
    return {};
}

Status addMontage(PoseStack& stack, const MontageSettings& settings, PoseSources& sources) {
    const bool extractsYaw = stack.settings.rootMotion.extractsYaw;
    RT_TRY(auto montage, Montage::create(*stack.rig, settings, stack.rootMotionBone, extractsYaw, sources));
    const auto startsLater = [&](const auto& other) { return other->settings.start > settings.start; };
    stack.montages.insert(std::ranges::find_if(stack.montages, startsLater), std::move(montage));
    return {};
}

Status addTorso(PoseStack& stack) {
    if (stack.settings.torso) {
        RT_TRY(stack.torso, TorsoLayer::create(*stack.rig, *stack.settings.torso));
    }
    return {};
}

Status addFeet(PoseStack& stack, PoseSources& sources) {
    if (const std::optional<FootIkSettings>& settings = stack.settings.footIk) {
        std::shared_ptr<const GroundMesh> mesh;
        if (!settings->ground.mesh.empty()) {
            RT_TRY(mesh, prefixError("The ground's mesh", sources.loadGround(settings->ground.mesh)));
        }
        RT_TRY(stack.feet, FootLayer::create(*stack.rig, *settings, std::move(mesh)));
    }
    return {};
}

Status addLookAtLayer(PoseStack& stack) {
    Result<LookLayer> layer = LookLayer::create(*stack.rig, stack.settings.lookAt.value_or(LookAtSettings()));
    if (!layer) {
        return stack.settings.lookAt ? Status(layer.error()) : Status();
    }
    stack.look = *std::move(layer);
    if (const LookTarget& target = stack.look->target; target.kind == LookTarget::Kind::Node) {
        RT_TRY(stack.lookAtNode, stack.requireNode(target.node));
    }
    return {};
}

Status addAttachedProp(PoseStack& stack, PoseSources& sources) {
    if (const std::optional<AttachedPropSettings>& settings = stack.settings.prop) {
        RT_TRY(auto model, prefixError("The prop", sources.loadProp(settings->model)));
        RT_TRY(const BoneIndex bone, stack.rig->requireBone(settings->bone, "prop.bone"));
        const float scale = settings->scale * (model->isBuiltIn ? stack.rig->computeArmScale() : 1);
        const Transform transform{eulerToQuaternion(settings->rotation), settings->offset, Vector3f::Constant(scale)};
        const BoneAnchor anchor{bone, stack.rig->getGripFrame(bone).boneFromAnchor * transform.matrix()};
        stack.attachedProp = AttachedProp{std::move(model), anchor, scale};
    }
    return {};
}

std::optional<BoneAnchor> findModelNode(const PoseStack& stack, const std::string& name) {
    const std::optional<BoneAnchor> node = stack.rig->findNode(name);
    const auto socket = std::ranges::find(stack.sockets, name, &Socket::name);
    return node || socket == stack.sockets.end() ? node : socket->getAnchor(*stack.rig);
}

Status addHandLayer(PoseStack& stack) {
    if (stack.settings.handIk) {
        const AttachedProp* prop = stack.attachedProp ? &*stack.attachedProp : nullptr;
        const auto findNode = std::bind_front(findModelNode, std::cref(stack));
        RT_TRY(stack.hands, HandLayer::create(*stack.rig, *stack.settings.handIk, prop, findNode));
    }
    return {};
}

Status addSockets(PoseStack& stack, PoseSources& sources) {
    RT_TRY(stack.sockets, applySocketOverrides(*stack.rig, stack.sockets, stack.settings.sockets));
    for (const Socket& socket : stack.sockets) {
        if (!socket.prop.empty()) {
            RT_TRY(auto model, prefixError("The prop on " + socket.name, sources.loadProp(socket.prop)));
            stack.socketProps.push_back({std::move(model), socket.getAnchor(*stack.rig), socket.getPropScale()});
            stack.socketProps.back().anchor.boneFromAnchor.scale(socket.getPropScale());
        }
    }
    return {};
}

}  // namespace

PoseStack::PoseStack(std::shared_ptr<const PoseRig> posedRig, PoseSettings poseSettings,
                     std::vector<Socket> measuredSockets, std::shared_ptr<const PlayableClip> baseClip,
                     PoseSources& sources)
    : rig(std::move(posedRig)), settings(std::move(poseSettings)), sockets(std::move(measuredSockets)) {
    const auto recordError = [&](const char* layer, const Status& status) {
        if (!status) {
            errors.push_back({layer, status.error()});
        }
    };
    recordError("blend", addBaseClips(*this, std::move(baseClip), sources));
    for (const MontageSettings& montage : settings.montages) {
        recordError("montages", addMontage(*this, montage, sources));
    }
    recordError("sockets", addSockets(*this, sources));
    recordError("prop", addAttachedProp(*this, sources));
    recordError("torso", addTorso(*this));
    recordError("foot_ik", addFeet(*this, sources));
    recordError("look_at", addLookAtLayer(*this));
    recordError("hand_ik", addHandLayer(*this));
}

std::optional<BoneAnchor> PoseStack::findNode(const std::string& name) const {
    const std::optional<BoneAnchor> node = findModelNode(*this, name);
    return node || !attachedProp ? node : attachedProp->findNode(name);
}

Result<BoneAnchor> PoseStack::requireNode(const std::string& name) const {
    if (const std::optional<BoneAnchor> node = findNode(name)) {
        return *node;
    }
    return makeError("pose.unknown-node", {},
                     "The look 'target' names '{}', which is not a node or socket of the model or its prop. Name one, "
                     "or give a point, \"camera\", \"aim\" or a model's asset_id.",
                     name);
}

std::vector<ScheduledMontage> computeMontageSchedule(const PoseStack& stack) {
    std::vector<ScheduledMontage> schedule;
    for (const auto& montage : stack.montages) {
        const std::optional<double>& start = montage->settings.start;
        const bool overlaps = start && !schedule.empty() && schedule.back().end > *start + 1e-7;
        if (!start || (overlaps && !schedule.back().montage->settings.isInterruptible)) {
            continue;
        }
        if (overlaps) {
            schedule.back().end = *start;
        }
        schedule.push_back({montage.get(), *start + montage->getDuration()});
    }
    return schedule;
}

}  // namespace rigtailor::pose
