#include "core/formats/fbx/FbxShapes.h"

#include "core/base/Parallel.h"
#include "core/formats/common/LargeBuffers.h"

#include <numeric>

namespace rigtailor::fbx {
namespace {

/// Returns the name of `channel` without the prefix that Maya adds: the name of its deformer and a dot.
std::string_view stripDeformerName(std::string_view channel, std::string_view deformer) {
    const bool hasPrefix = !deformer.empty() && channel.size() > deformer.size() + 1 && channel.starts_with(deformer) &&
                           channel[deformer.size()] == '.';
    return hasPrefix ? channel.substr(deformer.size() + 1) : channel;
}

struct ShapeReader {
    const FbxDocument& document;
    const FbxObject& node;
    std::vector<std::uint32_t> firstVertexOfPoint;  ///< One per point, followed by the vertex count.

    /// Converts the sparse per-point `deltas` to one delta per vertex. `maskPercents` is empty or parallel to `points`.
    std::vector<Vector3f> expandDeltas(std::span<const std::int32_t> points, std::span<const float> deltas,
                                       std::span<const float> maskPercents) const {
        auto result = formats::createPrefaultedVector<Vector3f>(firstVertexOfPoint.back());
        std::ranges::fill(result, Vector3f(Vector3f::Zero()));
        for (size_t entry = 0; entry < points.size(); ++entry) {
            const float weight = maskPercents.empty() ? 1 : maskPercents[entry] / 100;
            std::fill(result.begin() + firstVertexOfPoint[points[entry]],
                      result.begin() + firstVertexOfPoint[points[entry] + 1],
                      Vector3f(weight * Vector3f::Map(&deltas[3 * entry])));
        }
        return result;
    }

    Status readMorph(FbxMorph& binding, Morph& morph) const {
        const FbxObject& channel = *binding.channel;
        const std::vector<const FbxObject*> shapes = channel.findInputs("Geometry", "Shape");
        const FbxObject* shape = shapes.back();
        // FullWeights is the channel's value at each shape. Blender writes the weight of each point there instead.
        RT_TRY(auto percents, document.readArray<float>((*channel.record)["FullWeights"]));
        const bool isMask = shapes.size() == 1 && (document.isFromBlender || percents.size() > 1);
        if (!isMask && percents.size() == shapes.size()) {
            const auto highest = std::ranges::max_element(percents);
            shape = shapes[highest - percents.begin()];
            binding.fullPercent = std::abs(*highest) > 1e-3F ? *highest : 100;
        }
        RT_TRY(const auto points, document.readArray<std::int32_t>((*shape->record)["Indexes"]));
        RT_TRY(const auto deltas, document.readArray<float>((*shape->record)["Vertices"]));
        RT_TRY(const auto normals, document.readArray<float>((*shape->record)["Normals"]));
        const auto isPoint = [&](std::int32_t point) {
            return static_cast<size_t>(point) < firstVertexOfPoint.size() - 1;
        };
        if (deltas.size() != 3 * points.size() || !areNumbersInRange(deltas) || !std::ranges::all_of(points, isPoint)) {
            return makeMalformedFbxError(
                document.location, std::format("the blend shape '{}' does not match '{}'", channel.name, node.name));
        }
        if (!isMask || percents.size() != points.size() || !areNumbersInRange(percents)) {
            percents.clear();
        }
        morph.name = morph.name.empty() ? shape->name : morph.name;
        morph.positionDeltas = expandDeltas(points, deltas, percents);
        if (normals.size() == deltas.size() && std::ranges::any_of(normals, std::identity()) &&
            areNumbersInRange(normals)) {
            morph.normalDeltas = expandDeltas(points, normals, percents);
        }
        morph.defaultWeight = static_cast<float>(binding.restPercent / binding.fullPercent);
        return {};
    }
};

/// Returns the number of offsets that reading `channel` decodes or creates, whichever is larger.
size_t countShapeEntries(const FbxObject& channel, size_t vertexCount) {
    size_t count = std::max({vertexCount, (*channel.record)["FullWeights"].getArraySize(), size_t{16}});
    for (const FbxObject* shape : channel.findInputs("Geometry", "Shape")) {
        for (const FbxRecord& array : shape->record->children) {
            count = std::max(count, array.getArraySize() / 3);
        }
    }
    return count;
}

}  // namespace

Result<FbxMorphs> addFbxShapes(const FbxMeshInstance& instance, std::span<const std::uint32_t> pointOfVertex,
                               FbxDeformerContext& context, Mesh& mesh) {
    const FbxObject& node = *context.nodes.nodes[instance.node].object;
    FbxMorphs bindings;
    for (const FbxObject* deformer : instance.geometry->findInputs("Deformer", "BlendShape")) {
        for (const FbxObject* channel : deformer->findInputs("Deformer", "BlendShapeChannel")) {
            if (channel->findInputs("Geometry", "Shape").empty()) {
                continue;
            }
            RT_CHECK(context.reserveEntries(countShapeEntries(*channel, pointOfVertex.size())));
            // The value of a nested shape is a property of the geometry, or in FBX 6 of the node.
            const double percent =
                channel->record->name == "Shape"
                    ? instance.geometry->getNumber(channel->name, node.getNumber(channel->name, 0))
                    : channel->getNumber("DeformPercent", (*channel->record)["DeformPercent"].getNumber().value_or(0));
            bindings.push_back({channel, 0, static_cast<int>(mesh.morphs.size()), percent});
            // Blender adds no prefix, and names the deformer after the mesh.
            mesh.morphs.emplace_back().name =
                stripDeformerName(channel->name, context.document.isFromBlender ? "" : deformer->name);
        }
    }
    if (bindings.empty()) {
        return bindings;
    }
    ShapeReader reader{context.document, node, std::vector<std::uint32_t>(instance.pointCount() + 1)};
    for (const std::uint32_t point : pointOfVertex) {
        ++reader.firstVertexOfPoint[point + 1];
    }
    std::partial_sum(reader.firstVertexOfPoint.begin(), reader.firstVertexOfPoint.end(),
                     reader.firstVertexOfPoint.begin());
    RT_CHECK(runInParallel(bindings.size(),
                           [&](size_t index) { return reader.readMorph(bindings[index], mesh.morphs[index]); }));
    return bindings;
}

}  // namespace rigtailor::fbx
