#pragma once

#include "core/source/port/BodyParts.h"

namespace rigtailor::source {

/// Points of the upright model, in Source units.
struct BodyLandmarks {
    Vector3d eyes = Vector3d::Zero();
    Vector3d mouth = Vector3d::Zero();
    Vector3d chest = Vector3d::Zero();  ///< On the front surface.
};

/// Takes the eyes from `eyeCenters` or the eye bones, and the mouth from `mouthPosition`. Otherwise they are estimated
/// from the hull of the head.
BodyLandmarks findBodyLandmarks(const humanoid::HumanoidMap& map, const SourceBody& body,
                                std::span<const RagdollPart> parts, std::span<const Vector3d> eyeCenters,
                                const std::optional<Vector3d>& mouthPosition);

/// Returns `eyes` and `mouth`, then the attachments of `stockSurvivor`, or if that is null, those of a Garry's Mod
/// player. A survivor's attachments on the torso move with the ratio of the two heights.
std::vector<studio::StudioAttachment> createGameAttachments(const PortSkeleton& skeleton,
                                                            const BodyLandmarks& landmarks,
                                                            const studio::StudioModel* stockSurvivor);

/// Appends the attachments of `model` whose names are not in `attachments`, at the same positions on the body.
/// A Source model's `eyes`, `mouth` and `chest` replace the generated ones.
void addInputAttachments(std::vector<studio::StudioAttachment>& attachments, const Model& model, const SourceBody& body,
                         const PortSkeleton& skeleton);

}  // namespace rigtailor::source
