#pragma once

#include "core/formats/image/Vtf.h"
#include "core/formats/vmt/Vmt.h"
#include "core/source/SourceMaterials.h"
#include "core/source/port/PortSettings.h"
#include "core/source/port/materials/PortMaterials.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

using Rgba = std::array<std::uint8_t, 4>;

inline image::Image createSolidImage(Rgba color, int side = 8) {
    return {side, side, std::views::repeat(color, side * side) | std::views::join | std::ranges::to<std::vector>()};
}

/// Returns whether the channels of pixel `index` of `image` are within `tolerance` of `expected`.
inline bool hasColor(const image::Image& image, Rgba expected, size_t index = 0, int tolerance = 4) {
    return std::ranges::equal(std::span(image.rgba).subspan(4 * index, 4), expected,
                              [&](int actual, int level) { return std::abs(actual - level) <= tolerance; });
}

/// Converts a model with one separate triangle per used material.
struct MaterialFixture {
    TemporaryDirectory directory;
    Model model;
    source::PortSettings settings;
    source::PortMaterialRequest request{model, settings, directory.getPath("out"), "models/hero"};
    float uvScale = 1;
    std::optional<size_t> usedMaterialCount;  ///< By default, all.

    std::vector<studio::StudioMesh> meshes;
    source::PortMaterials result;
    source::PortReport report;
    Diagnostics diagnostics;
    std::vector<std::string> progressSteps;

    int addTexture(Rgba color, int side = 8) {
        model.textures.push_back({"texture.png", image::encodePng(createSolidImage(color, side))});
        return static_cast<int>(model.textures.size() - 1);
    }

    fs::path writeImage(std::string_view name, Rgba color) const {
        return directory.writeFile(name, image::encodePng(createSolidImage(color)));
    }

    /// Triangle N has an area that grows with N.
    Status convert() {
        meshes.assign(1, {});
        for (std::uint32_t index = 0; index < usedMaterialCount.value_or(model.materials.size()); ++index) {
            studio::StudioMesh& mesh = meshes.front();
            mesh.positions.insert(mesh.positions.end(), {{0, 0, 0}, {1, 0, 0}, {0, 0, static_cast<float>(index + 1)}});
            mesh.uvs.insert(mesh.uvs.end(), {{0, 0}, {uvScale, 0}, {0, uvScale}});
            mesh.indices.insert(mesh.indices.end(), {3 * index, 3 * index + 1, 3 * index + 2});
            mesh.parts.push_back({3 * index, 3, static_cast<int>(index)});
        }
        report = {};
        diagnostics.clear();
        progressSteps.clear();
        FileSource files;
        ReadContext context{
            files, diagnostics, {{}, [this](double, std::string_view step) { progressSteps.emplace_back(step); }}};
        RT_TRY(result, source::convertPortMaterials(request, meshes, report, context));
        return {};
    }

    std::string getFileBytes(const std::string& path) const {
        const auto found =
            std::ranges::find(result.files, directory.getPath("out/materials/" + path), &PlannedFile::path);
        return found == result.files.end() ? throw std::runtime_error("The port has no " + path) : found->bytes;
    }

    vmt::Vmt readVmt(const std::string& name) const {
        return unwrap(vmt::parseVmt(getFileBytes("models/hero/" + name + ".vmt"), {}));
    }

    std::string readVtf(const std::string& material, const std::string& parameter) const {
        return getFileBytes(std::string(readVmt(material).getString(parameter)) + ".vtf");
    }

    image::Image readTexture(const std::string& material, const std::string& parameter = "$basetexture") const {
        return unwrap(image::decodeVtf(readVtf(material, parameter)));
    }

    /// Loads the Source materials `names` from `materialDirectory` under `root`/materials.
    Model loadMaterials(const std::vector<std::string>& names, const std::string& root,
                        const std::string& materialDirectory) {
        Model loaded{.meshes = {{.parts = {{0, 0, 0}}}}};
        for (const std::string& name : names) {
            loaded.materials.push_back({name});
        }
        FileSource files;
        ReadContext context{files, diagnostics};
        source::loadSourceMaterials(loaded, {&materialDirectory, 1}, directory.getPath(root + "/hero.qc"), context);
        return loaded;
    }
};

}  // namespace rigtailor::test
