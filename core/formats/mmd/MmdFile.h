#pragma once

#include "core/base/Result.h"
#include "core/model/BoneWeight.h"
#include "core/model/Model.h"

#include <array>

namespace rigtailor::mmd {

struct MmdVertex {
    Vector3f position;
    Vector3f normal;
    Vector2f uv;
    std::array<BoneWeight, 4> weights{};
};

struct MmdMaterial {
    std::string name;
    Vector4f diffuse;  ///< sRGB, as all colors.
    Vector3f ambient;
    bool isDoubleSided = false;
    float edgeSize = 0;
    Vector3f edgeColor = Vector3f::Zero();
    std::string texture;  ///< A file reference; empty for none.
    std::string sphereTexture;
    SphereBlend sphereBlend = SphereBlend::Multiply;
    std::string toonTexture;
    std::uint32_t indexCount = 0;
};

struct MmdIkLink {
    BoneIndex bone = noBone;
    std::optional<AlignedBox3f> angleLimits;  ///< Radians about X, Y and Z.
};

/// Rotates `links` so that `effector` reaches the bone that owns the constraint.
struct MmdIk {
    BoneIndex effector = noBone;
    int iterationCount = 0;
    float maxStepAngle = 0;        ///< Radians per link and iteration.
    std::vector<MmdIkLink> links;  ///< From the effector's parent to the chain's root.
};

/// An append (grant) constraint, which adds a fraction of another bone's motion.
struct MmdAppend {
    BoneIndex source = noBone;
    float ratio = 0;
    bool hasRotation = false;
    bool hasTranslation = false;
    bool isModelSpace = false;  ///< Whether the source's motion includes that of its ancestors.
};

/// A bone's axes in the bind pose are those of the model.
struct MmdBone {
    std::string name;
    std::string englishName;
    Vector3f position = Vector3f::Zero();  ///< In model space.
    BoneIndex parent = noBone;
    std::array<int, 3> evaluationOrder{};  ///< Constraints are evaluated in ascending lexicographic order.
    MmdAppend append;
    std::vector<MmdIk> iks;
};

struct MmdMorphOffset {
    std::uint32_t vertex = 0;
    Vector3f delta;
};

struct MmdMorphMember {
    int morph = 0;
    float weight = 0;
};

/// A vertex morph has `offsets`, a group morph has `members`, and other kinds have neither.
struct MmdMorph {
    std::string name;
    std::vector<MmdMorphOffset> offsets;
    std::vector<MmdMorphMember> members;
};

enum class MmdShape : std::uint8_t { Sphere, Box, Capsule };

struct MmdRigidBody {
    BoneIndex bone = noBone;
    int collisionGroup = 0;           ///< In [0, 15].
    std::uint16_t collisionMask = 0;  ///< One bit for each group that the body collides with.
    MmdShape shape = MmdShape::Sphere;
    Vector3f size;      ///< A sphere's radius in X; a box's half extents; a capsule's radius in X and length in Y.
    Vector3f position;  ///< In model space.
    Quaternionf rotation;
    float damping = 0;  ///< The mean of the linear and the angular damping.
    bool isDynamic = false;
};

struct MmdJoint {
    std::array<int, 2> bodies{};
    AlignedBox3f angleLimits;  ///< Radians. An axis whose minimum exceeds its maximum is free.
    Vector3f angularStiffness;
};

/// The content of a PMX or PMD file, in meters and right-handed axes.
struct MmdFile {
    fs::path path;
    FileFormat format = FileFormat::Pmx;
    ModelMetadata metadata;
    std::vector<MmdVertex> vertices;
    std::vector<std::vector<Vector4f>> extraUvSets;  ///< Each has one entry per vertex.
    std::vector<std::uint32_t> indices;              ///< Front faces wind clockwise.
    std::vector<MmdMaterial> materials;
    std::vector<MmdBone> bones;
    std::vector<MmdMorph> morphs;
    std::vector<MmdRigidBody> bodies;
    std::vector<MmdJoint> joints;
    FeatureCounts unreadFeatures;
};

/// These two functions do not check indices. Pass their result to `validateAndSortBones`.
Result<MmdFile> parsePmx(std::string_view bytes, const fs::path& path);
Result<MmdFile> parsePmd(std::string_view bytes, const fs::path& path);

/// Checks the indices of vertices and bones, and reorders the bones so that parents precede their children. An optional
/// reference that is out of range becomes `noBone`, and an IK constraint with one is removed, as in MikuMikuDance.
Status validateAndSortBones(MmdFile& file);

}  // namespace rigtailor::mmd
