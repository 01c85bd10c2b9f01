#include "core/garment/BodyMesh.h"

#include "core/base/Text.h"
#include "core/garment/JointRefit.h"
#include "core/model/Skinning.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::garment {
namespace {

/// Excludes rigidly attached meshes (props), unless they form the character or extend above it, as a head does.
/// Unattached meshes are included only if no mesh is attached.
std::vector<size_t> selectBodyMeshes(const Model& model, const BodyGroupSelection& selection,
                                     const SourceLocation& location, Diagnostics& diagnostics) {
    const std::vector<bool> isVisible = computeMeshVisibility(model, selection);
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    std::map<size_t, Eigen::AlignedBox3f> boxes;
    Eigen::AlignedBox3f skinnedBounds;
    Eigen::AlignedBox3f attachedBounds;
    for (size_t index = 0; index < model.meshes.size(); ++index) {
        const Mesh& mesh = model.meshes[index];
        if (!isVisible[index] || mesh.indices.empty() || toLowerCase(mesh.name).ends_with("-ignore")) {
            continue;
        }
        Eigen::AlignedBox3f& box = boxes[index];
        for (const Vector3f& position : computePosedPositions(mesh, modelFromBone)) {
            box.extend(position);
        }
        if (!mesh.skin.joints.empty()) {
            attachedBounds.extend(box);
        }
        if (!mesh.skin.joints.empty() && !mesh.skin.isRigid) {
            skinnedBounds.extend(box);
        }
    }
    const bool hasProps = !skinnedBounds.isEmpty() && skinnedBounds.sizes().y() > 0.6F * attachedBounds.sizes().y();
    std::vector<size_t> selected;
    std::vector<std::string> excludedNames;
    for (const auto& [index, box] : boxes) {
        const Skin& skin = model.meshes[index].skin;
        const bool isProp = skin.joints.empty() ? !attachedBounds.isEmpty()
                                                : skin.isRigid && hasProps && box.max().y() <= skinnedBounds.max().y();
        if (isProp) {
            excludedNames.push_back("'" + model.meshes[index].name + "'");
        } else {
            selected.push_back(index);
        }
    }
    if (!excludedNames.empty()) {
        diagnostics.push_back(makeInfo("garment.props-left-out", location,
                                       "Nothing is bound to {}, which the body has only as a rigid attachment. Give a "
                                       "mesh skin weights if it is part of the body.",
                                       formatList(excludedNames)));
    }
    return selected;
}

/// Returns 0 if `meshes` cannot deform: they are unskinned and attached to at most one node.
size_t computeInfluenceCount(const Model& model, std::span<const size_t> meshes) {
    size_t maxCount = 0;
    bool isDeformable = false;
    for (const size_t index : meshes) {
        const Skin& skin = model.meshes[index].skin;
        maxCount = std::max<size_t>(maxCount, skin.influencesPerVertex);
        isDeformable |= !skin.joints.empty() &&
                        (!skin.isRigid || skin.joints[0].bone != model.meshes[meshes[0]].skin.joints[0].bone);
    }
    return isDeformable ? maxCount : 0;
}

/// Merges `morph` into `shapes` and returns the index of its shape.
int addToShapes(const Morph& morph, std::uint32_t firstVertex, std::vector<BodyShape>& shapes) {
    const std::string name = toValidUtf8(morph.name);
    const auto index = std::ranges::find(shapes, name, &BodyShape::name) - shapes.begin();
    BodyShape& shape = index < std::ssize(shapes) ? shapes[index] : shapes.emplace_back(name, morph.defaultWeight);
    for (std::uint32_t vertex = 0; vertex < morph.positionDeltas.size(); ++vertex) {
        if (!morph.positionDeltas[vertex].isZero(0)) {
            shape.vertices.push_back(firstVertex + vertex);
            shape.deltas.push_back(morph.positionDeltas[vertex]);
        }
    }
    return static_cast<int>(index);
}

void addInfluences(const Skin& skin, size_t vertexCount, BodyMesh& body) {
    const size_t stride = skin.influencesPerVertex;
    for (size_t vertex = 0; vertex < vertexCount; ++vertex) {
        for (size_t influence = 0; influence < body.influencesPerVertex; ++influence) {
            const size_t index = vertex * stride + influence;
            body.influences.push_back(influence < stride
                                          ? BoneWeight{skin.joints[skin.jointIndices[index]].bone, skin.weights[index]}
                                          : BoneWeight{});
        }
    }
}

void remapMorphTracks(const std::map<std::pair<int, int>, int>& shapeByMorph, Clip& clip) {
    std::vector<MorphTrack> tracks;
    for (MorphTrack& track : clip.morphs) {
        const auto shape = shapeByMorph.find({track.mesh, track.morph});
        if (shape != shapeByMorph.end() && !std::ranges::contains(tracks, shape->second, &MorphTrack::morph)) {
            tracks.push_back({0, shape->second, std::move(track.weight)});
        }
    }
    clip.morphs = std::move(tracks);
}

Eigen::AlignedBox3f computeSurfaceBounds(const MergedSurface& surface, std::span<const Vector3f> positions) {
    Eigen::AlignedBox3f box;
    for (const auto& [a, b, c] : surface.triangles) {
        box.extend(positions[a]).extend(positions[b]).extend(positions[c]);
    }
    return box;
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> collectSortedEdges(const MergedSurface& surface) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (const auto& [a, b, c] : surface.triangles) {
        edges.insert(edges.end(), {std::minmax({a, b}), std::minmax({b, c}), std::minmax({c, a})});
    }
    std::ranges::sort(edges);
    return edges;
}

/// Whether `a` and `b` share most edges. Triangulating each quad along the other diagonal preserves 2/3 of them.
bool hasSimilarEdges(const MergedSurface& a, const MergedSurface& b) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> shared;
    std::ranges::set_intersection(collectSortedEdges(a), collectSortedEdges(b), std::back_inserter(shared));
    return shared.size() * 10 >= a.triangles.size() * 3 * 6;
}

}  // namespace

