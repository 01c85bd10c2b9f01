#pragma once

#include "core/base/Result.h"
#include "core/model/Model.h"

namespace rigtailor::assimp {

/// A node that `normalizeCollada` adds and animates in every clip, so that Assimp neither merges nor omits clips.
inline constexpr std::string_view colladaTimelineNodeId = "timeline-node";

struct ColladaNode {
    std::string name;
    bool isJoint = false;
    Affine3f bindShape = Affine3f::Identity();  ///< Of the node's skin, in the file's units.
};

/// The morph targets of one geometry.
struct ColladaMorphs {
    std::vector<Morph> morphs;                ///< With one delta per point, in the file's units.
    std::vector<std::uint32_t> cornerPoints;  ///< The point of each vertex of Assimp's submeshes, in order.
};

struct ColladaMorphTrack {
    std::string geometryId;
    int morph = 0;
    Track<float> weight;
};

struct ColladaClip {
    std::string name;
    float duration = 0;
    std::vector<ColladaMorphTrack> morphTracks;
};

/// The data of a COLLADA document that Assimp discards or misreads, keyed by the names in its `aiScene`.
struct ColladaAnnotations {
    std::map<std::string, ColladaNode> nodes;
    std::map<std::string, ColladaMorphs> morphsByGeometry;
    std::map<std::string, ColladaClip> clips;
    FeatureCounts unreadFeatures;
};

/// Rewrites `text` into the subset of COLLADA that Assimp 5.2 reads correctly:
/// - nodes have unique IDs and no names, and skins refer to them by ID;
/// - morph controllers, which Assimp cannot parse, are moved into the result;
/// - each clip is one animation with linear samplers that start at 0.
Result<ColladaAnnotations> normalizeCollada(std::string& text);

}  // namespace rigtailor::assimp
