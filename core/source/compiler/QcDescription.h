#pragma once

#include "core/formats/qc/QcScript.h"
#include "core/formats/studio/StudioSkeleton.h"
#include "core/source/TrickTuning.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace rigtailor::source {

/// The interpreter state at one command of a QC.
struct QcState {
    std::vector<fs::path> directories;  ///< The `$pushd` stack; the last is current.
    double scale = 1;
    Vector3d origin = Vector3d::Zero();
    Vector3d rootDegrees{0, 0, 90};  ///< From `$upaxis` and `$origin`, about X, Y and Z.

    /// Returns the rotation that studiomdl applies to an animation's root bones.
    Matrix3d getRootRotation() const;
};

/// One reference to a mesh or animation file.
struct QcFileUse {
    std::string literal;
    fs::path requestedPath;  ///< Absolute; may omit the extension or differ in letter case from the file.
    std::optional<fs::path> resolvedPath;
    double scale = 1;  ///< A file keeps the scale of its first use.
    SourceLocation location;
    qc::QcSpan span;
    /// True for an unquoted token without a directory or extension, after a sequence's first source. It may be an
    /// option of an unsupported compiler.
    bool mayBeOption = false;

    /// Returns whether studiomdl might load `file` for this reference if it existed.
    bool refersTo(const fs::path& file) const;
};

struct QcMesh {
    QcFileUse file;
    bool isReversed = false;
};

/// `$body` and `$model` are groups with one submodel. A blank submodel is `std::nullopt`.
struct QcBodyGroup {
    std::string name;
    std::vector<std::optional<QcMesh>> submodels;
};

struct QcDefinedBone {
    std::string name;
    std::string parent;
    Isometry3d parentFromBone;
    Isometry3d fixup;
    SourceLocation location;
    size_t command = 0;
};

struct QcForcedParent {
    std::string child;
    std::string parent;  ///< Empty for a root bone.
    SourceLocation location;
    size_t command = 0;
};

struct QcAttachment {
    std::string name;
    std::string bone;
    Isometry3d transform = Isometry3d::Identity();
    bool isInModelSpace = false;
};

struct QcIkChain {
    std::string name;
    std::string endBone;
    Vector3d knee = Vector3d::Zero();  ///< In the first joint's space.
    size_t command = 0;
};

struct QcIkLock {
    std::string chain;
    LockWeights weights;
    size_t command = 0;
};

/// An `$animation`, a `$sequence`, or a `$declaresequence`, which only reserves a name and an index.
struct QcClip {
    std::string name;
    bool isSequence = false;
    bool isDeclaration = false;    ///< `$declaresequence` or `$declareanimation`.
    std::vector<size_t> commands;  ///< The definition, then any `$continue`, `$append` or `$prepend`.
    QcState state;
    std::vector<QcFileUse> files;
    std::vector<size_t> playedClips;  ///< Earlier clips that a sequence uses as sources.
    /// Option arguments by lower-case option name. A bare ACT_* is stored as "activity".
    std::map<std::string, std::vector<std::string>> options;
    std::optional<Vector3d> origin;
    std::set<std::string> referencedNames;  ///< Lower-case clip names that it may refer to.
    std::set<std::string> layerNames;       ///< Lower-case names of its layer sequences.

    bool hasOption(const std::string& option) const { return options.contains(option); }
    bool isRagdoll() const;

    /// Returns the arguments of `subtract` or `presubtract` (clip name, frame), or null if the clip has neither.
    const std::vector<std::string>* findSubtractArguments() const;
};

struct QcIncludedModel {
    std::string path;
    SourceLocation location;
};

/// The QC commands that RigTailor interprets. Only the QC and its includes are read to build it.
struct QcDescription {
    qc::QcScript script;
    std::map<size_t, QcState> statesFromCommand;  ///< By first command index; always contains 0.

    std::string modelName;
    std::vector<fs::path> searchDirectories;  ///< From `$addsearchdir`.
    std::vector<QcBodyGroup> bodyGroups;
    std::vector<QcFileUse> collisionFiles;
    std::vector<QcFileUse> lodFiles;
    std::vector<std::string> materialDirectories;
    std::vector<QcClip> clips;
    std::vector<QcIncludedModel> includedModels;
    std::vector<QcAttachment> attachments;
    std::vector<QcIkChain> ikChains;
    std::vector<QcIkLock> ikLocks;

    std::vector<QcDefinedBone> definedBones;
    std::map<std::string, std::string> newBoneNames;  ///< `$renamebone`, by lower-case old name.
    std::vector<QcForcedParent> forcedParents;
    /// Bones referenced by an IK chain, a mouth, an eyeball, `$bonemerge`, or a non-`rigid` attachment.
    std::vector<std::string> requestedBones;
    std::vector<std::string> jiggleBones;
    std::vector<std::string> alwaysCollapsedBones;
    std::optional<fs::path> helperBoneFile;
    std::optional<size_t> collapseCommand;  ///< The first `$collapsebones`, or else the first `$alwayscollapse`.
    bool unlocksDefinedBones = false;
    bool realignsBones = false;
    bool isStaticProp = false;
    bool isLikelyGoldSrc = false;

    /// Returns the state before `command`, or the final state if `command` is out of range.
    const QcState& getStateBefore(size_t command) const;
    const QcState& getFinalState() const { return getStateBefore(script.commands.size()); }

    /// Returns the name of the source file's `bone` after `$renamebone`.
    const std::string& resolveBoneName(const std::string& bone) const;

    /// Searches for `literal` in `directory`, then in `searchDirectories`. Unless `literal` has one of `extensions`,
    /// each is also tried as a suffix.
    std::optional<fs::path> findSourceFile(FileSource& files, const fs::path& directory, std::string_view literal,
                                           std::initializer_list<std::string_view> extensions) const;

    /// Returns the clip named `name` (ignoring case), or null.
    const QcClip* findClip(std::string_view name) const;

    SourceLocation getLocation(const QcClip& clip) const {
        return script.getLocation(script.commands[clip.commands.front()]);
    }

    /// Returns the index of the clip with the source file of `clip`; `std::nullopt` if it has no file or is a blend.
    std::optional<size_t> findFileClip(size_t clip) const;

    std::vector<const QcMesh*> listMeshes() const;

    /// Returns the lower-case names of the bones that are kept even if unweighted.
    std::set<std::string> collectRequiredBones() const;
};

Result<QcDescription> readQc(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::source
