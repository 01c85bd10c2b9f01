#pragma once

#include "core/animation/PreparedClip.h"
#include "core/pose/Ground.h"
#include "core/pose/PoseRig.h"

#include <map>

namespace rigtailor::pose {

/// A model that can be attached to a bone or a socket.
struct PropModel {
    std::shared_ptr<const Model> model;
    std::map<std::string, Affine3f> propFromNode;  ///< Node transforms, by lower-case name.
    bool isBuiltIn = false;                        ///< Built-in props are adult-sized and scale with the character.
};

struct PlayableClip {
    std::string name;
    float duration = 0;
    float framesPerSecond = 30;
    animation::PreparedClip frames;
    std::vector<MorphTrack> morphs;
};

/// Loads the clips and files that the settings reference.
class PoseSources {
public:
    virtual ~PoseSources() = default;

    virtual Result<std::shared_ptr<const PlayableClip>> loadClip(const std::string& name) = 0;
    virtual Result<std::shared_ptr<const PropModel>> loadProp(const std::string& name) = 0;
    virtual Result<std::shared_ptr<const GroundMesh>> loadGround(const std::string& file) = 0;
};

/// A prop attached to a bone. `anchor` includes the prop's scale.
struct AttachedProp {
    std::shared_ptr<const PropModel> source;
    BoneAnchor anchor;
    float scale = 1;

    /// Matches `name` case-insensitively. The returned frame is in meters.
    std::optional<BoneAnchor> findNode(std::string_view name) const;
};

}  // namespace rigtailor::pose
