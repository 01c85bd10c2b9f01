#include "core/editing/validation/RigValidation.h"

#include "core/base/Text.h"
#include "core/editing/BoneNames.h"
#include "core/editing/validation/ArmatureValidation.h"
#include "core/editing/validation/LimbValidation.h"
#include "core/editing/validation/ScaleAndAxisValidation.h"
#include "core/editing/validation/WeightValidation.h"
#include "core/model/BoneSide.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace rigtailor::editing {
namespace {

class RigValidator {
public:
    explicit RigValidator(RigReport& report)
        : m_report(report), m_model(report.model), m_bones(report.model.skeleton.bones),
          m_modelFromBone(report.surface.modelFromBone), m_isWeighted(report.isWeighted) {
        Eigen::AlignedBox3f box;
        for (const BoneIndex bone : collectJoints()) {
            box.extend(getPosition(bone));
        }
        m_size = box.isEmpty() ? 0 : box.sizes().maxCoeff();
    }

    void runChecks() {
        validateArmatures(m_report);
        findDuplicateNames();
        validateScaleAndUpAxis(m_report);
        validateWeights(m_report);
        findZeroLengths();
        findInvalidScales();
        findAsymmetry();
        validateLimbs(m_report);
        findInvertedNormals();
    }

private:
    using enum Severity;

    std::vector<BoneIndex> collectJoints() const {
        const auto isJoint = [&](BoneIndex bone) { return m_bones[bone].isJoint; };
        return {std::from_range, std::views::iota(0, m_model.skeleton.size()) | std::views::filter(isJoint)};
    }

    Vector3f getPosition(BoneIndex bone) const { return m_modelFromBone[bone].translation(); }

    void findDuplicateNames() {
        std::map<std::string_view, std::vector<BoneIndex>> jointsByName;
        for (const BoneIndex bone : collectJoints()) {
            jointsByName[m_bones[bone].name].push_back(bone);
        }
        const BoneNames references(m_model.skeleton);
        std::set<std::string> usedNames;
        for (const Bone& bone : m_bones) {
            usedNames.insert(toLowerCase(bone.name));
        }
        std::vector<RigIssue> issues;
        EditStack edits;
        for (const auto& [name, joints] : jointsByName) {
            if (joints.size() > 1) {
                issues.push_back(
                    {std::string(name), std::format("'{}' ({} times)", name, joints.size()), double(joints.size())});
            }
            int suffix = 2;
            for (const BoneIndex bone : joints | std::views::drop(1)) {
                while (!usedNames.insert(toLowerCase(std::format("{}_{}", name, suffix))).second) {
                    ++suffix;
                }
                edits.push_back({.type = EditType::Rename,
                                 .bone = references.getDisplayName(bone),
                                 .name = std::format("{}_{}", name, suffix)});
            }
        }
        // Renaming a bone changes the references of the later bones with its name.
        std::ranges::reverse(edits);
        m_report.addIssues(Warning, "rig.duplicate-names", "Bones share a name", issues,
                           "Clips and maps find bones by name, and will take the first. Fix renames the others.",
                           makeAutomaticRepair("Rename the duplicate bones", std::move(edits)));
    }

    /// Roots, pivots, twist bones and controls coincide with their parents by design, so only a weighted bone whose
    /// children are all coincident and weighted is reported.
    void findZeroLengths() {
        const auto children = m_model.skeleton.buildChildLists();
        std::vector<RigIssue> issues;
        for (const BoneIndex bone : collectJoints()) {
            const auto isCoincident = [&](BoneIndex child) {
                return m_bones[child].isJoint && m_isWeighted[child] &&
                       (getPosition(child) - getPosition(bone)).norm() <= 1e-5F * m_size;
            };
            const BoneIndex parent = m_bones[bone].parent;
            if (m_isWeighted[bone] && parent != noBone && m_bones[parent].isJoint && !children[bone].empty() &&
                std::ranges::all_of(children[bone], isCoincident)) {
                issues.push_back({m_bones[bone].name, std::format("'{}' (0 mm to '{}')", m_bones[bone].name,
                                                                  m_bones[children[bone][0]].name)});
            }
        }
        m_report.addIssues(
            Info, "rig.zero-length", "Bones have no length", issues,
            "Such a bone has no direction for IK or retargeting. Unless it is meant as a pivot, move its "
            "child or merge the two.");
    }

    /// Reports only the bone that introduces the scale. Ignores unweighted leaf bones, such as a Biped's "Nub".
    void findInvalidScales() {
        const auto children = m_model.skeleton.buildChildLists();
        std::vector<RigIssue> nonUniform;
        std::vector<RigIssue> mirrored;
        for (BoneIndex bone = 0; bone < m_model.skeleton.size(); ++bone) {
            if (children[bone].empty() && !m_isWeighted[bone]) {
                continue;
            }
            const std::string& name = m_bones[bone].name;
            const Vector3f& scale = m_model.skeleton.bindPose[bone].scale;
            const auto description = std::format("'{}' ({:.3g}, {:.3g}, {:.3g})", name, scale[0], scale[1], scale[2]);
            const float largest = scale.cwiseAbs().maxCoeff();
            if (const float spread = largest - scale.cwiseAbs().minCoeff(); spread > 0.01F * largest) {
                nonUniform.push_back({name, description, spread / largest});
            }
            if (scale.prod() < 0 && m_modelFromBone[bone].linear().determinant() < 0) {
                mirrored.push_back({name, description});
            }
        }
        const Repair repair = makeManualRepair("Apply the scale", {Edit{.type = EditType::ApplyScale}});
        m_report.addIssues(
            Warning, "rig.uneven-scale", "Bones have non-uniform scale", nonUniform,
            "Their children shear as they rotate, and engines differ in how. Fix applies the scale (apply_scale).",
            repair);
        m_report.addIssues(Warning, "rig.mirrored", "Bones are mirrored by a negative scale", mirrored,
                           "Their descendants' rotations are reversed, and faces may be inverted. Fix applies the "
                           "scale (apply_scale).",
                           repair);
    }

