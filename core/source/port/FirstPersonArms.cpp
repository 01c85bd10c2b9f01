#include "core/source/port/FirstPersonArms.h"

#include "core/source/References.h"
#include "core/source/port/PortWeights.h"
#include "core/source/port/TwistHelpers.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// The distance from the wrist to the tip of the middle finger of the stock arms.
constexpr double stockHandLength = 7.6;

bool isArmSegment(std::string_view boneName) {
    return !boneName.ends_with("Spine4") && !boneName.ends_with("Clavicle");
}

/// The hierarchy is that of Garry's Mod's arms, because some stock arms of Left 4 Dead 2 have several roots.
PortSkeleton buildArmsSkeleton(const PortSkeleton& body, const studio::StudioSkeleton& stockArms) {
    const std::vector<Isometry3d> stockFromBone = studio::toModelSpace(stockArms);
    const studio::StudioSkeleton hierarchy = loadStockSkeleton(*findStockSet(firstPersonArmsId));
    PortSkeleton arms{.boneRemap = std::vector<BoneIndex>(body.bones.size(), noBone)};
    for (const studio::StudioBone& bone : hierarchy) {
        const auto index = static_cast<BoneIndex>(arms.bones.size());
        const BoneIndex source = isArmSegment(bone.name) ? body.findCoreBone(getShortBoneName(bone.name)) : noBone;
        const std::optional<BoneIndex> stock = studio::findBone(stockArms, bone.name);
        Isometry3d modelFromBone = stock ? stockFromBone[*stock] : bone.parentFromBone;
        if (bone.parent != noBone) {
            const PortBone& parent = arms.bones[bone.parent];
            const std::optional<BoneIndex> stockParent = studio::findBone(stockArms, parent.name);
            Isometry3d local =
                stock && stockParent ? stockFromBone[*stockParent].inverse() * modelFromBone : bone.parentFromBone;
            if (source != noBone && parent.source != noBone) {
                local.linear() =
                    (body.bones[parent.source].modelFromBone.inverse() * body.bones[source].modelFromBone).linear();
            }
            modelFromBone = parent.modelFromBone * local;
        }
        arms.bones.push_back({bone.name, bone.parent, modelFromBone, source});
        arms.driverBones.push_back(index);
        arms.isBodyDeformBone.push_back(true);
        if (source != noBone) {
            arms.boneRemap[source] = index;
        }
    }
    for (size_t bone = 0; bone < body.bones.size(); ++bone) {
        arms.boneRemap[bone] = arms.boneRemap[body.driverBones[bone]];
    }
    return arms;
}

/// Returns the triangles that mostly follow an arm, with only their weights on the bones of `arms`.
std::vector<studio::StudioMesh> cutArmMeshes(const MeshList& meshes, const PortSkeleton& arms) {
    std::vector<studio::StudioMesh> files =
        packMeshFiles(meshes, [&](size_t mesh, const MeshPart&, std::span<const std::uint32_t> corners) {
            std::array<float, 3> weights{};
            for (size_t corner = 0; corner < 3; ++corner) {
                for (const auto& [bone, weight] : meshes[mesh]->getInfluences(corners[corner])) {
                    weights[corner] += arms.boneRemap[bone] == noBone ? 0 : weight;
                }
            }
            return std::ranges::min(weights) > 0 && weights[0] + weights[1] + weights[2] > 1.2F;
        });
    remapMeshBones(files, arms.boneRemap);
    for (studio::StudioMesh& file : files) {
        file.flexes.clear();
        editInfluences(file, [](std::vector<BoneWeight>& influences, size_t) {
            std::erase_if(influences, [](const BoneWeight& influence) { return influence.bone == noBone; });
            const float sum =
                std::ranges::fold_left(influences | std::views::transform(&BoneWeight::weight), 0.0F, std::plus());
            std::ranges::for_each(influences, [&](BoneWeight& influence) { influence.weight /= sum; });
        });
    }
    return files;
}

/// Maps the skin of one bone from the body's bind pose to that of the arms.
class ArmBoneFit {
public:
    ArmBoneFit(const PortSkeleton& body, const PortSkeleton& arms, BoneIndex bone)
        : m_boneFromBody(body.bones[arms.bones[bone].source].modelFromBone.inverse()),
          m_armsFromBone(arms.bones[bone].modelFromBone) {
        for (const PortBone& child : arms.bones) {
            if (child.parent == bone && child.source != noBone) {
                m_joints.push_back({m_boneFromBody * body.getJointPosition(child.source),
                                    m_armsFromBone.inverse() * child.modelFromBone.translation(),
                                    child.name.ends_with("Finger0")});
            }
        }
    }

    Vector3d toBoneSpace(const Vector3d& pointInBody) const { return m_boneFromBody * pointInBody; }

    /// Returns the ratio of the stock length to the body's, or `std::nullopt` if no child joint defines it.
    std::optional<double> computeStretch() const {
        double bodyLength = 0;
        double stockLength = 0;
        for (const ChildJoint& joint : m_joints) {
            bodyLength += joint.isThumb ? 0 : joint.inBody.norm();
            stockLength += joint.isThumb ? 0 : joint.inStock.norm();
        }
        return bodyLength > 1e-3 ? std::optional(stockLength / bodyLength) : std::nullopt;
    }

