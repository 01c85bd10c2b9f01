#include "core/builtin/BodyMeshes.h"

#include <algorithm>

namespace rigtailor::builtin {
namespace {

std::vector<LoftSection> scaleSections(std::vector<LoftSection> sections, float scale) {
    for (LoftSection& section : sections) {
        section.halfWidth *= scale;
        section.halfDepth *= scale;
        section.depthOffset *= scale;
    }
    return sections;
}

float measureDistanceInches(const Anatomy& body, BoneIndex from, BoneIndex to) {
    return (body.joints[to] - body.joints[from]).norm() / body.inch;
}

/// Builds the torso of `body` from its hip and shoulder joints, because spine joint depth varies between rigs.
void buildTorsoMesh(SkinnedMeshBuilder& builder, const Anatomy& body) {
    const float hips =
        std::clamp(measureDistanceInches(body, body.legs[0].upper, body.legs[1].upper) / 2 + 2.1F, 4.5F, 10.0F);
    const float chest =
        std::clamp(measureDistanceInches(body, body.arms[0].upper, body.arms[1].upper) / 2 - 0.3F, 4.5F, 11.0F);
    const float waist = 0.36F * (hips + chest);
    const Vector3f hipCenter = body.computeMidpoint(body.legs);
    LoftShape shape{hipCenter, body.computeMidpoint(body.arms), body.forward, body.torso, Joint, 28, 2.3F};
    builder.addLoft(shape, {{0.1F, waist, 3.2F, 0.2F},
                            {0.27F, waist * 0.96F, 3.1F, 0.4F},
                            {0.42F, waist * 0.94F, 3.0F, 0.6F},
                            {0.62F, waist * 1.1F, 3.3F, 0.7F}});
    shape.material = Shell;
    shape.bones = {body.torso.front()};
    builder.addLoft(shape, {{-0.15F, 0.2F * hips, 2.2F},
                            {-0.07F, 0.52F * hips, 3.6F, -0.2F},
                            {0.08F, 1.04F * hips, 4.2F, -0.2F},
                            {0.22F, 0.93F * hips, 3.8F, 0.2F},
                            {0.26F, 0.86F * hips, 3.6F, 0.3F}});
    shape.bones = {body.torso.begin() + (body.torso.size() > 1 ? 1 : 0), body.torso.end()};
    builder.addLoft(shape, {{0.43F, waist * 1.06F, 3.5F, 0.6F},
                            {0.48F, waist * 1.17F, 3.9F, 0.7F},
                            {0.76F, 0.95F * chest, 4.9F, 1.0F},
                            {1.0F, 1.0F * chest, 4.1F, 0.5F},
                            {1.1F, 0.8F * chest, 3.2F, 0.2F},
                            {1.16F, 0.42F * chest, 2.4F}});
}

void buildHeadMesh(SkinnedMeshBuilder& builder, const Anatomy& body, float scale) {
    const auto getPoint = [&](float level) { return computeHeadPoint(body, scale, level); };
    std::vector neckBones{body.torso.back(), body.neck, body.head};
    std::erase(neckBones, noBone);
    builder.addLoft({body.computeMidpoint(body.arms), getPoint(0.35F), body.forward, neckBones, Joint},
                    {{0, 2.6F, 2.3F}, {0.35F, 1.9F, 1.9F}, {0.65F, 1.8F, 1.8F}, {1, 2, 2}});
    const std::vector<LoftSection> skull{{0, 1.6F, 1.5F, 1.1F},
                                         {0.14F, 3.0F, 3.0F, 0.6F},
                                         {0.45F, 3.7F, 3.9F, 0.05F},
                                         {0.8F, 3.6F, 3.9F},
                                         {1, 1.9F, 2.1F}};
    builder.addLoft({getPoint(0), getPoint(1), body.forward, {body.head}, Shell, 32, 2.25F},
                    scaleSections(skull, scale));
    const float inch = scale * body.inch;
    const Vector3f eyeAxis = 0.8F * inch * body.up;
    const Vector3f earAxis = 0.5F * inch * body.left;
    for (const float side : {1.0F, -1.0F}) {
        const Vector3f outward = (body.forward + 0.25F * side * body.left).normalized();
        const Vector3f eye = getPoint(0.45F) + inch * (3.55F * body.forward + 1.4F * side * body.left);
        builder.addEllipsoid({eye - eyeAxis, eye + eyeAxis, outward, {body.head}, Joint, 16}, 0.46F * scale,
                             0.3F * scale);
        const Vector3f ear = getPoint(0.42F) + inch * 3.5F * side * body.left;
        builder.addEllipsoid({ear - earAxis, ear + earAxis, body.forward, {body.head}, Joint}, 1.05F * scale,
                             1.05F * scale);
    }
}

/// Builds three joint spheres with `radii`, and two shells that end just before the sphere centers.
void buildLimbMesh(SkinnedMeshBuilder& builder, const Anatomy& body, const LimbBones& limb, const Vector3f& radii) {
    const std::array bones{limb.upper, limb.lower, limb.end};
    for (size_t index = 0; index < 3; ++index) {
        builder.addSphere(body.joints[bones[index]], radii[index], bones[index]);
    }
    for (size_t index = 0; index < 2; ++index) {
        const float length = std::max(measureDistanceInches(body, bones[index], bones[index + 1]), 1e-3F);
        const float top = radii[index];
        const float bottom = radii[index + 1];
        const float start = std::min((index == 0 ? 0.3F : 0.35F) * top / length, 0.3F);
        const float end = 1 - std::min(0.4F * bottom / length, 0.3F);
        const float midRadius = (index == 0 ? 1.1F : 1.25F) * top;
        const auto makeSection = [&](float fraction, float radius) {
            return LoftSection{std::lerp(start, end, fraction), radius, 1.04F * radius};
        };
        builder.addLoft({body.joints[bones[index]], body.joints[bones[index + 1]], body.forward, {bones[index]}},
                        {makeSection(0, 1.06F * top), makeSection(0.08F, 1.12F * top), makeSection(0.32F, midRadius),
                         makeSection(0.88F, 1.1F * bottom), makeSection(1, 1.06F * bottom)});
    }
}

void buildFingerMesh(SkinnedMeshBuilder& builder, const Anatomy& body, BoneIndex hand, std::span<const BoneIndex> bones,
                     float radius) {
    for (size_t index = 0; index < bones.size(); ++index) {
        const Vector3f& joint = body.joints[bones[index]];
        const Vector3f parentOffset = joint - body.joints[index == 0 ? hand : bones[index - 1]];
        const Vector3f next = index + 1 < bones.size() ? body.joints[bones[index + 1]]
                                                       : (joint + (index == 0 ? 0.6F : 0.7F) * parentOffset).eval();
        builder.addCapsule({joint, next, body.forward, {bones[index]}, Shell, 12}, radius, 0.92F * radius);
        radius *= 0.94F;
    }
}

void buildHandMesh(SkinnedMeshBuilder& builder, const Anatomy& body, const LimbBones& arm) {
    const Vector3f& wrist = body.joints[arm.end];
    std::vector<Vector3f> knuckles;
    for (const std::vector<BoneIndex>& finger : std::span(arm.digits).subspan(1)) {
        if (!finger.empty()) {
            knuckles.push_back(body.joints[finger.front()]);
        }
    }
    // Without finger bones, the hand is one shape whose thumb side faces forward.
    const Vector3f fallback = wrist + 6 * body.inch * (wrist - body.joints[arm.lower]).normalized();
    const Vector3f end = knuckles.empty() ? fallback : Vector3f((knuckles.front() + knuckles.back()) / 2);
    const bool hasSpread = knuckles.size() > 1;
    const Vector3f across = hasSpread ? (knuckles.front() - knuckles.back()).eval() : body.forward;
    const float spread = hasSpread ? std::max(across.norm() / body.inch, 1.0F) : 2.4F;
    const float fingerRadius = hasSpread ? std::min(0.56F * spread / (knuckles.size() - 1), 0.8F) : 0.55F;
    const float halfWidth = spread / 2 + 1.2F * fingerRadius;
    builder.addLoft({wrist, end, across, {arm.end}, Shell, 20, 2.8F}, {{0.08F, 0.9F, 0.62F * halfWidth},
                                                                       {0.35F, 1.0F, halfWidth},
                                                                       {0.9F, 0.72F, halfWidth},
                                                                       {1.08F, 0.6F, 0.92F * halfWidth}});
    for (size_t digit = 0; digit < arm.digits.size(); ++digit) {
        buildFingerMesh(builder, body, arm.end, arm.digits[digit], (digit == 0 ? 1.3F : 1) * fingerRadius);
    }
}

void buildFootMesh(SkinnedMeshBuilder& builder, const Anatomy& body, const LimbBones& leg) {
    const Vector3f& ankle = body.joints[leg.end];
    std::vector bones{leg.end};
    Vector3f toBall = (5 * body.forward - 2.5F * body.up) * body.inch;
    if (!leg.digits[0].empty()) {
        bones.push_back(leg.digits[0].front());
        toBall = body.joints[bones.back()] - ankle;
    }
    // The sole is at ground level if the character stands on the ground, else slightly below the toes.
    const float drop = -toBall.dot(body.up) / body.inch;
    const float ankleHeight = ankle.y() / body.inch;
    const bool isOnFloor = body.up.y() > 0.99F && ankleHeight > 1.5F && ankleHeight < 7;
    const float height = isOnFloor ? ankleHeight : std::max(drop + 0.7F, 2.5F);
    const Vector3f horizontal = toBall + drop * body.inch * body.up;
    const Vector3f forward = horizontal.norm() > body.inch ? horizontal.normalized() : body.forward;
    const Vector3f solePoint = ankle - height * body.inch * body.up;
    const auto makeSection = [](float along, float halfWidth, float top) {
        return LoftSection{along, halfWidth, top / 2, top / 2};
    };
    const float instep = std::max(height - 0.3F, 2.4F);
    const Vector3f toe = solePoint + std::max(1.45F * horizontal.norm(), 6 * body.inch) * forward;
    builder.addLoft({solePoint - 2.6F * body.inch * forward, toe, body.up, bones, Shell, 24, 2.9F},
                    {makeSection(0, 1.5F, 0.8F * instep), makeSection(0.12F, 1.9F, instep),
                     makeSection(0.38F, 2.0F, instep), makeSection(0.62F, 2.35F, 2.5F), makeSection(0.86F, 2.35F, 2.1F),
                     makeSection(1, 1.6F, 1.7F)});
}

}  // namespace

Vector3f computeHeadPoint(const Anatomy& body, float scale, float level) {
    const float aboveJoint = level * 8.8F * scale - 0.9F;
    return body.joints[body.head] + body.inch * (aboveJoint * body.up + 0.5F * scale * body.forward);
}

void buildBodyMesh(SkinnedMeshBuilder& builder, const Anatomy& body, float scale) {
    buildTorsoMesh(builder, body);
    buildHeadMesh(builder, body, scale);
    for (size_t side = 0; side < 2; ++side) {
        buildLimbMesh(builder, body, body.arms[side], {2.3F, 1.7F, 1.25F});
        buildHandMesh(builder, body, body.arms[side]);
        buildLimbMesh(builder, body, body.legs[side], {2.9F, 2.1F, 1.5F});
        buildFootMesh(builder, body, body.legs[side]);
    }
}

void buildHatMesh(SkinnedMeshBuilder& builder, const Anatomy& body, float scale, BoneIndex hat, BoneIndex pompom) {
    // The hat tilts backward from the forehead.
    const Vector3f start = computeHeadPoint(body, scale, 0.62F);
    const LoftShape shape{start, body.joints[pompom], body.forward, {hat}, Accent, 32, 2.2F};
    builder.addLoft(shape, scaleSections({{0.1F, 3.8F, 4.05F}, {0.5F, 3.7F, 3.9F}, {0.86F, 2.0F, 2.1F}}, scale));
    const std::vector<LoftSection> brim{
        {0.02F, 4.0F, 4.25F}, {0.08F, 4.15F, 4.4F}, {0.26F, 4.1F, 4.35F}, {0.32F, 3.9F, 4.15F}};
    builder.addLoft(shape, scaleSections(brim, scale));
    builder.addSphere(body.joints[pompom], 1.05F * scale, pompom, Shell);
}

}  // namespace rigtailor::builtin
