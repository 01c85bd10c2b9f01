#include "tests/core/formats/mmd/MmdBuilder.h"

#include "core/base/TextEncoding.h"
#include "core/formats/mmd/TextConverter.h"

namespace rigtailor::test {
namespace {

struct MmdSampleBone {
    const char* name;
    int parent;
    std::array<float, 3> position;
};

enum MmdSampleBoneIndex { Center, Thigh, Knee, Ankle, LegIk, DeformThigh, LowerHair, UpperHair };

constexpr auto mmdSampleBones = std::to_array<MmdSampleBone>({{"センター", -1, {0, 8, 0}},
                                                              {"左足", Center, {1, 10, 0}},
                                                              {"左ひざ", Thigh, {1, 5, 0}},
                                                              {"左足首", Knee, {1, 1, 0}},
                                                              {"左足ＩＫ", -1, {1, 1, 0}},
                                                              {"左足D", Center, {1, 10, 0}},
                                                              {"髪２", UpperHair, {0, 12, 2}},
                                                              {"髪１", Center, {0, 14, 2}}});

struct MmdWriter {
    MmdBuilder settings;
    std::string bytes;

    void addBytes(const void* data, size_t byteCount) { bytes.append(static_cast<const char*>(data), byteCount); }
    void addZeros(size_t byteCount) { bytes.append(byteCount, '\0'); }
    void addFloats(std::initializer_list<float> values) { addBytes(values.begin(), 4 * values.size()); }

    void addIntegers(int size, std::initializer_list<int> values) {
        for (const int value : values) {
            addBytes(&value, size);
        }
    }

    void addIndices(std::initializer_list<int> values) { addIntegers(settings.indexSize, values); }

    void addText(const std::string& text) {
        const std::string encoded = settings.isUtf8 ? text : encodeText(text, {TextEncoding::Units::Utf16LittleEndian});
        addIntegers(4, {static_cast<int>(encoded.size())});
        bytes += encoded;
    }

    /// Adds a Japanese name and an empty English one.
    void addName(const std::string& name) {
        addText(name);
        addText("");
    }

    void addShiftJis(const std::string& text, size_t byteCount = 20) {
        std::string field = mmd::TextConverter("UTF-8", "CP932").convert(text) + '\0';
        field.resize(byteCount, '\xFD');
        bytes += field;
    }

    /// The triangle faces -Z, the front of an MMD model.
    void addVertexSurface(int vertex) {
        addFloats({vertex == 2 ? 2.0F : 1.0F, vertex == 0 ? 5.0F : 10.0F, -1, 0, 0, -1, 0.25F, 0.5F});
    }

    /// Adds a capsule of radius 0.5 and length 2, centered one unit below `bone`.
    void addRigidBody(int bone, bool isRelativeToBone) {
        const auto [x, y, z] = isRelativeToBone ? std::array<float, 3>{} : mmdSampleBones[bone].position;
        addIntegers(1, {bone == Center ? 0 : 1, 1, 0, 2});
        addFloats({0.5F, 2, 0, x, y - 1, z, 0, 0, 0, 1, 0.5F, 0.5F, 0, 0});
        addIntegers(1, {bone == Center ? 0 : 1});
    }

    void addJoint() {
        addZeros(48);
        addFloats({-0.5F, 0, -0.25F, 0.5F, 0, 0.25F, 0, 0, 0, 50, 50, 50});
    }

    void addPmxVertices() {
        addIntegers(4, {3});
        for (int vertex = 0; vertex < 3; ++vertex) {
            addVertexSurface(vertex);
            for (int uvSet = 0; uvSet < settings.extraUvCount; ++uvSet) {
                addFloats({0.5F, 0.75F, 0, 0});
            }
            addIntegers(1, {vertex + 1});  // BDEF2, BDEF4 and SDEF.
            addIndices({Thigh, Knee});
            if (vertex == 1) {
                addIndices({-1, Thigh});
                addFloats({0.5F, 0.25F, 0, 0.25F});
            } else {
                addFloats({0.75F});
            }
            addZeros(vertex == 2 ? 40 : 4);
        }
    }

    void addPmxBones() {
        addIntegers(4, {static_cast<int>(mmdSampleBones.size())});
        for (int index = 0; const auto& [name, parent, position] : mmdSampleBones) {
            addName(name);
            addBytes(position.data(), 12);
            addIndices({index == Center ? settings.rootParent : parent});
            addIntegers(4, {index == DeformThigh ? 1 : 0});
            addIntegers(2, {(index == LegIk ? 0x20 : 0) | (index == DeformThigh ? 0x100 : 0)});
            addZeros(12);
            if (index == DeformThigh) {
                addIndices({Thigh});
                addFloats({1});
            } else if (index == LegIk) {
                addIndices({Ankle});
                addIntegers(4, {40});
                addFloats({2});
                addIntegers(4, {2});
                addIndices({Knee});
                addIntegers(1, {1});
                addFloats({-3.14F, 0, 0, -0.0087F, 0, 0});
                addIndices({Thigh});
                addIntegers(1, {0});
            }
            ++index;
        }
    }

    void addPmxMorphs() {
        addIntegers(4, {3});
        for (int type = 0; const char* name : {"にっこり", "あ", "骨"}) {
            addName(name);
            addIntegers(1, {4, type});
            addIntegers(4, {1});
            addIndices({type == 0 ? 1 : 0});
            addFloats({type == 0 ? 0.5F : 0});
            if (type > 0) {
                addFloats({0, 1});
            }
            addZeros(type++ == 2 ? 16 : 0);
        }
    }

