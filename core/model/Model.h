#pragma once

#include "core/model/Clip.h"
#include "core/model/FileFormat.h"
#include "core/model/Material.h"
#include "core/model/Mesh.h"
#include "core/model/Skeleton.h"
#include "core/model/SpringBone.h"

#include <map>
#include <string>
#include <vector>

namespace rigtailor::inline model {

struct Submodel {
    std::string name;
    std::vector<int> meshes;  ///< Empty for a blank submodel, or if its file is missing.
};

/// Alternative submodels, of which one is visible at a time; the first by default.
struct BodyGroup {
    std::string name;
    std::vector<Submodel> submodels;
};

struct Attachment {
    std::string name;
    BoneIndex bone = noBone;
    Transform boneFromAttachment;
};

struct IkChain {
    std::string name;
    std::vector<BoneIndex> joints;  ///< From the limb's root to its end effector.
};

struct CameraLens {
    float verticalFieldOfView = 0.8F;  ///< Radians.
    std::optional<float> aspectRatio;  ///< Width over height; `std::nullopt` follows the viewport.
    float nearDistance = 0.1F;         ///< Meters.
    std::optional<float> farDistance;
    std::optional<float> orthographicHalfHeight;  ///< Meters. `std::nullopt` for a perspective camera.
};

enum class LightType { Point, Spot, Directional };

/// A light, with the parameters of KHR_lights_punctual.
struct LightSource {
    LightType type = LightType::Point;
    Vector3f color = Vector3f::Ones();  ///< Linear RGB.
    float intensity = 1;
    std::optional<float> range;  ///< Meters.
    float innerConeAngle = 0;    ///< Radians from the axis.
    float outerConeAngle = 0.7853982F;
};

/// A node that is neither a bone nor a mesh: an empty, a camera or a light. The last two point along their -Z axis.
struct SceneObject {
    std::string name;
    std::optional<CameraLens> camera;
    std::optional<LightSource> light;
    BoneIndex bone = noBone;  ///< The parent; `noBone` for model space.
    Transform boneFromObject;
    Properties properties;
    FormatDataPointer formatData;
};

struct MorphBinding {
    int mesh = 0;
    int morph = 0;
    float weight = 1;
};

/// A facial expression that combines morph targets.
struct Expression {
    std::string name;  ///< The VRM 1.0 name if `isPreset`, such as "happy" or "blinkLeft".
    bool isPreset = false;
    bool isBinary = false;  ///< Whether its weight is rounded to 0 or 1.
    std::vector<MorphBinding> bindings;
    FormatDataPointer formatData;
};

struct ModelMetadata {
    std::string title;
    std::vector<std::string> authors;
    std::string copyright;
    std::string license;  ///< A name or a URL.
    std::string comment;
    bool forbidsRedistribution = false;
    bool forbidsModification = false;
};

/// The common representation of every file: meters, Y up, with the file's facing direction. Any part may be empty.
struct Model {
    FileFormat format = FileFormat::None;
    Skeleton skeleton;
    std::vector<Mesh> meshes;
    std::vector<BodyGroup> bodyGroups;  ///< A mesh that is in no body group is always selected.
    std::vector<Material> materials;
    std::vector<Texture> textures;
    std::vector<Clip> clips;
    std::vector<Attachment> attachments;
    std::vector<IkChain> ikChains;
    /// The humanoid map declared in the file, keyed by VRM 1.0 role name.
    std::map<std::string, BoneIndex> declaredRoles;
    std::vector<SceneObject> sceneObjects;
    SpringRig springRig;
    std::vector<Expression> expressions;
    ModelMetadata metadata;
    FormatDataPointer formatData;
    FeatureCounts unreadFeatures;  ///< The features of the file that the reader skipped. Every export drops them.
};

/// The selected submodel index by body group name. A missing or out-of-range entry selects the first submodel.
using BodyGroupSelection = std::map<std::string, int>;

/// Returns whether each mesh is in no body group, or in a submodel of `selection`.
std::vector<bool> computeMeshSelection(const Model& model, const BodyGroupSelection& selection);

/// Returns whether each mesh is selected by `selection` and is not hidden.
std::vector<bool> computeMeshVisibility(const Model& model, const BodyGroupSelection& selection = {});

}  // namespace rigtailor::inline model
