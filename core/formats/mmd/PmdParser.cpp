#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/mmd/MmdCursor.h"
#include "core/formats/mmd/MmdLimits.h"
#include "core/formats/mmd/TextConverter.h"

namespace rigtailor::mmd {
namespace {

class PmdParser {
public:
    PmdParser(std::string_view bytes, const fs::path& path)
        : m_cursor(bytes, path), m_file{.path = path, .format = FileFormat::Pmd} {}

    Result<MmdFile> parse() && {
        m_cursor.take(7);  // Signature and version.
        m_file.metadata.title = readName();
        m_file.metadata.comment = readName(256);
        m_file.vertices.resize(m_cursor.readCount("vertices", 38, limits::vertices));
        std::ranges::generate(m_file.vertices, [&] { return readVertex(); });
        m_file.indices.resize(m_cursor.readCount("triangles", 2));
        std::ranges::generate(m_file.indices, [&] { return m_cursor.read<std::uint16_t>(); });
        m_file.materials.resize(m_cursor.readCount("materials", 70, limits::importedObjects));
        std::ranges::generate(m_file.materials, [&] { return readMaterial(); });
        m_file.bones.resize(m_cursor.readCount<std::uint16_t>("bones", 39, limits::bones));
        std::ranges::generate(m_file.bones, [&] { return readBone(); });
        readIks();
        readMorphs();
        m_cursor.take(2 * m_cursor.readCount<std::uint8_t>("display frames", 2));
        const size_t displayFrameCount = m_cursor.readCount<std::uint8_t>("display frames", 50);
        m_cursor.take(50 * displayFrameCount);
        m_cursor.take(3 * m_cursor.readCount("display frames", 3));
        // Each of the remaining sections was added by a later version of MikuMikuDance.
        if (!m_cursor.isAtEnd() && m_cursor.read<std::uint8_t>() != 0) {
            readEnglishNames(displayFrameCount);
        }
        readToonTextures();
        if (!m_cursor.isAtEnd()) {
            readPhysics();
        }
        RT_CHECK(m_cursor.getStatus());
        return std::move(m_file);
    }

private:
    std::string readName(size_t byteCount = 20) { return m_fromShiftJis.convert(m_cursor.readPaddedString(byteCount)); }
    BoneIndex readBoneIndex() { return m_cursor.read<std::int16_t>(); }

    MmdVertex readVertex() {
        MmdVertex vertex = m_cursor.readVertexSurface();
        const std::array bones{readBoneIndex(), readBoneIndex()};
        const float weight = static_cast<float>(m_cursor.read<std::uint8_t>()) / 100;
        vertex.weights = {{{bones[0], weight}, {bones[1], 1 - weight}}};
        m_cursor.take(1);  // Edge flag.
        return vertex;
    }

    MmdMaterial readMaterial() {
        MmdMaterial material{.diffuse = m_cursor.readFloats<4>()};
        material.isDoubleSided = material.diffuse.w() < 1;
        m_cursor.take(16);  // Specular exponent and color.
        material.ambient = m_cursor.readFloats<3>();
        m_toonIndices.push_back(m_cursor.read<std::uint8_t>());
        material.edgeSize = m_cursor.read<std::uint8_t>() != 0 ? 1 : 0;
        material.indexCount = m_cursor.read<std::uint32_t>();
        // The field is "texture*sphere", or either name alone. A sphere map's extension selects its blend mode.
        const std::string references = readName();
        for (const std::string_view reference : split(references, '*')) {
            const std::string lowerCase = toLowerCase(reference);
            if (lowerCase.ends_with(".sph") || lowerCase.ends_with(".spa") || !material.texture.empty()) {
                material.sphereTexture = reference;
                material.sphereBlend = lowerCase.ends_with(".spa") ? SphereBlend::Add : SphereBlend::Multiply;
            } else {
                material.texture = reference;
            }
        }
        return material;
    }

    MmdBone readBone() {
        constexpr int followsRotationType = 5;
        constexpr int followsPartialRotationType = 9;
        MmdBone bone{.name = readName(), .parent = readBoneIndex()};
        const BoneIndex tail = readBoneIndex();
        const int type = m_cursor.read<std::uint8_t>();
        const int parameter = m_cursor.read<std::int16_t>();
        bone.position = m_cursor.readPosition();
        if (type == followsRotationType) {
            bone.append = {parameter, 1, true};
        } else if (type == followsPartialRotationType) {
            bone.append = {tail, static_cast<float>(parameter) / 100, true};
        }
        bone.evaluationOrder = {1, 0, 0};  // After all IK constraints.
        return bone;
    }