    /// `girth` scales the cross section. Adjacent bones share it, so that their skins meet without steps.
    void setGirth(double girth) {
        const double stretch = computeStretch().value_or(girth);
        girth = std::clamp(girth, 0.5 * std::min(1.0, stretch), 2 * std::max(1.0, stretch));
        m_scale = {stretch, girth, girth};
    }

    /// The scale cannot align every knuckle, so the remaining offsets are interpolated by inverse distance.
    Vector3d transformPoint(const Vector3d& pointInBody) const {
        const Vector3d local = toBoneSpace(pointInBody);
        const auto getWeight = [&](const Vector3d& joint) {
            return 1 / std::pow((local - joint).squaredNorm() + 1e-4, 2);
        };
        Vector3d correction = Vector3d::Zero();
        double weightSum = getWeight(Vector3d::Zero());
        for (const ChildJoint& joint : m_joints) {
            correction += getWeight(joint.inBody) * (joint.inStock - m_scale.cwiseProduct(joint.inBody));
            weightSum += getWeight(joint.inBody);
        }
        return m_armsFromBone * Vector3d(m_scale.cwiseProduct(local) + correction / weightSum);
    }

    Vector3d transformNormal(const Vector3d& normal) const {
        return m_armsFromBone.linear() * (m_boneFromBody.linear() * normal).cwiseQuotient(m_scale).normalized();
    }

private:
    struct ChildJoint {
        Vector3d inBody;
        Vector3d inStock;
        bool isThumb = false;
    };

    Isometry3d m_boneFromBody;
    Isometry3d m_armsFromBone;
    std::vector<ChildJoint> m_joints;  ///< In the bone's space.
    Vector3d m_scale = Vector3d::Ones();
};

/// Returns the scale that gives `hand` the stock size: by its knuckles, or without fingers, by the extent of its skin.
double computeHandScale(const ArmBoneFit& fit, BoneIndex hand, std::span<const studio::StudioMesh> files) {
    if (const std::optional<double> stretch = fit.computeStretch()) {
        return *stretch;
    }
    double length = 0;
    for (const studio::StudioMesh& file : files) {
        for (size_t vertex = 0; vertex < file.positions.size(); ++vertex) {
            if (std::ranges::contains(file.getInfluences(vertex), hand, &BoneWeight::bone)) {
                length = std::max(length, fit.toBoneSpace(file.positions[vertex].cast<double>()).norm());
            }
        }
    }
    return length > 1e-3 ? stockHandLength / length : 1;
}

void fitArmMeshes(std::span<studio::StudioMesh> files, const PortSkeleton& body, const PortSkeleton& arms) {
    std::map<BoneIndex, ArmBoneFit> fits;
    for (const std::string side : {"L_", "R_"}) {
        const BoneIndex hand = arms.findCoreBone(side + "Hand");
        const double girth = computeHandScale(ArmBoneFit(body, arms, hand), hand, files);
        // Enlarging a small hand must not also inflate the sleeve beyond its proportion to the arm's length.
        const double limbGirth =
            std::min(girth, ArmBoneFit(body, arms, arms.bones[hand].parent).computeStretch().value_or(girth));
        for (BoneIndex bone = 0; bone < std::ssize(arms.bones); ++bone) {
            if (arms.bones[bone].source != noBone && getShortBoneName(arms.bones[bone].name).starts_with(side)) {
                fits.try_emplace(bone, body, arms, bone).first->second.setGirth(bone < hand ? limbGirth : girth);
            }
        }
    }
    for (studio::StudioMesh& file : files) {
        for (size_t vertex = 0; vertex < file.positions.size(); ++vertex) {
            Vector3d position = Vector3d::Zero();
            Vector3d normal = Vector3d::Zero();
            for (const auto& [bone, weight] : file.getInfluences(vertex)) {
                position += weight * fits.at(bone).transformPoint(file.positions[vertex].cast<double>());
                normal += weight * fits.at(bone).transformNormal(file.normals[vertex].cast<double>());
            }
            file.positions[vertex] = position.cast<float>();
            file.normals[vertex] = normal.normalized().cast<float>();
        }
    }
}

}  // namespace

FirstPersonArms buildFirstPersonArms(const PortSkeleton& skeleton, const MeshList& meshes,
                                     const studio::StudioSkeleton& stockArms) {
    PortSkeleton arms = buildArmsSkeleton(skeleton, stockArms);
    FirstPersonArms result{.files = cutArmMeshes(meshes, arms)};
    fitArmMeshes(result.files, skeleton, arms);
    for (const char* side : {"L_", "R_"}) {
        result.helpers.append_range(generateForearmHelpers(arms, side, result.files));
    }
    PortReport ignored;
    limitMeshWeights(result.files, arms, ignored);
    result.bones = arms.toStudioSkeleton();
    return result;
}

}  // namespace rigtailor::source
