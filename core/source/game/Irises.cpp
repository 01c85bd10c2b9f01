#include "core/source/game/Irises.h"

#include "core/base/Paths.h"
#include "core/formats/image/Image.h"
#include "core/formats/vmt/Vmt.h"
#include "core/math/SmoothStep.h"
#include "core/source/MaterialSearch.h"
#include "core/source/ModelConversion.h"
#include "core/source/game/FacePose.h"

namespace rigtailor::source {
namespace {

/// The distance between an iris and its eyeball, in Source units, that avoids z-fighting.
constexpr float irisLift = 0.005F;

struct IrisTexture {
    Texture texture;
    /// EyeRefract's texture includes the sclera, is opaque, and covers twice the iris size.
    bool coversEyeball = false;
};

IrisTexture createGenericIris() {
    constexpr int side = 64;
    image::Image pixels{side, side};
    for (int index = 0; index < side * side; ++index) {
        const auto [row, column] = std::div(index, side);
        const double radius = std::hypot(column + 0.5 - side / 2.0, row + 0.5 - side / 2.0) / side;
        const double brightness = smoothStep(0.14, 0.18, radius);
        for (const double value :
             {110 * brightness, 78 * brightness, 46 * brightness, 255 * smoothStep(0.4, 0.37, radius)}) {
            pixels.rgba.push_back(static_cast<std::uint8_t>(value));
        }
    }
    return {{"iris.png", image::encodePng(pixels)}};
}

/// Returns `std::nullopt` if `material` exists and has no eye shader.
std::optional<IrisTexture> loadIrisTexture(MaterialSearch& search, const std::string& material,
                                           std::span<const std::string> directories, FileSource& files) {
    const std::optional<fs::path> file = search.find(material, directories, std::array{".vmt"});
    const auto parsed =
        file ? vmt::parseVmt(files.read(*file).value_or(""), *file) : Result<vmt::Vmt>(vmt::Vmt{"eyes"});
    const vmt::Vmt description = parsed.value_or(vmt::Vmt{"eyes"});
    if (!description.shader.starts_with("eye") && description.getString("$iris").empty()) {
        return std::nullopt;
    }
    const std::optional<fs::path> texture = search.find(description.getString("$iris"), {}, std::array{".vtf"});
    std::string bytes = texture ? files.read(*texture).value_or("") : "";
    if (bytes.empty()) {
        return createGenericIris();
    }
    return IrisTexture{{formatPath(texture->filename()), std::move(bytes)},
                       description.shader.starts_with("eyerefract")};
}

/// Returns the triangles of `mesh` that have `material`, lifted along their normals, with every flex.
studio::StudioMesh extractEyeballMesh(const studio::StudioMesh& mesh, int material) {
    studio::StudioMesh result;
    std::map<std::uint32_t, std::uint32_t> newIndices;
    for (const MeshPart& part : mesh.parts) {
        for (const std::uint32_t vertex :
             std::span(mesh.indices).subspan(part.firstIndex, part.material == material ? part.indexCount : 0)) {
            const auto [entry, isNew] = newIndices.try_emplace(vertex, result.positions.size());
            result.indices.push_back(entry->second);
            if (isNew) {
                result.positions.emplace_back(mesh.positions[vertex] + irisLift * mesh.normals[vertex]);
                result.normals.push_back(mesh.normals[vertex]);
                result.influences.append_range(mesh.getInfluences(vertex));
                result.influenceStarts.push_back(static_cast<std::uint32_t>(result.influences.size()));
            }
        }
    }
    for (const studio::StudioFlex& flex : mesh.flexes) {
        studio::StudioFlex& copy = result.flexes.emplace_back(flex.name);
        for (const studio::FlexDelta& delta : flex.deltas) {
            if (const auto found = newIndices.find(delta.vertex); found != newIndices.end()) {
                copy.deltas.push_back({found->second, delta.position, delta.normal});
            }
        }
    }
    return result;
}

}  // namespace

Irises::Irises(const mdl::ModelAppearance& appearance, std::span<const int> skin, const fs::path& modelFile,
               ReadContext& context) {
    const studio::StudioModel& model = appearance.model;
    if (appearance.eyeballs.empty()) {
        return;
    }
    m_geometry = {.bones = model.bones, .isYUp = model.isYUp};
    MaterialSearch search(modelFile, context);
    for (mdl::Eyeball eyeball : appearance.eyeballs) {
        if (eyeball.material < 0 || eyeball.material >= std::ssize(model.materials)) {
            continue;
        }
        const std::string& name = model.materials[skin.empty() ? eyeball.material : skin[eyeball.material]];
        std::optional<IrisTexture> iris = loadIrisTexture(search, name, model.materialDirectories, context.files);
        if (!iris) {
            continue;
        }
        eyeball.irisSize *= iris->coversEyeball ? 2 : 1;
        const Material material{.name = name + " iris",
                                .texture = static_cast<int>(m_textures.size()),
                                .alphaMode = iris->coversEyeball ? AlphaMode::Opaque : AlphaMode::Blend,
                                .textureMapping = {.wrapU = TextureWrap::Clamp, .wrapV = TextureWrap::Clamp}};
        m_textures.push_back(std::move(iris->texture));
        for (const int source : eyeball.meshes) {
            if (studio::StudioMesh mesh = extractEyeballMesh(model.meshes[source], eyeball.material);
                !mesh.indices.empty()) {
                mesh.name = eyeball.name + " iris";
                mesh.parts = {
                    {0, static_cast<std::uint32_t>(mesh.indices.size()), static_cast<int>(m_materials.size())}};
                m_geometry.meshes.push_back(std::move(mesh));
                m_sourceMeshes.push_back(source);
                m_eyeballs.push_back(eyeball);
                m_materials.push_back(material);
            }
        }
    }
}

Model Irises::buildModel(const mdl::FlexRules& rules, const mdl::FlexValues& values) const {
    studio::StudioModel geometry = m_geometry;
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(geometry.bones);
    for (auto&& [mesh, eyeball] : std::views::zip(geometry.meshes, m_eyeballs)) {
        const Matrix3d gaze = modelFromBone[eyeball.bone].linear() * computeGazeAxes(eyeball, rules, values);
        const Vector3d center = modelFromBone[eyeball.bone] * eyeball.center;
        for (const Vector3f& position : mesh.positions) {
            const Vector3d offset = gaze.transpose() * (position.cast<double>() - center) / eyeball.irisSize;
            mesh.uvs.emplace_back(Eigen::Vector2d(0.5 - offset.x(), 0.5 + offset.y()).cast<float>());
        }
    }
    Model model = toModel(geometry, FileFormat::None);
    model.materials = m_materials;
    model.textures = m_textures;
    return model;
}

}  // namespace rigtailor::source