    void addPmdBones() {
        addIntegers(2, {static_cast<int>(mmdSampleBones.size())});
        for (int index = 0; const auto& [name, parent, position] : mmdSampleBones) {
            addShiftJis(name);
            addIntegers(2, {index == Center ? settings.rootParent : parent, 0});
            addIntegers(1, {index++ == DeformThigh ? 5 : 1});
            addIntegers(2, {Thigh});
            addBytes(position.data(), 12);
        }
        addIntegers(2, {1, LegIk, Ankle});
        addIntegers(1, {2, 40, 0});
        addFloats({0.5F});
        addIntegers(2, {Knee, Thigh});
    }
};

}  // namespace

std::string MmdBuilder::buildPmx() const {
    MmdWriter out{*this, "PMX "};
    out.addFloats({version});
    out.addIntegers(
        1, {8, isUtf8 ? 1 : 0, extraUvCount, indexSize, indexSize, indexSize, indexSize, indexSize, indexSize});
    out.addName("人形");
    out.addName("説明");
    out.addPmxVertices();
    out.addIntegers(4, {3});
    out.addIndices({0, 1, 2});
    out.addIntegers(4, {1});
    out.addText(texture);
    out.addIntegers(4, {1});
    out.addName("肌");
    out.addFloats({1, 1, 1, 1, 0, 0, 0, 5, 0.5F, 0.5F, 0.5F});
    out.addIntegers(1, {0x10});
    out.addFloats({0, 0, 0, 1, 1});
    out.addIndices({0, 0});
    out.addIntegers(1, {2, 1, 0});  // An additive sphere map and the first shared toon texture.
    out.addIntegers(4, {0, 3});
    out.addPmxBones();
    out.addPmxMorphs();
    out.addIntegers(4, {0, 3});
    for (const int bone : {Center, UpperHair, LowerHair}) {
        out.addName("剛体");
        out.addIndices({bone});
        out.addRigidBody(bone, false);
    }
    out.addIntegers(4, {1});
    out.addName("関節");
    out.addZeros(1);
    out.addIndices({1, 2});
    out.addJoint();
    out.addZeros(version > 2 ? 4 : 0);
    return out.bytes;
}

std::string MmdBuilder::buildPmd() const {
    MmdWriter out{*this, "Pmd"};
    out.addFloats({1});
    out.addShiftJis("人形");
    out.addShiftJis("説明", 256);
    out.addIntegers(4, {3});
    for (int vertex = 0; vertex < 3; ++vertex) {
        out.addVertexSurface(vertex);
        out.addIntegers(2, {Thigh, Knee, 75});
    }
    out.addIntegers(4, {3});
    out.addIntegers(2, {0, 1, 2});
    out.addIntegers(4, {1});
    out.addFloats({1, 1, 1, 1, 5, 0, 0, 0, 0.5F, 0.5F, 0.5F});
    out.addIntegers(1, {0, 1});
    out.addIntegers(4, {3});
    out.addShiftJis(texture + "*skin.spa");
    out.addPmdBones();
    out.addIntegers(2, {2});
    for (const char* name : {"base", "あ"}) {
        out.addShiftJis(name);
        out.addIntegers(4, {1});
        out.addZeros(5);
        out.addFloats({0, 0, 1});
    }
    out.addZeros(7);
    for (int toon = 0; toon < 10; ++toon) {
        out.addShiftJis("toon01.bmp", 100);
    }
    out.addIntegers(4, {3});
    for (const int bone : {Center, UpperHair, LowerHair}) {
        out.addShiftJis("剛体");
        out.addIntegers(2, {bone});
        out.addRigidBody(bone, true);
    }
    out.addIntegers(4, {1});
    out.addShiftJis("関節");
    out.addIntegers(4, {1, 2});
    out.addJoint();
    return out.bytes;
}

std::string VmdBuilder::build() const {
    MmdWriter out{{}, "Vocaloid Motion Data 0002"};
    out.addZeros(25);
    out.addIntegers(4, {static_cast<int>(boneKeys.size())});
    for (const BoneKey& key : boneKeys) {
        out.addShiftJis(key.bone, 15);
        out.addIntegers(4, {key.frame});
        out.addBytes(key.translation.data(), 12);
        out.addBytes(key.rotation.data(), 16);
        for (size_t byte = 0; byte < 64; ++byte) {
            // MikuMikuDance stores a physics flag in bytes 2 and 3.
            out.addIntegers(1, {byte == 2 || byte == 3 ? 0 : key.curve[(byte % 16 + byte / 16) / 4 % 4]});
        }
    }
    out.addIntegers(4, {static_cast<int>(morphKeys.size())});
    for (const ValueKey& key : morphKeys) {
        out.addShiftJis(key.name, 15);
        out.addIntegers(4, {key.frame});
        out.addFloats({key.value});
    }
    out.addIntegers(4, {cameraKeyCount});
    out.addZeros(size_t{61} * cameraKeyCount + 8);
    out.addIntegers(4, {static_cast<int>(ikKeys.size())});
    for (const ValueKey& key : ikKeys) {
        out.addIntegers(4, {key.frame});
        out.addIntegers(1, {1, 1, 0, 0, 0});
        out.addShiftJis(key.name);
        out.addIntegers(1, {static_cast<int>(key.value)});
    }
    return out.bytes;
}

}  // namespace rigtailor::test