    /// Returns whether 90% of the vertices that the `isSelected` bones influence have a surface at their mirrored
    /// position.
    bool hasSymmetricSkin(const std::vector<bool>& isSelected) const {
        const SkinSurface& surface = m_report.surface;
        const TriangleTree tree(surface.triangles, surface.positions);
        const Symmetry symmetry = findSymmetry(m_model, m_report.map);
        const float tolerance = 0.004F * surface.size;
        size_t vertexCount = 0;
        size_t unmatchedCount = 0;
        for (std::uint32_t vertex = 0; vertex < surface.countVertices() && tree.size() > 0; ++vertex) {
            if (std::ranges::any_of(surface.getInfluences(vertex),
                                    [&](const BoneWeight& influence) { return isSelected[influence.bone]; })) {
                const NearestPoint nearest = tree.findNearest(symmetry.mirrorPoint(surface.positions[vertex]));
                ++vertexCount;
                unmatchedCount += nearest.squaredDistance > tolerance * tolerance ? 1 : 0;
            }
        }
        return 10 * unmatchedCount <= vertexCount;
    }

    /// Compares bone lengths instead of positions, so that a rig bound in an asymmetric pose passes.
    void findAsymmetry() {
        const std::vector<BoneIndex> mirrorBones = findMirrorBones(m_model.skeleton);
        std::vector<RigIssue> issues;
        std::vector<bool> hasLargeDifference(m_bones.size());
        for (const BoneIndex bone : collectJoints()) {
            const BoneIndex mirrorBone = mirrorBones[bone];
            const BoneIndex parent = m_bones[bone].parent;
            if (mirrorBone == noBone || parent == noBone || !parseBoneSide(m_bones[bone].name)->isLeft ||
                mirrorBones[parent] == noBone || mirrorBones[parent] != m_bones[mirrorBone].parent) {
                continue;
            }
            const float left = (getPosition(bone) - getPosition(parent)).norm();
            const float right = (getPosition(mirrorBone) - getPosition(mirrorBones[parent])).norm();
            const float difference = std::abs(left - right);
            if (difference > 0.03F * std::max(left, right) && difference > 0.003F * m_size) {
                if (m_isWeighted[bone] && m_isWeighted[parent] && difference > 0.1F * std::max(left, right) &&
                    difference > 0.01F * m_size) {
                    hasLargeDifference[bone] = hasLargeDifference[parent] = true;
                }
                std::string text = std::format("'{}' is {:.1f} cm from its parent where '{}' is {:.1f} cm",
                                               m_bones[bone].name, 100 * left, m_bones[mirrorBone].name, 100 * right);
                issues.push_back({m_bones[bone].name, std::move(text), difference});
            }
        }
        // Joints that follow an asymmetric mesh are placed correctly.
        const bool isWarning = std::ranges::contains(hasLargeDifference, true) && hasSymmetricSkin(hasLargeDifference);
        m_report.addIssues(isWarning ? Warning : Info, "rig.asymmetric", "Left and right differ", issues,
                           "If that is unintended, Fix mirrors the left joints onto the right (symmetrize).",
                           makeManualRepair("Mirror the left joints onto the right",
                                            {Edit{.type = EditType::Symmetrize, .sourceSide = humanoid::Side::Left}}));
    }

    /// Reports normals over 90 degrees from their face normals, a deviation that smoothing or editing rarely causes.
    void findInvertedNormals() {
        std::vector<RigIssue> issues;
        for (const Mesh& mesh : m_model.meshes) {
            size_t count = 0;
            for (size_t first = 0; first < mesh.indices.size(); first += 3) {
                const auto corners = std::span(mesh.indices).subspan(first, 3);
                const Vector3f& origin = mesh.positions[corners[0]];
                const Vector3f face = (mesh.positions[corners[1]] - origin).cross(mesh.positions[corners[2]] - origin);
                const Vector3f normal = mesh.normals[corners[0]] + mesh.normals[corners[1]] + mesh.normals[corners[2]];
                count += normal.dot(face) < 0 ? 1 : 0;
            }
            if (const size_t total = mesh.countTriangles(); 20 * count > total) {
                issues.push_back({{}, std::format("{} of {} in '{}'", count, total, mesh.name), double(count)});
            }
        }
        m_report.addIssues(
            Info, "rig.backward-normals", "Triangles have inverted normals", issues,
            "They will be shaded unevenly. Unless the normals were edited on purpose, recalculate them.");
    }

    RigReport& m_report;
    const Model& m_model;
    const std::vector<Bone>& m_bones;
    const std::vector<Affine3f>& m_modelFromBone;
    const std::vector<bool>& m_isWeighted;
    float m_size = 0;  ///< The skeleton's largest extent.
};

}  // namespace

Diagnostics validateRig(const Model& model, const SourceLocation& location, const humanoid::HumanoidMap& map) {
    RigReport report(model, location, map);
    RigValidator(report).runChecks();
    return std::move(report.diagnostics);
}

}  // namespace rigtailor::editing