    void readIks() {
        const auto count = static_cast<int>(m_cursor.readCount<std::uint16_t>("IK chains", 11));
        for (int index = 0; index < count; ++index) {
            const BoneIndex owner = readBoneIndex();
            MmdIk ik{readBoneIndex()};
            ik.links.resize(m_cursor.checkCount(m_cursor.read<std::uint8_t>(), 2));
            ik.iterationCount = m_cursor.read<std::uint16_t>();
            ik.maxStepAngle = 4 * m_cursor.read<float>();
            for (MmdIkLink& link : ik.links) {
                link.bone = readBoneIndex();
                // PMD stores no limits: MikuMikuDance recognizes a knee by its name.
                if (isBone(link.bone) && m_file.bones[link.bone].name.contains("ひざ")) {
                    link.angleLimits.emplace(Vector3f(toRadians(0.5F), 0, 0), Vector3f(toRadians(180.0F), 0, 0));
                }
            }
            if (isBone(owner)) {
                m_file.bones[owner].iks.push_back(std::move(ik));
                m_file.bones[owner].evaluationOrder = {0, 0, index};
            }
        }
    }

    /// The first morph lists the vertices that the others index.
    void readMorphs() {
        std::vector<MmdMorphOffset> baseOffsets;
        for (size_t index = 0, count = m_cursor.readCount<std::uint16_t>("morphs", 25); index < count; ++index) {
            MmdMorph morph{readName()};
            morph.offsets.resize(m_cursor.checkCount(m_cursor.read<std::uint32_t>(), 16));
            m_cursor.take(1);  // Panel.
            for (auto& [vertex, delta] : morph.offsets) {
                vertex = m_cursor.read<std::uint32_t>();
                delta = m_cursor.readPosition();
                if (index > 0) {
                    vertex = vertex < baseOffsets.size() ? baseOffsets[vertex].vertex : ~0U;
                }
            }
            if (index == 0) {
                baseOffsets = std::move(morph.offsets);
            } else {
                m_file.morphs.push_back(std::move(morph));
            }
        }
    }

    void readEnglishNames(size_t displayFrameCount) {
        m_cursor.take(20 + 256);
        for (MmdBone& bone : m_file.bones) {
            bone.englishName = readName();
        }
        m_cursor.take(20 * m_file.morphs.size() + 50 * displayFrameCount);
    }

    void readToonTextures() {
        std::array<std::string, 10> references;
        const bool hasTable = !m_cursor.isAtEnd();
        for (size_t index = 0; index < references.size(); ++index) {
            references[index] = hasTable ? readName(100) : std::format("toon{:02}.bmp", index + 1);
        }
        for (auto&& [material, index] : std::views::zip(m_file.materials, m_toonIndices)) {
            material.toonTexture = index < references.size() ? references[index] : "";
        }
    }

    void readPhysics() {
        m_file.bodies.resize(m_cursor.readCount("rigid bodies", 83, mmdRecordLimit));
        for (MmdRigidBody& body : m_file.bodies) {
            m_cursor.take(20);
            body = m_cursor.readRigidBody(readBoneIndex());
            if (isBone(body.bone)) {
                body.position += m_file.bones[body.bone].position;
            }
        }
        m_file.joints.resize(m_cursor.readCount("joints", 124, mmdRecordLimit));
        for (MmdJoint& joint : m_file.joints) {
            m_cursor.take(20);
            joint = m_cursor.readJoint({m_cursor.read<std::int32_t>(), m_cursor.read<std::int32_t>()});
        }
    }

    bool isBone(BoneIndex bone) const { return bone >= 0 && bone < std::ssize(m_file.bones); }

    MmdCursor m_cursor;
    MmdFile m_file;
    TextConverter m_fromShiftJis{"CP932", "UTF-8"};
    std::vector<std::uint8_t> m_toonIndices;  ///< One per material.
};

}  // namespace

Result<MmdFile> parsePmd(std::string_view bytes, const fs::path& path) {
    return PmdParser(bytes, path).parse();
}

}  // namespace rigtailor::mmd
