#pragma once

#include "core/base/Result.h"
#include "core/formats/fbx/FbxArrays.h"
#include "core/model/Skeleton.h"

#include <deque>

namespace rigtailor::fbx {

struct FbxObject;

struct FbxConnection {
    const FbxObject* object = nullptr;
    std::string_view property;  ///< The connected property of the destination; empty for an object connection.
};

/// An FBX object, such as a node, mesh or curve, with its connections.
struct FbxObject {
    const FbxRecord* record = nullptr;
    std::string_view type;  ///< The record name that FBX 7 uses for the object, such as "Model" or "Deformer".
    std::string_view name;
    std::string_view subclass;            ///< Such as "LimbNode" for a "Model", or "Cluster" for a "Deformer".
    const FbxRecord* defaults = nullptr;  ///< The template that supplies properties missing from `record`.
    std::vector<FbxConnection> inputs;    ///< Connected source objects (children, meshes, curves), in file order.

    /// An empty `expectedSubclass` matches any subclass.
    bool hasType(std::string_view expectedType, std::string_view expectedSubclass = {}) const;

    /// Returns the distinct objects of a type that are connected to this object, and not to one of its properties.
    std::vector<const FbxObject*> findInputs(std::string_view expectedType,
                                             std::string_view expectedSubclass = {}) const;

    /// Returns the first object that is connected to the property `propertyName`, or null.
    const FbxObject* findPropertyInput(std::string_view propertyName) const;

    /// Returns a record with only the values of the property, or an empty record.
    FbxRecord findProperty(std::string_view propertyName) const;
    double getNumber(std::string_view propertyName, double fallback) const;
    Eigen::Vector3d getVector(std::string_view propertyName, double fallback = 0) const;

    /// Returns the user-defined properties.
    Properties readCustomProperties() const;
};

/// Holds pointers into its source records and into itself, so it may be moved but not copied.
struct FbxDocument {
    SourceLocation location;
    std::string_view content;
    const FbxRecord* root = nullptr;
    FbxObject settings;
    double ticksPerSecond = 0;
    bool isFromBlender = false;
    bool isFromRigTailor = false;
    std::deque<FbxObject> objects;
    std::vector<std::string> duplicateObjects;  ///< The type and name of each object that repeats an ID and is ignored.

    /// Adds the object `input`, and connects it to `owner`, or to its `property` if that is not empty.
    FbxObject& addInput(FbxObject& owner, FbxObject input, std::string_view property = {});

    /// Converts the shapes that files before FBX 7.2 nest in `geometry` to a deformer, and returns its channels.
    std::vector<FbxObject*> extractNestedShapes(FbxObject& geometry);

    auto findObjects(std::string_view type) const {
        return objects | std::views::filter([type](const FbxObject& object) { return object.type == type; });
    }

    /// Calls `decodeFbxArray`, and fails if the array of `record` is corrupt.
    template <class T>
    Result<std::vector<T>> readArray(const FbxRecord& record) const {
        if (std::optional<std::vector<T>> numbers = decodeFbxArray<T>(record)) {
            return *std::move(numbers);
        }
        return makeArrayError(record);
    }

    Diagnostic makeArrayError(const FbxRecord& record) const;
};

/// Returns `name` without its class: binary files store "Hips\0\1Model", and ASCII files "Model::Hips".
std::string_view stripClassName(std::string_view name);

/// Resolves the objects and connections in `root`, which was parsed from `content`. Fails for files older than FBX 6,
/// or if a required section is missing.
Result<FbxDocument> linkFbxDocument(const FbxRecord& root, std::string_view content, const SourceLocation& location);

}  // namespace rigtailor::fbx
