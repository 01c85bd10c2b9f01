#include "core/base/Numbers.h"
#include "core/formats/assimp/worker/ColladaCurve.h"

#include <set>

namespace rigtailor::assimp {
namespace {

struct ClipDefinition {
    std::string name;
    std::vector<XmlNode> channels;
    std::optional<double> start;
    std::optional<double> end;
};

std::vector<ClipDefinition> listDeclaredClips(const ColladaIndex& index) {
    std::vector<ClipDefinition> clips;
    for (const XmlNode source : index.root.child("library_animation_clips").children("animation_clip")) {
        ClipDefinition clip{getDisplayName(source),
                            {},
                            parseNumber(source.attribute("start").value()),
                            parseNumber(source.attribute("end").value())};
        for (const XmlNode instance : source.children("instance_animation")) {
            clip.channels.append_range(
                listDescendants(index.findElement(instance.attribute("url").value()), "channel"));
        }
        if (clip.end <= clip.start) {
            clip.start = clip.end = std::nullopt;
        }
        if (!clip.channels.empty()) {
            clips.push_back(std::move(clip));
        }
    }
    return clips;
}

/// Without declared clips, all animations play together. Blender writes one animation per action, so an animation that
/// repeats a target starts another clip.
std::vector<ClipDefinition> listImplicitClips(const ColladaIndex& index) {
    std::vector<ClipDefinition> clips;
    std::set<std::string> targets;
    const auto getTarget = [](XmlNode channel) { return std::string(channel.attribute("target").value()); };
    for (const XmlNode library : index.root.children("library_animations")) {
        for (const XmlNode animation : library.children("animation")) {
            const std::vector<XmlNode> channels = listDescendants(animation, "channel");
            if (clips.empty() ||
                std::ranges::any_of(channels, [&](XmlNode channel) { return targets.contains(getTarget(channel)); })) {
                clips.push_back({getDisplayName(animation)});
                targets.clear();
            } else if (clips.size() == 1) {
                clips.back().name.clear();  // The name of one part does not describe the clip.
            }
            clips.back().channels.append_range(channels);
            targets.insert_range(channels | std::views::transform(getTarget));
        }
    }
    return clips;
}

void appendFloatSource(XmlNode animation, const std::string& id, std::span<const double> numbers, size_t stride) {
    std::string text;
    for (const double number : numbers) {
        std::format_to(std::back_inserter(text), "{} ", static_cast<float>(number));
    }
    XmlNode source = animation.append_child("source");
    setAttribute(source, "id", id);
    const XmlNode array = source.append_child("float_array");
    setAttribute(array, "id", id + "-array");
    setAttribute(array, "count", std::to_string(numbers.size()));
    array.text().set(text.c_str());
    XmlNode accessor = source.append_child("technique_common").append_child("accessor");
    setAttribute(accessor, "source", "#" + id + "-array");
    setAttribute(accessor, "count", std::to_string(numbers.size() / stride));
    setAttribute(accessor, "stride", std::to_string(stride));
    for (size_t component = 0; component < stride; ++component) {
        setAttribute(accessor.append_child("param"), "type", "float");
    }
}

void appendChannel(XmlNode animation, const std::string& id, const ColladaCurve& curve, const std::string& target) {
    appendFloatSource(animation, id + "-input", curve.times, 1);
    appendFloatSource(animation, id + "-output", curve.values, curve.componentCount);
    const XmlNode sampler = animation.append_child("sampler");
    setAttribute(sampler, "id", id);
    appendInput(sampler, "INPUT", id + "-input");
    appendInput(sampler, "OUTPUT", id + "-output");
    const XmlNode channel = animation.append_child("channel");
    setAttribute(channel, "source", "#" + id);
    setAttribute(channel, "target", target);
}

/// A morph weight's target is "ID(INDEX)" or "ID/SID(INDEX)". Without an index, each component is one weight.
void addColladaMorphTracks(ColladaClip& clip, const std::string& geometryId, std::string_view target,
                           const ColladaCurve& curve) {
    const size_t open = target.find('(');
    const int firstMorph = open == std::string_view::npos
                               ? 0
                               : parseInteger(target.substr(open + 1, target.size() - open - 2)).value_or(-1);
    for (size_t component = 0; component < curve.componentCount && firstMorph >= 0 && firstMorph < 1'000'000;
         ++component) {
        ColladaMorphTrack track{geometryId, firstMorph + static_cast<int>(component)};
        track.weight.times.assign_range(curve.times);
        track.weight.values.assign_range(curve.values | std::views::drop(component) |
                                         std::views::stride(curve.componentCount));
        clip.morphTracks.push_back(std::move(track));
    }
}

Status appendClip(XmlNode library, const ClipDefinition& definition, const ColladaIndex& index,
                  ColladaAnnotations& annotations) {
    std::vector<std::pair<std::string, ColladaCurve>> curves;
    double firstTime = 0;
    double lastTime = 0;
    for (const XmlNode channel : definition.channels) {
        RT_TRY(auto curve, readColladaCurve(index.findElement(channel.attribute("source").value()), index));
        if (curve) {
            firstTime = std::min(firstTime, curve->times.front());
            lastTime = std::max(lastTime, curve->times.back());
            curves.emplace_back(channel.attribute("target").value(), *std::move(curve));
        }
    }
    const double start = definition.start.value_or(firstTime);
    const double end = std::max(start, definition.end.value_or(lastTime));
    const std::string id = std::format("baked-clip-{}", annotations.clips.size());
    ColladaClip& clip = annotations.clips[id] = {definition.name, static_cast<float>(end - start)};
    const XmlNode animation = library.append_child("animation");
    setAttribute(animation, "name", id);
    appendChannel(animation, id + "-timeline", {{0}, {0}}, std::format("{}/location.X", colladaTimelineNodeId));
    for (const auto& [number, entry] : std::views::enumerate(curves)) {
        const std::string_view target = entry.first;
        const size_t idLength = target.contains('/') ? target.find('/') : std::min(target.find('('), target.size());
        const XmlNode element = index.findElement(target.substr(0, idLength));
        const std::string_view member = target.substr(std::min(idLength + 1, target.size()));
        const std::string sid(member.substr(0, member.find_first_of(".(")));
        RT_TRY(const ColladaCurve curve, bakeColladaCurve(entry.second, start, end));
        if (const auto morph = index.geometryOfMorphWeights.find(element);
            morph != index.geometryOfMorphWeights.end()) {
            addColladaMorphTracks(clip, morph->second, target, curve);
        } else if (std::string_view(element.name()) == "node" &&
                   !element.find_child_by_attribute("sid", sid.c_str()).empty()) {
            appendChannel(animation, std::format("{}-{}", id, number), curve,
                          std::format("{}/{}", element.attribute("id").value(), member));
        } else {
            ++annotations.unreadFeatures["property animation"];
        }
    }
    return {};
}

}  // namespace

Status normalizeColladaClips(const ColladaIndex& index, ColladaAnnotations& annotations) {
    XmlNode root = index.root;
    std::vector<ClipDefinition> clips = listDeclaredClips(index);
    if (clips.empty()) {
        clips = listImplicitClips(index);
    }
    XmlNode library = root.prepend_child("baked_animations");
    for (const ClipDefinition& clip : clips) {
        RT_CHECK(appendClip(library, clip, index, annotations));
    }
    for (XmlNode scene : root.child("library_visual_scenes").children("visual_scene")) {
        XmlNode node = scene.append_child("node");
        setAttribute(node, "id", std::string(colladaTimelineNodeId));
        setAttribute(node.append_child("translate"), "sid", "location");
        node.first_child().text().set("0 0 0");
    }
    while (root.remove_child("library_animations") || root.remove_child("library_animation_clips")) {
    }
    library.set_name("library_animations");
    return {};
}

}  // namespace rigtailor::assimp
