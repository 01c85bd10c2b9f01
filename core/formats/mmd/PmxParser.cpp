#include "core/formats/mmd/MmdCursor.h"
#include "core/formats/mmd/MmdLimits.h"
#include "core/formats/mmd/TextConverter.h"

namespace rigtailor::mmd {
namespace {

/// The header fields that determine the layout of the records. The sizes are those of an index, in bytes.
struct PmxLayout {
    std::uint8_t isUtf8;
    std::uint8_t extraUvCount;
    std::uint8_t vertexSize;
    std::uint8_t textureSize;
    std::uint8_t materialSize;
    std::uint8_t boneSize;
    std::uint8_t morphSize;
    std::uint8_t bodySize;
};

namespace pmxBoneFlag {
constexpr unsigned tailIsBone = 0x1;
constexpr unsigned ik = 0x20;
constexpr unsigned modelSpaceAppend = 0x80;
constexpr unsigned appendRotation = 0x100;
constexpr unsigned appendTranslation = 0x200;
constexpr unsigned fixedAxis = 0x400;
constexpr unsigned localAxes = 0x800;
constexpr unsigned afterPhysics = 0x1000;
constexpr unsigned externalParent = 0x2000;
}  // namespace pmxBoneFlag

class PmxParser {
public:
    PmxParser(std::string_view bytes, const fs::path& path) : m_cursor(bytes, path), m_file{.path = path} {}

    Result<MmdFile> parse() && {
        RT_TRY(const float version, readHeader());
        readVertices();
        m_file.indices.resize(m_cursor.readCount("triangles", m_layout.vertexSize));
        std::ranges::generate(m_file.indices, [&] { return readVertexIndex(); });
        m_textures.resize(m_cursor.readCount("textures", 4, limits::importedObjects));
        std::ranges::generate(m_textures, [&] { return readText(); });
        m_file.materials.resize(m_cursor.readCount("materials", 80, limits::importedObjects));
        std::ranges::generate(m_file.materials, [&] { return readMaterial(); });
        m_file.bones.resize(m_cursor.readCount("bones", 28, limits::bones));
        std::ranges::generate(m_file.bones, [&, index = 0]() mutable { return readBone(index++); });
        m_file.morphs.resize(m_cursor.readCount("morphs", 14, mmdRecordLimit));
        std::ranges::generate(m_file.morphs, [&] { return readMorph(); });
        skipDisplayFrames();
        readPhysics();
        // Some editors omit the last count in version 2.1.
        if (version > 2 && !m_cursor.isAtEnd()) {
            skipSoftBodies();
        }
        RT_CHECK(m_cursor.getStatus());
        return std::move(m_file);
    }

private:
    /// Returns the version.
    Result<float> readHeader() {
        if (!m_cursor.take(4).starts_with("PMX")) {
            m_cursor.setError("it does not start with the signature of PMX or PMD");
        }
        const auto version = m_cursor.read<float>();
        const size_t fieldCount = m_cursor.read<std::uint8_t>();
        m_layout = m_cursor.read<PmxLayout>();
        RT_CHECK(m_cursor.getStatus());
        if (!(version > 1.99F && version < 2.11F)) {
            return makeError("mmd.version", {m_file.path},
                             "This is PMX version {}. Save the model as version 2.0 or 2.1.", version);
        }
        const auto isIndexSize = [](int size) { return size == 1 || size == 2 || size == 4; };
        const auto fields = std::bit_cast<std::array<std::uint8_t, sizeof(PmxLayout)>>(m_layout);
        if (fieldCount < fields.size() || m_layout.isUtf8 > 1 || m_layout.extraUvCount > 4 ||
            !std::ranges::all_of(fields | std::views::drop(2), isIndexSize)) {
            return makeMalformedMmdError(m_file.path, "its header has an invalid encoding, UV count or index size");
        }
        m_cursor.take(fieldCount - fields.size());
        m_file.metadata.title = readName();
        m_file.metadata.comment = readName();
        return version;
    }

    std::string readText() {
        const std::string_view bytes = m_cursor.take(m_cursor.read<std::uint32_t>());
        return m_layout.isUtf8 != 0 ? std::string(bytes) : m_fromUtf16.convert(bytes);
    }

    /// Reads a Japanese and an English text, and returns the first that is not empty.
    std::string readName() {
        std::string japanese = readText();
        std::string english = readText();
        return japanese.empty() ? std::move(english) : std::move(japanese);
    }

    int readIndex(int size) {
        if (size == 4) {
            return m_cursor.read<std::int32_t>();
        }
        return size == 2 ? m_cursor.read<std::int16_t>() : int{m_cursor.read<std::int8_t>()};
    }

    /// Unlike the other indices, a vertex index is unsigned.
    std::uint32_t readVertexIndex() {
        return static_cast<std::uint32_t>(readIndex(m_layout.vertexSize)) & (~0U >> (32 - 8 * m_layout.vertexSize));
    }

