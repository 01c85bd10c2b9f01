#include "core/source/SourceMaterials.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/vmt/Vmt.h"
#include "core/source/MaterialSearch.h"
#include "core/source/port/materials/VmtMaterial.h"

#include <algorithm>
#include <array>

namespace rigtailor::source {
namespace {

constexpr std::array vmtExtension{".vmt"};
constexpr std::array imageExtensions{".vtf", ".tga", ".png", ".jpg", ".jpeg", ".bmp"};
constexpr int maxPatchDepth = 10;

class MaterialLoader {
public:
    MaterialLoader(Model& model, std::span<const std::string> directories, const fs::path& modelFile,
                   ReadContext& context)
        : m_directories(directories), m_search(modelFile, context), m_context(context),
          m_converter(model, [this](std::string_view path) { return loadVmtTexture(path); }) {}

    /// Returns false if a file that `material` requires is missing.
    bool loadMaterial(Material& material) {
        const std::optional<fs::path> file = m_search.find(material.name, m_directories, vmtExtension);
        if (const std::optional<vmt::Vmt> vmt = file ? readPatchedVmt(*file) : std::nullopt) {
            return m_converter.convertMaterial(*vmt, material);
        }
        material.textureFileName = formatPath(parseFileReference(material.name).filename()) + ".vmt";
        const std::optional<Texture> texture = loadImage(m_search.find(material.name, m_directories, imageExtensions));
        if (texture) {
            m_converter.setBaseTexture(*texture, material);
        }
        return texture.has_value();
    }

private:
    /// A material error is downgraded to a warning, so that the model still loads.
    void addWarning(Diagnostic diagnostic) {
        diagnostic.severity = Severity::Warning;
        m_context.diagnostics.push_back(std::move(diagnostic));
    }

    std::optional<vmt::Vmt> readPatchedVmt(fs::path file) {
        std::map<std::string, std::string> patched;
        std::string proxies;
        for (int depth = 0; depth < maxPatchDepth; ++depth) {
            Result<std::string> bytes = m_context.files.read(file);
            Result<vmt::Vmt> vmt = bytes ? vmt::parseVmt(*std::move(bytes), file) : bytes.error();
            if (!vmt) {
                addWarning(vmt.error());
                return std::nullopt;
            }
            std::string_view included = vmt->shader == "patch" ? vmt->getString("include") : "";
            if (startsWithIgnoringCase(included, "materials/") || startsWithIgnoringCase(included, "materials\\")) {
                included.remove_prefix(included.find_first_of("/\\"));
            }
            const std::optional<fs::path> base = m_search.find(included, {}, vmtExtension);
            const bool hasInclude = !included.empty();
            patched.merge(vmt->parameters);
            proxies = proxies.empty() ? vmt->proxies : proxies;
            if (!base) {
                // A patch of a missing stock material is usable only if it sets `$basetexture`.
                const bool isUsable = !hasInclude || patched.contains("$basetexture");
                return isUsable ? std::optional(vmt::Vmt{vmt->shader, patched, proxies}) : std::nullopt;
            }
            file = *base;
        }
        addWarning(makeError("vmt.patch-cycle", {file},
                             "This patch includes itself, or too long a chain of patches. Correct its 'include'."));
        return std::nullopt;
    }

    std::optional<Texture> loadVmtTexture(std::string_view path) {
        const auto findByName = [&] {
            return m_search.find(formatPath(parseFileReference(path).filename()), m_directories, imageExtensions);
        };
        return loadImage(m_search.find(path, {}, imageExtensions).or_else(findByName));
    }

    std::optional<Texture> loadImage(const std::optional<fs::path>& file) {
        if (!file) {
            return std::nullopt;
        }
        const auto [entry, isNew] = m_texturesByFile.try_emplace(*file);
        if (isNew) {
            if (Result<std::string> bytes = m_context.files.read(*file)) {
                entry->second = Texture{formatPath(file->filename()), *std::move(bytes)};
            } else {
                addWarning(bytes.error());
            }
        }
        return entry->second;
    }

    std::span<const std::string> m_directories;
    MaterialSearch m_search;
    ReadContext& m_context;
    VmtMaterialConverter m_converter;
    std::map<fs::path, std::optional<Texture>> m_texturesByFile;
};

}  // namespace

void loadSourceMaterials(Model& model, std::span<const std::string> materialDirectories, const fs::path& modelFile,
                         ReadContext& context) {
    std::set<int> usedMaterials;
    for (const Mesh& mesh : model.meshes) {
        usedMaterials.insert_range(mesh.parts | std::views::transform(&MeshPart::material));
    }
    usedMaterials.erase(-1);
    if (usedMaterials.empty()) {
        return;
    }
    MaterialLoader loader(model, materialDirectories, modelFile, context);
    std::vector<std::string> missing;
    for (int index = 0; index < std::ssize(model.materials) && !context.job.stop.stop_requested(); ++index) {
        // A material that no triangle uses belongs to another skin.
        if (!loader.loadMaterial(model.materials[index]) && usedMaterials.contains(index)) {
            missing.push_back(model.materials[index].name);
        }
    }
    if (!missing.empty()) {
        const auto directory = parseFileReference(materialDirectories.empty() ? "" : materialDirectories[0]);
        context.diagnostics.push_back(makeInfo("material.missing", {modelFile},
                                               "No texture was found for {} ({}). To see textures, put the VMT and VTF "
                                               "files beside the model, or in '{}' beside or above it.",
                                               formatCount(missing.size(), "material"), formatList(missing),
                                               formatPath("materials" / directory.relative_path())));
    }
}

}  // namespace rigtailor::source
