#include "core/source/port/PortSettings.h"

#include "core/base/SchemaTable.h"
#include "core/source/port/PortPlan.h"
#include "core/source/port/Survivors.h"

namespace rigtailor::source {
namespace {

std::vector<std::string> listPortReferenceIds() {
    std::vector<std::string> ids(std::from_range,
                                 playerAnimations | std::views::transform([](const PlayerAnimations& set) {
                                     return std::string(set.referenceId);
                                 }));
    ids.emplace_back(bestFitReferenceId);
    return ids;
}

std::vector<std::string> listSurvivorNames() {
    return {std::from_range,
            survivors | std::views::transform([](const Survivor& survivor) { return std::string(survivor.name); })};
}

}  // namespace

RT_SCHEMA(PortMeshSettings,
          describeField(&T::role, "role", "Role", "When the mesh is visible")
              .values({"always", "toggle", "hidden_toggle", "alternative", "omitted"}),
          describeField(&T::group, "group", "Body group", "The body group of a toggle or an alternative"))

RT_SCHEMA(
    JiggleChainSettings, describeField(&T::isEnabled, "enabled", "Jiggle", "Whether the chain is simulated"),
    describeField(&T::preset, "preset", "Preset", "Replaces the input's values")
        .values({"hair", "cloth", "tail", "stiff", "soft"}),
    describeField(&T::stiffness, "stiffness", "Stiffness", "The spring constant of yaw and pitch").range(1, 1000),
    describeField(&T::damping, "damping", "Damping", "The damping of yaw and pitch").range(0, 10),
    describeField(&T::tipMass, "tip_mass", "Tip mass", "The downward acceleration of each tip").range(0, 1000),
    describeField(&T::maxAngleDegrees, "angle", "Angle limit", "The maximum swing of each bone").range(1, 90, "°"))

RT_SCHEMA(PortMorphSettings,
          describeField(&T::role, "role", "Role", "How the morph is ported").values({"flex", "baked", "omitted"}),
          describeField(&T::weight, "weight", "Weight", "The weight of a baked morph").range(-2, 2))

RT_SCHEMA(PortMaterialSettings, describeField(&T::baseTexture, "base_texture", "Base color", "An image file"),
          describeField(&T::normalTexture, "normal_texture", "Normal map", "An image file, in glTF's convention"),
          describeField(&T::emissiveTexture, "emissive_texture", "Emission", "An image file"),
          describeField(&T::roughness, "roughness", "Roughness", "Replaces the input's roughness").range(0, 1),
          describeField(&T::metallic, "metallic", "Metallic", "Replaces the input's metalness").range(0, 1),
          describeField(&T::isToon, "toon", "Toon shading", "Whether the material has a light warp"),
          describeField(&T::isDoubleSided, "double_sided", "Double-sided", "Whether back faces are drawn"),
          describeField(&T::alphaMode, "alpha_mode", "Transparency", "How the alpha channel is used")
              .values({"opaque", "mask", "blend"}),
          describeField(&T::usesPlayerColor, "player_color", "Player color", "Tint the material by the player's color"))

RT_SCHEMA(PortSkinSettings, describeField(&T::name, "name", "Name", "The suffix of the skin's material names"),
          describeField(&T::baseTextures, "base_textures", "Textures", "Image files, by material name"))

RT_SCHEMA(
    PortSettings,
    describeArgument(&T::directory, "folder", "The directory for the player model's sources", "--out DIR"),
    describeArgument(&T::reference, "reference",
                     "The player animations to use; auto selects the better fit (default: hl2_female)",
                     "--reference ID")
        .values(listPortReferenceIds()),
    describeArgument(&T::height, "height",
                     "From the soles to the top of the head; a person is about 72 (default: the original height, or 72 "
                     "if that is outside 20 to 200)",
                     "--height UNITS")
        .range(minPortHeight, maxPortHeight),
    describeArgument(&T::name, "name", "For the files and the game's menu (default: the file's)", "--name NAME"),
    describeArgument(&T::boneLimit, "bone_limit",
                     "The most bones to keep; compilers other than Garry's Mod's may need 127 (default: 255)",
                     "--bone-limit N")
        .range(56, maxPortBones),
    describeArgument(&T::author, "author", "Adds a directory to the paths of the models and materials",
                     "--author NAME"),
    describeArgument(&T::survivor, "survivor", "Replace this Left 4 Dead 2 survivor; needs the game", "--survivor NAME")
        .values(listSurvivorNames()),
    describeArgument(&T::omitsArms, "no_arms", "Write no first-person arms", "--no-arms"),
    describeArgument(&T::omitsNpcs, "no_npc", "Write no NPCs", "--no-npc"),
    describeArgument(&T::omitsJiggleBones, "no_jiggle", "Write no jiggle bones", "--no-jiggle"),
    describeArgument(&T::omitsFlexes, "no_flexes", "Write no flexes", "--no-flexes"),
    describeArgument(&T::omitsLods, "no_lods", "Write no levels of detail", "--no-lods"),
    describeArgument(&T::maxTextureSize, "texture_size", "The maximum width and height of a texture",
                     "--texture-size PIXELS")
        .range(16, 4096),
    describeArgument(&T::meshes, "meshes", "Body group roles, by mesh name"),
    describeArgument(&T::jiggleChains, "jiggle_chains", "Jiggle settings, by the name of a chain's first bone"),
    describeArgument(&T::morphs, "morphs", "Roles, by the name of a morph target or an expression"),
    describeArgument(&T::materials, "materials", "Overrides, by material name"),
    describeArgument(&T::skins, "skins", "Additional skins").count(0, 31))

}  // namespace rigtailor::source