    void countUnread(const char* feature) { ++m_file.unreadFeatures[feature]; }

    void readWeights(std::array<BoneWeight, 4>& weights) {
        enum Deformation : std::uint8_t { Bdef1, Bdef2, Bdef4, Sdef, Qdef };
        const auto deformation = m_cursor.read<Deformation>();
        if (deformation > Qdef) {
            m_cursor.setError(std::format("a vertex has the unknown deformation type {}", int{deformation}));
            return;
        }
        const size_t boneCount = std::array<size_t, 5>{1, 2, 4, 2, 4}[deformation];
        for (BoneWeight& influence : std::span(weights).first(boneCount)) {
            influence = {readIndex(m_layout.boneSize), 1};
        }
        if (boneCount == 2) {
            weights[0].weight = m_cursor.read<float>();
            weights[1].weight = 1 - weights[0].weight;
        } else if (boneCount == 4) {
            std::ranges::for_each(weights, [&](BoneWeight& influence) { influence.weight = m_cursor.read<float>(); });
        }
        m_cursor.take(deformation == Sdef ? 36 : 0);
        if (deformation >= Sdef) {
            countUnread(deformation == Sdef ? "SDEF deformation" : "QDEF deformation");
        }
    }

    void readVertices() {
        m_file.vertices.resize(m_cursor.readCount("vertices", 38 + 16 * m_layout.extraUvCount, limits::vertices));
        m_file.extraUvSets.resize(m_layout.extraUvCount);
        for (MmdVertex& vertex : m_file.vertices) {
            vertex = m_cursor.readVertexSurface();
            for (std::vector<Vector4f>& uvSet : m_file.extraUvSets) {
                const Vector4f uv = m_cursor.readFloats<4>();
                uvSet.push_back(uv.allFinite() ? uv : Vector4f::Zero());
            }
            readWeights(vertex.weights);
            m_cursor.take(4);  // Edge scale.
        }
    }

    std::string readTextureReference() {
        const int index = readIndex(m_layout.textureSize);
        constexpr size_t maxReferenceBytes = 4096;  // Each material stores a copy.
        return index >= 0 && index < std::ssize(m_textures) ? m_textures[index].substr(0, maxReferenceBytes) : "";
    }

    MmdMaterial readMaterial() {
        enum SphereMode : std::uint8_t { Off, Multiply, Add, SubTexture };
        MmdMaterial material{.name = readName(), .diffuse = m_cursor.readFloats<4>()};
        m_cursor.take(16);  // Specular color and exponent.
        material.ambient = m_cursor.readFloats<3>();
        const unsigned flags = m_cursor.read<std::uint8_t>();
        material.isDoubleSided = (flags & 0x1U) != 0;
        material.edgeColor = m_cursor.readFloats<4>().head<3>();
        const auto edgeSize = m_cursor.read<float>();
        material.edgeSize = (flags & 0x10U) != 0 ? edgeSize : 0;
        material.texture = readTextureReference();
        const std::string sphereTexture = readTextureReference();
        if (const auto mode = m_cursor.read<SphereMode>(); mode == Multiply || mode == Add) {
            material.sphereTexture = sphereTexture;
            material.sphereBlend = mode == Add ? SphereBlend::Add : SphereBlend::Multiply;
        } else if (mode == SubTexture && !sphereTexture.empty()) {
            countUnread("sub-texture");
        }
        if (m_cursor.read<std::uint8_t>() == 0) {
            material.toonTexture = readTextureReference();
        } else if (const int sharedIndex = m_cursor.read<std::uint8_t>(); sharedIndex < 10) {
            material.toonTexture = std::format("toon{:02}.bmp", sharedIndex + 1);
        }
        readText();  // Memo.
        material.indexCount = m_cursor.read<std::uint32_t>();
        return material;
    }

    MmdIk readIk() {
        MmdIk ik{readIndex(m_layout.boneSize), m_cursor.read<std::int32_t>(), m_cursor.read<float>()};
        ik.links.resize(m_cursor.checkCount(m_cursor.read<std::uint32_t>(), 2, mmdIkLinkLimit));
        for (MmdIkLink& link : ik.links) {
            link.bone = readIndex(m_layout.boneSize);
            if (m_cursor.read<std::uint8_t>() != 0) {
                const AlignedBox3f range = m_cursor.readAngleLimits();
                link.angleLimits.emplace(range.min().cwiseMin(range.max()), range.min().cwiseMax(range.max()));
            }
        }
        return ik;
    }

