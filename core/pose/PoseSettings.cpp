#include "core/pose/PoseSettings.h"

#include "core/base/Numbers.h"
#include "core/math/EulerAngles.h"

#include <nlohmann/json.hpp>

namespace rigtailor::pose {
namespace {

Status validateGround(const GroundSettings& ground, const SourceLocation& location) {
    const float normalY = ground.normal.normalized().y();
    if (!(normalY >= std::cos(toRadians(80.01F)))) {
        return makeError("settings.bad-value", location,
                         "'foot_ik.ground.normal' must point up, within 80 degrees of [0, 1, 0].");
    }
    if ((ground.steps ? 1 : 0) + (ground.mesh.empty() ? 0 : 1) + (normalY < 1 ? 1 : 0) > 1) {
        return makeError("settings.bad-value", location,
                         "'foot_ik.ground' takes only one of a tilted 'normal', 'steps' and 'mesh'.");
    }
    return {};
}

}  // namespace

Status validatePoseSettings(const PoseSettings& settings, const SourceLocation& location) {
    RT_CHECK(validateSettings(PoseSettings::getSchema(), serialize(settings), location));
    for (const MontageSettings& montage : settings.montages) {
        if (montage.mask == MontageMask::Custom && montage.maskRoots.empty()) {
            return makeError("settings.bad-value", location,
                             "The montage '{}' has a custom mask, so it needs 'mask_roots'.", montage.getId());
        }
    }
    for (const SocketSettings& socket : settings.sockets) {
        if (socket.name.empty() || std::ranges::count(settings.sockets, socket.name, &SocketSettings::name) > 1) {
            return makeError("settings.bad-value", location,
                             "Each of 'sockets' needs a unique, non-empty name; got '{}'.", socket.name);
        }
    }
    return settings.footIk ? validateGround(settings.footIk->ground, location) : Status();
}

Result<PoseSettings> parsePoseSettings(const Json& object, const SourceLocation& location) {
    RT_TRY(PoseSettings settings, parseSettings<PoseSettings>(object, location));
    RT_CHECK(validatePoseSettings(settings, location));
    return settings;
}

PoseSettings transformPosePaths(const PoseSettings& settings, const PathTransform& transform) {
    Json object = serialize(settings);
    transformPaths(PoseSettings::getSchema(), object, transform);
    return deserialize<PoseSettings>(object);
}

SocketSettings getSocketEntry(const PoseSettings& settings, const std::string& name) {
    const auto entry = std::ranges::find(settings.sockets, name, &SocketSettings::name);
    return entry != settings.sockets.end() ? *entry : SocketSettings{name};
}

void replaceSocketEntry(PoseSettings& settings, const std::string& name, const SocketSettings& entry) {
    auto position = std::ranges::find(settings.sockets, name, &SocketSettings::name);
    if (position != settings.sockets.end()) {
        position = settings.sockets.erase(position);
    }
    if (entry != SocketSettings{entry.name}) {
        settings.sockets.insert(position, entry);
    }
}

LookTarget LookTarget::fromSetting(const std::optional<LookTargetSetting>& setting) {
    if (!setting) {
        return {};
    }
    if (const auto* position = std::get_if<Vector3f>(&*setting)) {
        return {.kind = Kind::Point, .point = *position};
    }
    if (const int* assetId = std::get_if<int>(&*setting)) {
        return {.kind = Kind::OtherModel, .otherModel = *assetId};
    }
    const auto& name = std::get<std::string>(*setting);
    if (name == "camera" || name == "aim") {
        return {name == "aim" ? Kind::Aim : Kind::Camera};
    }
    return {.kind = name.empty() ? Kind::None : Kind::Node, .node = name};
}

Quaternionf eulerToQuaternion(const Vector3f& degrees) {
    return math::eulerToQuaternion(degrees.cast<double>(), {0, 1, 2}).cast<float>();
}

Vector3f quaternionToEuler(const Quaternionf& rotation) {
    return math::quaternionToEuler(rotation.cast<double>().normalized(), {0, 1, 2}, Vector3d::Zero()).cast<float>();
}

Vector3f roundVector(const Vector3f& vector) {
    return vector.unaryExpr([](float value) { return static_cast<float>(std::round(value * 1e5) / 1e5 + 0.0); });
}

}  // namespace rigtailor::pose
