#include "tests/core/formats/assimp/SceneBuilder.h"

#include "core/base/Text.h"

#include <format>

namespace rigtailor::test {
namespace {

std::string formatColladaSource(const std::string& id, const std::string& values, std::string_view type = "float") {
    const size_t count = split(values, ' ').size();
    const size_t stride =
        std::map<std::string_view, size_t>{{"float", 1}, {"name", 1}, {"point", 3}, {"float4x4", 16}}.at(type);
    return std::format(
        "<source id='{0}'><{1} id='{0}-array' count='{2}'>{3}</{1}><technique_common>"
        "<accessor source='#{0}-array' count='{4}' stride='{5}'>{6}</accessor></technique_common></source>",
        id, type == "name" ? "Name_array" : "float_array", count, values, count / stride, stride,
        type == "point" ? "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>"
                        : std::format("<param type='{}'/>", type));
}

std::string formatColladaGeometry(const std::string& id, const std::string& name, int tipHeight) {
    std::string text = std::format(
        "<geometry id='{0}' name='{1}'><mesh>{2}<vertices id='{0}-vertices'>"
        "<input semantic='POSITION' source='#{0}-points'/></vertices>",
        id, name,
        formatColladaSource(id + "-points", std::format("0 0 90 0 0 110 -10 0 100 60 0 {}", tipHeight), "point"));
    for (const auto& [material, corners] : {std::pair("plain", "0 1 2"), {"textured", "0 3 1"}}) {
        text += std::format("<triangles material='{}' count='1'><input semantic='VERTEX' source='#{}-vertices' "
                            "offset='0'/><p>{}</p></triangles>",
                            material, id, corners);
    }
    return text + "</mesh></geometry>";
}

std::string formatColladaControllers() {
    return "<controller id='morph'><morph source='#base' method='NORMALIZED'>" +
           formatColladaSource("targets", "raised", "name") + formatColladaSource("morph-weights", "0") +
           "<targets><input semantic='MORPH_TARGET' source='#targets'/><input semantic='MORPH_WEIGHT' "
           "source='#morph-weights'/></targets></morph></controller><controller id='skin'><skin source='#morph'>" +
           formatColladaSource("joints", "upper hand", "name") + formatColladaSource("weights", "1") +
           formatColladaSource("binds", "1 0 0 0 0 1 0 0 0 0 1 -100 0 0 0 1 1 0 0 -50 0 1 0 0 0 0 1 -100 0 0 0 1",
                               "float4x4") +
           "<joints><input semantic='JOINT' source='#joints'/><input semantic='INV_BIND_MATRIX' "
           "source='#binds'/></joints>"
           "<vertex_weights count='4'><input semantic='JOINT' source='#joints' offset='0'/><input semantic='WEIGHT' "
           "source='#weights' offset='1'/><vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 1 "
           "0</v></vertex_weights></skin></controller>";
}

}  // namespace

void ColladaBuilder::addAnimation(const std::string& id, const std::string& target, const std::string& times,
                                  const std::string& values, const std::string& interpolation,
                                  const std::string& inTangents, const std::string& outTangents) {
    const std::string names = joinText(std::vector(split(times, ' ').size(), interpolation), " ");
    std::string sources;
    std::string inputs;
    for (const auto& [semantic, text] : {std::pair("INPUT", times),
                                         {"OUTPUT", values},
                                         {"INTERPOLATION", names},
                                         {"IN_TANGENT", inTangents},
                                         {"OUT_TANGENT", outTangents}}) {
        if (!text.empty()) {
            sources += formatColladaSource(id + semantic, text, text == names ? "name" : "float");
            inputs += std::format("<input semantic='{1}' source='#{0}{1}'/>", id, semantic);
        }
    }
    animations += std::format("<animation id='{0}'>{1}<sampler id='{0}-sampler'>{2}</sampler>"
                              "<channel source='#{0}-sampler' target='{3}'/></animation>",
                              id, sources, inputs, target);
}

std::string ColladaBuilder::build() const {
    return "<?xml version='1.0'?>\n<COLLADA "
           "version='1.4.1'><asset><contributor><copyright>CC0</copyright></contributor>"
           "<unit meter='0.01'/><up_axis>Z_UP</up_axis></asset>\n"
           "<library_cameras><camera id='lens'><optics><technique_common><perspective><yfov>60</yfov><znear>10</znear>"
           "<zfar>1000</zfar></perspective></technique_common></optics></camera></library_cameras>"
           "<library_lights><light id='sun'><technique_common><directional><color>2 1 0</color></directional>"
           "</technique_common></light></library_lights>"
           "<library_images><image id='image'><init_from>" +
           texture +
           "</init_from></image></library_images>"
           "<library_effects><effect id='red'><profile_COMMON><technique sid='t'><lambert><diffuse><color>1 0 0 "
           "1</color>"
           "</diffuse></lambert></technique></profile_COMMON></effect><effect id='map'><profile_COMMON><technique "
           "sid='t'>"
           "<lambert><diffuse><texture texture='image' texcoord='UV'/></diffuse></lambert></technique></profile_COMMON>"
           "</effect></library_effects><library_materials><material id='plain'><instance_effect url='#red'/></material>"
           "<material id='textured'><instance_effect "
           "url='#map'/></material></library_materials>\n<library_geometries>" +
           formatColladaGeometry("base", "Base", 100) + formatColladaGeometry("raised", "Raise", 110) +
           "</library_geometries><library_controllers>" + formatColladaControllers() +
           "</library_controllers><library_animations>" + animations +
           "</library_animations><library_animation_clips>" + clips +
           "</library_animation_clips>\n<library_visual_scenes><visual_scene id='scene'>"
           "<node id='Other' sid='hand' type='JOINT'/>"
           "<node id='Arm.upper' name='Upper arm' sid='upper' type='JOINT'><translate sid='location'>0 0 "
           "100</translate>"
           "<rotate sid='rotationZ'>0 0 1 0</rotate><node id='Arm.hand' name='Hand' sid='hand' type='JOINT'>"
           "<translate sid='location'>50 0 0</translate></node></node>"
           "<node id='Body'><instance_controller "
           "url='#skin'><skeleton>#Arm.upper</skeleton></instance_controller></node>" +
           extraNodes +
           "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#scene'/></scene></COLLADA>";
}

std::string buildDirectXSample() {
    return "xof 0303txt 0032\nAnimTicksPerSecond { 10; }\n"
           "Frame Root { FrameTransformMatrix { 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;; }\n"
           "Frame Tip { FrameTransformMatrix { 1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1;; } }\n"
           "Frame Body { Mesh { 3; 0;1;0;, 1;1;0;, 0;2;0;; 1; 3;0,1,2;;\nXSkinMeshHeader { 1; 1; 1; }\n"
           "SkinWeights { \"Tip\"; 3; 0,1,2; 1,1,1; 1,0,0,0,0,1,0,0,0,0,1,0,0,-1,0,1;; } } } }\n"
           "AnimationSet Move { Animation { { Tip } AnimationKey { 2; 2; 0;3;0,1,0;;, 10;3;0,1,2;;; } } }";
}

}  // namespace rigtailor::test
