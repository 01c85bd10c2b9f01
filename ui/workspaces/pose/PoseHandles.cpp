#include "ui/workspaces/pose/PoseHandles.h"

#include "ui/session/QtText.h"
#include "ui/workspaces/pose/PoseEnvironment.h"
#include "ui/workspaces/pose/PoseGizmos.h"

#include <QCoreApplication>

namespace rigtailor::ui::workspaces {
namespace {

using namespace pose;
using namespace render;

constexpr float maxDraggedSlope = 1.7F;

struct HandleLabels {
    Q_DECLARE_TR_FUNCTIONS(PoseHandles)
};

Affine3f createHandleFrame(const Vector3f& point, const Quaternionf& axes = Quaternionf::Identity()) {
    return Transform{axes, point}.matrix();
}

/// Applies `drag` to the `offset` or `rotation` of `settings`, which are relative to `axes`.
void applyHandleDrag(auto& settings, const Quaternionf& axes, const Transform& start, const HandleDrag& drag) {
    if (drag.kind == Gizmo::Rotate) {
        const Quaternionf rotation = axes.conjugate() * drag.rotationInWorld * axes * start.rotation;
        settings.rotation = roundVector(quaternionToEuler(rotation));
    } else {
        const Vector3f offset = start.translation + axes.conjugate() * drag.translationInWorld;
        settings.offset = roundVector(offset.cwiseMax(-maxAnchorOffset).cwiseMin(maxAnchorOffset));
    }
}

HandSettings& getHandSettings(PoseSettings& settings, size_t side) {
    return side == 0 ? settings.handIk->left : *settings.handIk->right;
}

void addHandHandles(PosedModel& model, const HandEffector& hand, std::vector<PoseHandle>& handles) {
    const HandIkResult& result = model.player().hands().results[hand.side];
    const QColor color = getSideColor(hand.side);
    const QString side = hand.side == 0 ? "left" : "right";
    const Quaternionf axes = extractRotation(result.modelFromGrip);
    const auto moveHand = [index = hand.side, axes, start = hand.adjustment](PoseSettings& settings,
                                                                             const HandleDrag& drag) {
        HandSettings& edited = getHandSettings(settings, index);
        if (edited.target && drag.kind == Gizmo::Move) {
            edited.target = roundVector(*edited.target + drag.translationInWorld);
            return;
        }
        applyHandleDrag(edited, axes, start, drag);
        if (edited.target && !edited.rotationWeight) {
            edited.rotationWeight = 1;
        }
    };
    const Handle goal{side + "Hand", createHandleFrame(result.goalInModel, axes * hand.adjustment.rotation),
                      hand.side == 0 ? HandleLabels::tr("Left hand") : HandleLabels::tr("Right hand"), color};
    handles.push_back({goal, "hand_ik", moveHand, true});
    const Affine3f frame = result.modelFromPole;
    const auto movePole = [index = hand.side, frame](PoseSettings& settings, const HandleDrag& drag) {
        Vector3f& pole = getHandSettings(settings, index).pole;
        pole = roundVector(pole + frame.linear().transpose() * drag.translationInWorld);
    };
    const QString text = hand.side == 0 ? HandleLabels::tr("Left elbow") : HandleLabels::tr("Right elbow");
    const Handle elbow{side + "Pole", createHandleFrame(frame * hand.settings.pole), text, color, HandleShape::Diamond};
    handles.push_back({elbow, "hand_ik", movePole});
}

void addGroundHandles(PosedModel& model, std::vector<PoseHandle>& handles) {
    const Ground& ground = model.stack().feet->ground;
    const Vector3f point = ground.settings.point;
    const Quaternionf axes = WorkingPose(model.rig()).computeHeading(noBone);
    const float halfExtent = getGroundHalfExtent(model.rig());
    const auto projectToGround = [&](const Vector3f& position) {
        return Vector3f(position.x(), ground.castRay(position).value_or(GroundHit{point.y()}).height, position.z());
    };
    const bool isPlane = !ground.mesh && !ground.settings.steps;
    const Vector3f corner = halfExtent * (axes * Vector3f(-1, 0, 1));
    const auto moveGround = [point](PoseSettings& settings, const HandleDrag& drag) {
        settings.footIk->ground.point = roundVector(point + drag.translationInWorld);
    };
    const Affine3f frame = createHandleFrame(isPlane ? projectToGround(corner) : Vector3f(point + corner), axes);
    const Handle square{"groundPoint", frame, HandleLabels::tr("Move the ground"), getEnvironmentColor(),
                        HandleShape::Square};
    handles.push_back({square, "foot_ik", moveGround});
    if (!isPlane) {
        return;
    }
    const Vector3f pivot = projectToGround(Vector3f::Zero());
    const Vector3f slope = Vector3f::UnitY() - ground.settings.normal / ground.settings.normal.y();
    for (const auto& [id, axis] : {std::pair("groundSide", 0), std::pair("groundFront", 2)}) {
        const Vector3f outward = axes * Vector3f::Unit(axis);
        const auto tiltGround = [=](PoseSettings& settings, const HandleDrag& drag) {
            Vector3f tilted = slope + outward * drag.translationInWorld.y() / halfExtent;
            tilted = tilted.normalized() * std::min(tilted.norm(), std::max(maxDraggedSlope, slope.norm()));
            settings.footIk->ground = {roundVector(pivot), roundVector(Vector3f::UnitY() - tilted)};
        };
        const Affine3f edge = createHandleFrame(projectToGround(halfExtent * outward));
        const QString label = HandleLabels::tr("Tilt the ground");
        const Handle ring{id, edge, label, getEnvironmentColor(), HandleShape::Ring, Gizmo::None, {false, true, false}};
        handles.push_back({ring, "foot_ik", tiltGround});
    }
}

}  // namespace

std::vector<PoseHandle> createLayerHandles(PosedModel& model) {
    const PoseStack& stack = model.stack();
    std::vector<PoseHandle> handles;
    if (stack.look && stack.look->target.kind == LookTarget::Kind::Point) {
        const Vector3f point = stack.look->target.point;
        const auto applyDrag = [point](PoseSettings& settings, const HandleDrag& drag) {
            settings.lookAt->target = roundVector(point + drag.translationInWorld);
        };
        Handle handle{"look", createHandleFrame(point), HandleLabels::tr("Look target"), getLookAtColor()};
        handle.isFramed = point.norm() < 3 * model.rig().size;
        handles.push_back({handle, "look_at", applyDrag});
    }
    for (size_t index = 0; stack.hands && index < stack.hands->hands.size(); ++index) {
        addHandHandles(model, stack.hands->hands[index], handles);
    }
    if (stack.feet) {
        addGroundHandles(model, handles);
    }
    return handles;
}

std::vector<PoseHandle> createSocketHandles(PosedModel& model) {
    std::vector<PoseHandle> handles;
    for (const Socket& socket : model.stack().sockets) {
        const QString name = toQString(socket.name);
        const Affine3f transform = model.player().pose().getAnchorTransform(socket.getAnchor(model.rig()));
        const Quaternionf axes = extractRotation(transform) * socket.rotation.conjugate();
        const auto applyDrag = [key = socket.name, axes, start = Transform{socket.rotation, socket.offset}](
                                   PoseSettings& settings, const HandleDrag& drag) {
            SocketSettings entry = getSocketEntry(settings, key);
            applyHandleDrag(entry, axes, start, drag);
            if (drag.kind == Gizmo::Move) {
                entry.height.reset();
            }
            replaceSocketEntry(settings, key, entry);
        };
        const Affine3f frame = createHandleFrame(transform.translation(), extractRotation(transform));
        const Handle handle{socketHandlePrefix + name, frame, name, getEnvironmentColor(), HandleShape::Square};
        handles.push_back({handle, "sockets", applyDrag, true});
    }
    return handles;
}

}  // namespace rigtailor::ui::workspaces