Status checkCoordinateRange(const Mesh& mesh, const SourceLocation& location) {
    const auto isInRange = [](const Vector3f& position) { return (position.array().abs() < 1e6F).all(); };
    const auto isMorphInRange = [&](const Morph& each) { return std::ranges::all_of(each.positionDeltas, isInRange); };
    if (std::ranges::all_of(mesh.positions, isInRange) && std::ranges::all_of(mesh.morphs, isMorphInRange)) {
        return {};
    }
    return makeError("garment.too-large", location,
                     "'{}' extends over 1,000 km from the origin. Delete outlying vertices, or export it in meters.",
                     mesh.name);
}

Result<BodyMesh> prepareBody(const Model& model, const BodyGroupSelection& selection, const SourceLocation& location,
                             Diagnostics& diagnostics) {
    BodyMesh body{.model = {.format = model.format,
                            .skeleton = model.skeleton,
                            .materials = model.materials,
                            .textures = model.textures,
                            .clips = model.clips}};
    const std::vector<size_t> meshes = selectBodyMeshes(model, selection, location, diagnostics);
    body.influencesPerVertex = computeInfluenceCount(model, meshes);
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    std::map<std::pair<int, int>, int> shapeByMorph;
    for (const size_t index : meshes) {
        Mesh& mesh = body.model.meshes.emplace_back(bakeBindPose(model.meshes[index], modelFromBone));
        RT_CHECK(checkCoordinateRange(mesh, location));
        for (int morph = 0; morph < std::ssize(mesh.morphs); ++morph) {
            shapeByMorph[{static_cast<int>(index), morph}] =
                addToShapes(mesh.morphs[morph], static_cast<std::uint32_t>(body.surface.positions.size()), body.shapes);
        }
        mesh.morphs.clear();
        addInfluences(mesh.skin, mesh.positions.size(), body);
        body.surface.appendMesh(mesh);
    }
    const size_t degenerateCount = std::ranges::count_if(body.surface.triangles, [&](const TriangleCorners& corners) {
        return !isValidTriangle(corners, body.surface.positions);
    });
    if (degenerateCount == body.surface.triangles.size()) {
        return makeError("garment.body-without-surface", location,
                         "The body has {}, so nothing can be fitted to it. Export it with its mesh.",
                         degenerateCount == 0 ? "no mesh" : "only triangles without area");
    }
    if (degenerateCount > 0) {
        diagnostics.push_back(makeInfo("garment.degenerate-triangles", location,
                                       "The body has {} without area, to which nothing is bound. Merging by distance "
                                       "in the modeling tool removes them.",
                                       formatCount(degenerateCount, "triangle")));
    }
    for (Clip& clip : body.model.clips) {
        remapMorphTracks(shapeByMorph, clip);
    }
    body.size = computeSurfaceBounds(body.surface, body.surface.positions).sizes().maxCoeff();
    body.jointRegressors = buildJointRegressors(body);
    return body;
}

