#include "core/source/port/BodyParts.h"

#include "core/base/Numbers.h"
#include "core/source/References.h"

#include <algorithm>
#include <map>

namespace rigtailor::source {
namespace {

struct PartPattern {
    std::string_view bone;
    HitGroup group;
    std::array<DegreeRange, 3> limits;
    bool isHinge = false;  ///< The Z limits are relative to the straight limb.
};

constexpr auto torsoPatterns = std::to_array<PartPattern>({
    {"Pelvis", HitGroup::Stomach, {}},
    {"Spine2", HitGroup::Chest, {{{-35, 35}, {-25, 25}, {-20, 45}}}},
    {"Head1", HitGroup::Head, {{{-45, 45}, {-25, 25}, {-20, 30}}}},
});

/// The left side's values. The X and Y limits are negated for the right side.
constexpr auto limbPatterns = std::to_array<PartPattern>({
    {"UpperArm", HitGroup::LeftArm, {{{-35, 35}, {-85, 85}, {-90, 30}}}},
    {"Forearm", HitGroup::LeftArm, {{{0, 0}, {0, 0}, {-145, 0}}}, true},
    {"Hand", HitGroup::LeftArm, {{{-40, 40}, {-15, 15}, {-55, 55}}}},
    {"Thigh", HitGroup::LeftLeg, {{{-15, 15}, {-60, 10}, {-95, 30}}}},
    {"Calf", HitGroup::LeftLeg, {{{0, 0}, {0, 0}, {0, 130}}}, true},
    {"Foot", HitGroup::LeftLeg, {{{-5, 5}, {-15, 15}, {-15, 35}}}},
});

using PartVertices = std::vector<std::vector<Vector3d>>;

/// Returns, per bone, the part that contains its vertices: itself or its nearest ancestor with `isPart` set. A foot
/// that is not a part belongs to its toe, as in the hitboxes of Left 4 Dead 2.
std::vector<BoneIndex> findPartOwners(const PortSkeleton& skeleton, const std::vector<bool>& isPart) {
    std::vector<BoneIndex> owners;
    owners.reserve(skeleton.bones.size());
    for (BoneIndex bone = 0; bone < std::ssize(skeleton.bones); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        owners.push_back(isPart[bone] || parent == noBone ? bone : owners[parent]);
        for (const std::string side : {"L_", "R_"}) {
            if (!isPart[bone] && getShortBoneName(skeleton.bones[bone].name) == side + "Foot") {
                const BoneIndex toe = skeleton.findCoreBone(side + "Toe0");
                owners.back() = isPart[toe] ? toe : owners.back();
            }
        }
    }
    return owners;
}

/// Splits the torso vertices in `skin` by height, since torso and cape vertices may be weighted to any spine bone.
/// Vertices at leg or head height are excluded.
void splitTorsoVertices(const PortSkeleton& skeleton, const std::vector<bool>& isPart, PartVertices& skin) {
    const auto getHeight = [&](std::string_view bone) {
        return skeleton.getJointPosition(skeleton.findCoreBone(bone)).z();
    };
    const double hips = getHeight("L_Thigh");
    const double torsoHeight = std::abs(getHeight("L_UpperArm") - hips);
    const double top = std::max(getHeight("Head1"), hips + 1.1 * torsoHeight);
    std::map<double, BoneIndex> partsByBottom;
    std::vector<Vector3d> pooled;
    for (const auto& [name, bottom] :
         {std::pair{"Pelvis", hips - 0.25 * (hips - getHeight("L_Calf"))},
          {"Spine", hips + 0.1 * torsoHeight},
          {"Spine1", hips + 0.2 * torsoHeight},
          {"Spine2", std::clamp(getHeight("Spine2"), hips + 0.3 * torsoHeight, hips + 0.55 * torsoHeight)},
          {"Spine4", hips + 0.75 * torsoHeight}}) {
        if (const BoneIndex bone = skeleton.findCoreBone(name); isPart[bone]) {
            partsByBottom[bottom] = bone;
            pooled.append_range(std::exchange(skin[bone], {}));
        }
    }
    for (const Vector3d& point : pooled) {
        if (const auto above = partsByBottom.upper_bound(point.z());
            above != partsByBottom.begin() && point.z() <= top) {
            skin[std::prev(above)->second].push_back(point);
        }
    }
}

/// Returns, per bone with `isPart` set, the vertices whose dominant bone is that bone or is rigidly attached to it.
PartVertices collectPartVertices(const PortSkeleton& skeleton, const MeshList& meshes,
                                 const std::vector<bool>& isPart) {
    const std::vector<BoneIndex> owners = findPartOwners(skeleton, isPart);
    PartVertices bodyVertices(owners.size());
    PartVertices otherVertices(owners.size());
    for (const studio::StudioMesh* mesh : meshes) {
        for (size_t vertex = 0; vertex < mesh->positions.size(); ++vertex) {
            const BoneIndex bone = mesh->getInfluences(vertex).front().bone;
            (skeleton.isBodyDeformBone[bone] ? bodyVertices : otherVertices)[owners[bone]].emplace_back(
                mesh->positions[vertex].cast<double>());
        }
    }
    for (size_t bone = 0; bone < bodyVertices.size(); ++bone) {
        if (bodyVertices[bone].empty()) {
            bodyVertices[bone] = std::move(otherVertices[bone]);
        }
    }
    splitTorsoVertices(skeleton, isPart, bodyVertices);
    return bodyVertices;
}

/// Returns the joints that the part of `bone` must contain: its own, and the next one of a limb or the chest.
std::vector<Vector3d> listPartJoints(const PortSkeleton& skeleton, BoneIndex bone) {
    std::vector<Vector3d> joints{skeleton.getJointPosition(bone)};
    const std::string_view name = getShortBoneName(skeleton.bones[bone].name);
    for (const auto& [start, next] : {std::pair<std::string_view, std::string_view>{"Spine2", "Neck1"},
                                      {"UpperArm", "Forearm"},
                                      {"Forearm", "Hand"},
                                      {"Thigh", "Calf"},
                                      {"Calf", "Foot"}}) {
        if (name.ends_with(start) && isCoreBone(skeleton.bones[bone].name)) {
            const std::string_view side = name.substr(0, name.size() - start.size());
            joints.push_back(skeleton.getJointPosition(skeleton.findCoreBone(std::format("{}{}", side, next))));
        }
    }
    return joints;
}

/// Returns a box in the space of `bone` that contains its joints and the 1st to 99th percentile of `skin` per axis.
Eigen::AlignedBox3d fitPartBox(const PortSkeleton& skeleton, BoneIndex bone, std::span<const Vector3d> skin,
                               double height) {
    const Isometry3d boxFromModel = skeleton.bones[bone].modelFromBone.inverse();
    Eigen::AlignedBox3d box;
    std::vector<double> values(skin.size());
    const auto selectValue = [&](size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    for (int axis = 0; axis < 3 && !skin.empty(); ++axis) {
        std::ranges::transform(skin, values.begin(), [&](const auto& point) { return (boxFromModel * point)[axis]; });
        box.min()[axis] = selectValue(values.size() / 100);
        box.max()[axis] = selectValue(values.size() - 1 - values.size() / 100);
    }
    for (const Vector3d& joint : listPartJoints(skeleton, bone)) {
        box.extend(boxFromModel * joint);
    }
    const Vector3d halfSize = (box.sizes() / 2).cwiseMax(height * (skin.empty() ? 0.025 : 0.008));
    return {Vector3d(box.center() - halfSize), Vector3d(box.center() + halfSize)};
}

/// Returns the hull of the joints of `bone` and of `skin` without its outliers, or of the part's box if that is flat.
ConvexHull fitPartHull(const PortSkeleton& skeleton, BoneIndex bone, std::span<const Vector3d> skin, double height) {
    const Eigen::AlignedBox3d box = fitPartBox(skeleton, bone, skin, height);
    const Isometry3d& modelFromBone = skeleton.bones[bone].modelFromBone;
    const Isometry3d boneFromModel = modelFromBone.inverse();
    std::vector<Vector3d> points;
    for (const Vector3d& point : skin) {
        if (const Vector3d local = boneFromModel * point; box.exteriorDistance(local) <= 0.005 * height) {
            points.push_back(local);
        }
    }
    for (const Vector3d& joint : listPartJoints(skeleton, bone)) {
        points.push_back(boneFromModel * joint);
    }
    std::optional<ConvexHull> hull = fitConvexHull(points, 0.002 * height);
    if (!hull) {
        points.clear();
        for (int corner = 0; corner < 8; ++corner) {
            points.push_back(box.corner(static_cast<Eigen::AlignedBox3d::CornerType>(corner)));
        }
        hull = fitConvexHull(points, 0.002 * height).value();
    }
    for (Vector3d& vertex : hull->vertices) {
        vertex = modelFromBone * vertex;
    }
    for (auto& plane : hull->planes) {
        plane = {modelFromBone.linear() * plane.normal(), modelFromBone * Vector3d(-plane.offset() * plane.normal())};
    }
    return *std::move(hull);
}

std::array<DegreeRange, 3> computeJointLimits(const PartPattern& pattern, bool isRight,
                                              const Matrix3d& parentFromBone) {
    std::array<DegreeRange, 3> limits = pattern.limits;
    for (size_t axis = 0; axis < 2 && isRight; ++axis) {
        limits[axis] = {-limits[axis].max, -limits[axis].min};
    }
    if (pattern.isHinge) {
        const double bend = std::round(toDegrees(std::atan2(parentFromBone(1, 0), parentFromBone(0, 0))));
        limits[2] = {std::min(limits[2].min - bend, 0.0), std::max(limits[2].max - bend, 0.0)};
    }
    return limits;
}

}  // namespace

Eigen::AlignedBox3d RagdollPart::computeBounds() const {
    Eigen::AlignedBox3d bounds;
    std::ranges::for_each(hull.vertices, [&](const Vector3d& vertex) { bounds.extend(vertex); });
    return bounds;
}

std::vector<RagdollPart> fitRagdollParts(const PortSkeleton& skeleton, const MeshList& meshes, double height) {
    std::vector<RagdollPart> parts;
    std::vector<bool> isPart(skeleton.bones.size());
    for (const std::string side : {"", "L_", "R_"}) {
        for (const PartPattern& pattern : side.empty() ? std::span<const PartPattern>(torsoPatterns) : limbPatterns) {
            const bool isRight = side == "R_";
            RagdollPart part{skeleton.findCoreBone(side + std::string(pattern.bone)),
                             static_cast<HitGroup>(static_cast<int>(pattern.group) + (isRight ? 1 : 0))};
            if (const PortBone& bone = skeleton.bones[part.bone]; bone.parent != noBone) {
                const Matrix3d parentAxes = skeleton.bones[bone.parent].modelFromBone.linear();
                part.limits =
                    computeJointLimits(pattern, isRight, parentAxes.transpose() * bone.modelFromBone.linear());
            }
            isPart[part.bone] = true;
            parts.push_back(std::move(part));
        }
    }
    const PartVertices skin = collectPartVertices(skeleton, meshes, isPart);
    for (RagdollPart& part : parts) {
        part.hull = fitPartHull(skeleton, part.bone, skin[part.bone], height);
    }
    return parts;
}

std::vector<PortHitbox> fitHitboxes(std::vector<PortHitbox> hitboxes, const PortSkeleton& skeleton,
                                    const MeshList& meshes, double height) {
    std::vector<bool> isPart(skeleton.bones.size());
    for (const PortHitbox& hitbox : hitboxes) {
        isPart[hitbox.bone] = true;
    }
    const PartVertices skin = collectPartVertices(skeleton, meshes, isPart);
    for (PortHitbox& hitbox : hitboxes) {
        hitbox.boxInBone = fitPartBox(skeleton, hitbox.bone, skin[hitbox.bone], height);
    }
    return hitboxes;
}

studio::StudioMesh buildCollisionMesh(std::span<const RagdollPart> parts) {
    studio::StudioMesh mesh;
    for (const RagdollPart& part : parts) {
        for (const std::uint32_t corner : part.hull.triangles | std::views::join) {
            mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()) + corner);
        }
        const Vector3d center = part.computeBounds().center();
        for (const Vector3d& vertex : part.hull.vertices) {
            mesh.positions.emplace_back(vertex.cast<float>());
            mesh.normals.emplace_back((vertex - center).normalized().cast<float>());
            mesh.influences.push_back({part.bone, 1});
            mesh.influenceStarts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
        }
    }
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size()), 0}};
    return mesh;
}

}  // namespace rigtailor::source
