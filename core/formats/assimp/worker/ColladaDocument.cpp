#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/assimp/worker/ColladaIndex.h"
#include "core/formats/assimp/worker/SceneImport.h"

#include <numbers>
#include <set>
#include <sstream>

namespace rigtailor::assimp {
namespace {

void indexElements(XmlNode parent, ColladaIndex& index) {
    for (const XmlNode child : parent.children()) {
        if (const std::string id = child.attribute("id").value(); !id.empty()) {
            // Some exporters give a node the ID of its geometry. Geometry lookups then use `findGeometry`.
            const auto [entry, isNew] = index.elementsById.emplace(id, child);
            entry->second = isNew || std::string_view(child.name()) == "node" ? child : entry->second;
        }
        indexElements(child, index);
    }
}

/// Returns the geometry or controller that `url` refers to.
XmlNode findGeometry(const ColladaIndex& index, const char* url) {
    const XmlNode element = index.findElement(url);
    const char* const id = url + (*url == '#' ? 1 : 0);
    return std::string_view(element.name()) == "node"
               ? index.root.child("library_geometries").find_child_by_attribute("id", id)
               : element;
}

/// Assimp matches nodes by name, ID and SID at once, and misreads a channel whose node ID contains a dot.
void assignNodeIds(std::span<const XmlNode> nodes, const ColladaIndex& index, ColladaAnnotations& annotations) {
    for (const XmlNode node : nodes) {
        const std::string id = std::format("node-{}", annotations.nodes.size());
        const std::string name = getDisplayName(node);
        annotations.nodes[id] = {name.empty() ? node.attribute("sid").value() : name,
                                 std::string_view(node.attribute("type").value()) == "JOINT"};
        setAttribute(node, "id", id);
    }
    for (const XmlNode instance : listDescendants(index.root, "instance_node")) {
        if (const XmlNode node = index.findElement(instance.attribute("url").value())) {
            setAttribute(instance, "url", std::format("#{}", node.attribute("id").value()));
        }
    }
}

/// Assimp ignores `<skeleton>`, so it binds a skin to the first armature that has the same SIDs.
void resolveSkinJoints(XmlNode instance, XmlNode skin, std::span<const XmlNode> nodes, const ColladaIndex& index) {
    std::vector<XmlNode> candidates;
    for (const XmlNode skeleton : instance.children("skeleton")) {
        const XmlNode root = index.findElement(trimWhitespace(skeleton.child_value()));
        candidates.push_back(root);
        candidates.append_range(listDescendants(root, "node"));
    }
    candidates.append_range(nodes);
    const XmlNode array = findNameArray(index.findInputSource(skin.child("joints"), "JOINT"));
    const bool hasIds = std::string_view(array.name()) == "IDREF_array";
    std::vector<std::string> joints = readTokens(array);
    for (std::string& joint : joints) {
        const auto findByAttribute = [&](const char* name) {
            const auto found =
                std::ranges::find_if(candidates, [&](XmlNode node) { return node.attribute(name).value() == joint; });
            return found == candidates.end() ? XmlNode() : *found;
        };
        for (const XmlNode node :
             {hasIds ? XmlNode() : findByAttribute("sid"), index.findElement(joint), findByAttribute("name")}) {
            if (std::string_view(node.name()) == "node") {
                joint = node.attribute("id").value();
                break;
            }
        }
    }
    array.text().set(joinText(joints, " ").c_str());
}

void normalizeSkins(std::span<const XmlNode> nodes, const ColladaIndex& index, ColladaAnnotations& annotations) {
    std::set<XmlNode> resolvedSkins;
    for (const XmlNode node : nodes) {
        for (const XmlNode instance : node.children("instance_controller")) {
            const XmlNode skin = index.findElement(instance.attribute("url").value()).child("skin");
            if (!skin.empty() && resolvedSkins.insert(skin).second) {
                resolveSkinJoints(instance, skin, nodes, index);
            }
            if (const std::vector<double> numbers = readNumbers(skin.child("bind_shape_matrix"));
                numbers.size() == 16) {
                annotations.nodes[node.attribute("id").value()].bindShape.affine() =
                    Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(numbers.data()).cast<float>();
            }
        }
    }
    for (XmlNode skin : listDescendants(index.root.child("library_controllers"), "skin")) {
        // The default bind shape matrix is the identity, but Assimp uses a zero matrix.
        if (skin.child("bind_shape_matrix").empty()) {
            skin.prepend_child("bind_shape_matrix").text().set("1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1");
        }
        // A morph applies to every use of its base geometry, because Blender does not instantiate morph controllers.
        if (const XmlNode morph = findGeometry(index, skin.attribute("source").value()).child("morph")) {
            setAttribute(skin, "source", morph.attribute("source").value());
        }
    }
}

/// Returns the point index of each corner of the polygons and lines of `mesh`, limited to `pointCount`.
std::vector<std::uint32_t> listCornerPoints(XmlNode mesh, size_t pointCount) {
    std::vector<std::uint32_t> corners;
    for (const XmlNode primitive : mesh.children()) {
        size_t stride = 1;
        for (const XmlNode input : primitive.children("input")) {
            stride = std::max<size_t>(stride, input.attribute("offset").as_uint() + size_t{1});
        }
        const size_t offset =
            primitive.find_child_by_attribute("input", "semantic", "VERTEX").attribute("offset").as_uint();
        for (const XmlNode list : primitive.children("p")) {
            const std::vector<double> numbers = readNumbers(list);
            for (size_t item = offset; item < numbers.size(); item += stride) {
                if (numbers[item] >= 0 && numbers[item] < static_cast<double>(pointCount)) {
                    corners.push_back(static_cast<std::uint32_t>(numbers[item]));
                }
            }
        }
    }
    return corners;
}

std::vector<Vector3f> readPoints(XmlNode geometry, const ColladaIndex& index) {
    const XmlNode source = index.findInputSource(geometry.child("mesh").child("vertices"), "POSITION");
    const size_t stride =
        std::max(source.child("technique_common").child("accessor").attribute("stride").as_uint(), 3U);
    const std::vector<double> numbers = readNumbers(source.child("float_array"));
    std::vector<Vector3f> points;
    for (size_t first = 0; first + 3 <= numbers.size(); first += stride) {
        points.emplace_back(Vector3d(&numbers[first]).cast<float>());
    }
    return points;
}

Result<ColladaMorphs> readMorphController(XmlNode controller, XmlNode base, const ColladaIndex& index) {
    const XmlNode targets = controller.child("targets");
    const std::vector<double> weights =
        readNumbers(index.findInputSource(targets, "MORPH_WEIGHT").child("float_array"));
    const std::vector<Vector3f> points = readPoints(base, index);
    ColladaMorphs result{.cornerPoints = listCornerPoints(base.child("mesh"), points.size())};
    for (const std::string& id : readTokens(findNameArray(index.findInputSource(targets, "MORPH_TARGET")))) {
        const XmlNode target = findGeometry(index, id.c_str());
        const double weight = result.morphs.size() < weights.size() ? weights[result.morphs.size()] : 0;
        Morph morph{getDisplayName(target), readPoints(target, index), {}, static_cast<float>(weight)};
        if (morph.positionDeltas.size() != points.size()) {
            return makeMalformedSceneError(std::format("the morph target '{}' has {} points, and its base has {}", id,
                                                       morph.positionDeltas.size(), points.size()));
        }
        if (std::string_view(controller.attribute("method").value()) != "RELATIVE") {
            for (size_t point = 0; point < points.size(); ++point) {
                morph.positionDeltas[point] -= points[point];
            }
        }
        result.morphs.push_back(std::move(morph));
    }
    return result;
}

Status extractMorphs(ColladaIndex& index, ColladaAnnotations& annotations) {
    for (const XmlNode morph : listDescendants(index.root.child("library_controllers"), "morph")) {
        const XmlNode base = findGeometry(index, morph.attribute("source").value());
        const std::string baseId = base.attribute("id").value();
        RT_TRY(annotations.morphsByGeometry[baseId], readMorphController(morph, base, index));
        const XmlNode weightSource = index.findInputSource(morph.child("targets"), "MORPH_WEIGHT");
        for (const XmlNode element : {weightSource, weightSource.child("float_array"), morph.parent()}) {
            index.geometryOfMorphWeights[element] = baseId;
        }
        morph.parent().set_name("extracted_controller");  // Unlike a removal, this keeps `index` valid.
    }
    index.geometryOfMorphWeights.erase(XmlNode());
    for (XmlNode instance : listDescendants(index.root, "instance_controller")) {
        if (const XmlNode morph = index.findElement(instance.attribute("url").value()).child("morph")) {
            instance.set_name("instance_geometry");
            setAttribute(instance, "url", morph.attribute("source").value());
        }
    }
    return {};
}

/// Assimp reads an orthographic camera as a perspective one, skips the optics of a camera without a `name` attribute,
/// and ignores a vertical field of view without an aspect ratio. A horizontal one without an aspect ratio is converted
/// as the vertical one.
void normalizeCameras(const ColladaIndex& index, ColladaAnnotations& annotations) {
    for (const XmlNode instance : listDescendants(index.root, "instance_camera")) {
        const XmlNode camera = index.findElement(instance.attribute("url").value());
        setAttribute(camera, "name", getDisplayName(camera));
        const XmlNode optics = camera.child("optics").child("technique_common");
        XmlNode lens = optics.child("perspective");
        if (!optics.child("orthographic").empty()) {
            ++annotations.unreadFeatures["orthographic camera"];
            instance.parent().remove_child(instance);
        } else if (lens.child("xfov").empty() && lens.child("aspect_ratio").empty()) {
            lens.child("yfov").set_name("xfov");
        } else if (lens.child("aspect_ratio").empty() && !lens.child("yfov").empty()) {
            // Assimp derives the aspect ratio from the tangents of the full angles instead of the half angles.
            const auto computeHalfTangent = [&](const char* name) {
                return std::tan(parseNumber(lens.child_value(name)).value_or(0) * std::numbers::pi / 360);
            };
            const double aspectRatio = computeHalfTangent("xfov") / computeHalfTangent("yfov");
            lens.append_child("aspect_ratio").text().set(std::format("{}", aspectRatio).c_str());
        }
    }
}

}  // namespace

Result<ColladaAnnotations> normalizeCollada(std::string& text) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result =
            document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
        !result) {
        const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, result.offset), '\n');
        return makeMalformedSceneError(std::format("invalid XML: {}", result.description()), static_cast<int>(line));
    }
    ColladaIndex index{document.child("COLLADA")};
    if (index.root.empty()) {
        return makeMalformedSceneError("it has no COLLADA element");
    }
    indexElements(index.root, index);
    ColladaAnnotations annotations;
    const std::vector<XmlNode> nodes = listDescendants(index.root, "node");
    assignNodeIds(nodes, index, annotations);
    normalizeSkins(nodes, index, annotations);
    RT_CHECK(extractMorphs(index, annotations));
    normalizeCameras(index, annotations);
    RT_CHECK(normalizeColladaClips(index, annotations));
    for (XmlNode node : nodes) {
        node.remove_attribute("name");
        node.remove_attribute("sid");
    }
    std::ostringstream stream;
    document.save(stream, "", pugi::format_raw);
    text = std::move(stream).str();
    return annotations;
}

}  // namespace rigtailor::assimp