Result<BodyMesh> reshapeBody(const BodyMesh& body, const BodyMesh& other, const SourceLocation& otherLocation) {
    const MergedSurface& surface = other.surface;
    const bool hasSameCount = surface.positions.size() == body.surface.positions.size();
    if (!hasSameCount || !hasSimilarEdges(body.surface, surface)) {
        const std::string cause =
            hasSameCount ? "its vertices are in another order than the body's, or have different connectivity"
                         : std::format("it has {} vertices, and the body has {}", surface.positions.size(),
                                       body.surface.positions.size());
        return makeError("garment.other-topology", otherLocation,
                         "The target has another topology: {}. Reshape a copy of the body without "
                         "adding or removing anything, and export both in the same way.",
                         cause);
    }
    BodyMesh reshaped = body;
    reshaped.surface.positions = surface.positions;
    reshaped.surface.normals = surface.normals;
    reshaped.surface.geometricNormals.assign(surface.positions.size(), Vector3f::Zero());
    for (size_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
        reshaped.surface.geometricNormals[vertex] = surface.geometricNormals[surface.smoothingIndices[vertex]];
    }
    reshaped.size = other.size;
    reshaped.shapes = other.shapes;
    std::map<std::pair<int, int>, int> shapeByTrack;
    for (int shape = 0; shape < std::ssize(body.shapes); ++shape) {
        if (const auto found = findShape(other.shapes, body.shapes[shape].name)) {
            shapeByTrack[{0, shape}] = static_cast<int>(*found - other.shapes.data());
        }
    }
    for (Clip& clip : reshaped.model.clips) {
        remapMorphTracks(shapeByTrack, clip);
    }
    const Skeleton& skeleton = body.model.skeleton;
    const Pose bindPose = isSameRig(skeleton, other.model.skeleton) ? other.model.skeleton.bindPose
                                                                    : refitBindPose(body, surface.positions);
    applyBindPose(reshaped.model, bindPose, computeHeightRatio(body, surface.positions));
    return reshaped;
}

Result<const BodyShape*> findShape(std::span<const BodyShape> shapes, const std::string& name) {
    auto found = std::ranges::find(shapes, name, &BodyShape::name);
    if (found == shapes.end()) {
        found = std::ranges::find_if(shapes, [&](const auto& shape) { return equalsIgnoringCase(shape.name, name); });
    }
    if (found != shapes.end()) {
        return &*found;
    }
    const auto names = shapes | std::views::transform(&BodyShape::name) | std::ranges::to<std::vector>();
    return makeError("garment.unknown-shape", {}, "The body has no morph '{}'. It has {}.", name,
                     names.empty() ? "none" : formatList(names, 12));
}

std::vector<Vector3f> applyShapes(const BodyMesh& body, const ShapeWeights& weights) {
    std::vector<Vector3f> positions = body.surface.positions;
    for (const BodyShape& shape : body.shapes) {
        if (const auto weight = weights.find(shape.name); weight != weights.end()) {
            const float weightDelta = weight->second - shape.defaultWeight;
            for (size_t influence = 0; influence < shape.vertices.size(); ++influence) {
                positions[shape.vertices[influence]] += weightDelta * shape.deltas[influence];
            }
        }
    }
    return positions;
}

float computeHeightRatio(const BodyMesh& body, std::span<const Vector3f> positions) {
    const float restHeight = computeSurfaceBounds(body.surface, body.surface.positions).sizes().y();
    return restHeight > 1e-3F * body.size ? computeSurfaceBounds(body.surface, positions).sizes().y() / restHeight : 1;
}

}  // namespace rigtailor::garment
