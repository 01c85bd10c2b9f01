#pragma once

#include "core/humanoid/BodyFrame.h"

namespace rigtailor::retarget {

/// A vertex or a joint that can be skinned without its mesh.
struct SkinPoint {
    struct Influence {
        BoneIndex bone = noBone;
        Vector4f weightedInBone;  ///< The homogeneous bone-space position, multiplied by the weight.
    };
    std::vector<Influence> influences;

    Vector3f computePosition(std::span<const Affine3f> modelFromBone) const {
        Vector4f sum = Vector4f::Zero();
        for (const Influence& influence : influences) {
            sum += modelFromBone[influence.bone].matrix() * influence.weightedInBone;
        }
        return sum.head<3>();
    }
};

/// A model's visible vertices in one pose, grouped by dominant bone. Joints substitute for missing vertices. The model
/// and the pose must outlive it.
class RestSkin {
public:
    RestSkin(const Model& model, std::span<const Affine3f> modelFromBone);

    bool hasVertices() const { return std::ranges::find(m_isDeforming, true) != m_isDeforming.end(); }

    /// Returns whether any vertex is weighted to `bone` or one of its descendants.
    bool isDeforming(BoneIndex bone) const { return m_isDeforming[bone]; }

    /// Vertex count and centroid of the vertices whose dominant bone is `bone`. The centroid requires a nonzero count.
    size_t getVertexCount(BoneIndex bone) const { return m_samplesByBone[bone].size(); }
    Vector3f computeCentroid(BoneIndex bone) const;

    /// Returns a few points that approximate the lowest point of `foot` at any roll angle.
    std::vector<SkinPoint> selectSolePoints(BoneIndex shin, BoneIndex foot, const humanoid::BodyFrame& frame) const;

    /// Returns a few points that approximate the lowest skin point of `bones` in any orientation.
    std::vector<SkinPoint> selectOutlinePoints(std::span<const BoneIndex> bones) const;

    /// Returns the point of a hand or foot that is farthest from the elbow or knee, excluding props and accessories.
    /// `bias` is zero, or a unit vector that favors the toes over the heel.
    SkinPoint findOutermostPoint(BoneIndex upper, BoneIndex lower, BoneIndex end, const Vector3f& bias) const;

private:
    struct SkinSample {
        Vector3f position;
        BoneIndex bone = noBone;
        const Mesh* mesh = nullptr;  ///< Null for a point that is rigidly attached to `bone`.
        size_t vertex = 0;
    };

    /// Returns the samples of `subtreeRoot` and its descendants, excluding props.
    std::vector<SkinSample> collectSubtreeSamples(BoneIndex subtreeRoot) const;
    SkinPoint createSkinPoint(const SkinSample& sample) const;
    static size_t findFarthestSample(std::span<const SkinSample> samples, const Vector3f& direction);
    std::vector<SkinPoint> findFarthestPoints(std::span<const SkinSample> samples,
                                              std::span<const Vector3f> directions) const;

    const Skeleton& m_skeleton;
    std::span<const Affine3f> m_modelFromBone;
    std::vector<std::vector<SkinSample>> m_samplesByBone;
    std::vector<bool> m_isDeforming;
    std::vector<bool> m_isProp;
};

}  // namespace rigtailor::retarget