    MmdBone readBone(int index) {
        MmdBone bone{readText(), readText(), m_cursor.readPosition(), readIndex(m_layout.boneSize)};
        const auto layer = m_cursor.read<std::int32_t>();
        const auto hasFlag = [flags = m_cursor.read<std::uint16_t>()](unsigned flag) { return (flags & flag) != 0; };
        bone.evaluationOrder = {hasFlag(pmxBoneFlag::afterPhysics) ? 1 : 0, layer, index};
        m_cursor.take(hasFlag(pmxBoneFlag::tailIsBone) ? m_layout.boneSize : 12);
        if (hasFlag(pmxBoneFlag::appendRotation | pmxBoneFlag::appendTranslation)) {
            bone.append = {readIndex(m_layout.boneSize), m_cursor.read<float>(), hasFlag(pmxBoneFlag::appendRotation),
                           hasFlag(pmxBoneFlag::appendTranslation), hasFlag(pmxBoneFlag::modelSpaceAppend)};
        }
        // These fields affect only MikuMikuDance's gizmos and links to other models.
        m_cursor.take(hasFlag(pmxBoneFlag::fixedAxis) ? 12 : 0);
        m_cursor.take(hasFlag(pmxBoneFlag::localAxes) ? 24 : 0);
        m_cursor.take(hasFlag(pmxBoneFlag::externalParent) ? 4 : 0);
        if (hasFlag(pmxBoneFlag::ik)) {
            bone.iks.push_back(readIk());
        }
        return bone;
    }

    MmdMorph readMorph() {
        enum MorphType : std::uint8_t { Group, Vertex, Bone, Uv, Material = 8, Flip, Impulse };
        MmdMorph morph{readName()};
        m_cursor.take(1);  // Panel.
        const auto type = m_cursor.read<MorphType>();
        const size_t count = m_cursor.read<std::uint32_t>();
        const auto skipOffsets = [&](const char* feature, size_t recordBytes) {
            m_cursor.take(count * recordBytes);
            countUnread(feature);
        };
        if (type == Group) {
            morph.members.resize(m_cursor.checkCount(count, 5));
            std::ranges::generate(
                morph.members, [&] { return MmdMorphMember{readIndex(m_layout.morphSize), m_cursor.read<float>()}; });
        } else if (type == Vertex) {
            morph.offsets.resize(m_cursor.checkCount(count, 13));
            std::ranges::generate(morph.offsets,
                                  [&] { return MmdMorphOffset{readVertexIndex(), m_cursor.readPosition()}; });
        } else if (type == Bone) {
            skipOffsets("bone morph", m_layout.boneSize + 28);
        } else if (type < Material) {
            skipOffsets("UV morph", m_layout.vertexSize + 16);
        } else if (type == Material) {
            skipOffsets("material morph", m_layout.materialSize + 113);
        } else if (type == Flip) {
            skipOffsets("flip morph", m_layout.morphSize + 4);
        } else if (type == Impulse) {
            skipOffsets("impulse morph", m_layout.bodySize + 25);
        } else {
            m_cursor.setError(std::format("morph '{}' has the unknown type {}", morph.name, int{type}));
        }
        return morph;
    }

    void skipDisplayFrames() {
        for (size_t count = m_cursor.readCount("display frames", 13); count > 0; --count) {
            readName();
            m_cursor.take(1);
            for (size_t itemCount = m_cursor.checkCount(m_cursor.read<std::uint32_t>(), 2); itemCount > 0;
                 --itemCount) {
                m_cursor.take(m_cursor.read<std::uint8_t>() == 0 ? m_layout.boneSize : m_layout.morphSize);
            }
        }
    }

    void readPhysics() {
        m_file.bodies.resize(m_cursor.readCount("rigid bodies", 70, mmdRecordLimit));
        for (MmdRigidBody& body : m_file.bodies) {
            readName();
            body = m_cursor.readRigidBody(readIndex(m_layout.boneSize));
        }
        m_file.joints.resize(m_cursor.readCount("joints", 107, mmdRecordLimit));
        for (MmdJoint& joint : m_file.joints) {
            readName();
            m_cursor.take(1);  // Type.
            joint = m_cursor.readJoint({readIndex(m_layout.bodySize), readIndex(m_layout.bodySize)});
        }
    }

    void skipSoftBodies() {
        constexpr size_t parameterBytes = 125;
        for (size_t count = m_cursor.readCount("soft bodies", parameterBytes); count > 0; --count) {
            readName();
            m_cursor.take(parameterBytes + m_layout.materialSize);
            m_cursor.take(size_t{m_cursor.read<std::uint32_t>()} * (m_layout.bodySize + m_layout.vertexSize + 1));
            m_cursor.take(size_t{m_cursor.read<std::uint32_t>()} * m_layout.vertexSize);
            countUnread("soft body");
        }
    }

    MmdCursor m_cursor;
    MmdFile m_file;
    PmxLayout m_layout{};
    TextConverter m_fromUtf16{"UTF-16LE", "UTF-8"};
    std::vector<std::string> m_textures;
};

}  // namespace

Result<MmdFile> parsePmx(std::string_view bytes, const fs::path& path) {
    return PmxParser(bytes, path).parse();
}

}  // namespace rigtailor::mmd
