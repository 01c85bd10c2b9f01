#include "tests/core/formats/mdl/MdlBuilder.h"

namespace rigtailor::test {
namespace {

constexpr int mdlChecksum = 1234;

/// Appends a track that translates the knee along X by `steps` times its position scale. Returns its offset.
int addTranslationTrack(ByteBuilder& file, std::initializer_list<std::int16_t> steps) {
    const auto count = static_cast<std::uint8_t>(steps.size());
    const int track = file.allocate(12 + 2 * count);
    file.set<std::uint8_t>(track, {1, 0x04});
    file.set<std::int16_t>(track + 4, {6});
    file.set<std::uint8_t>(track + 10, {count, count});
    file.set(track + 12, steps);
    return track;
}

}  // namespace

MdlBuilder::MdlBuilder(int version, bool hasLongVtxRecords) : mdl{"IDST"}, vvd{"IDSV"}, ani{"IDAG"} {
    mdl.allocate(404);
    mdl.set(4, {version, mdlChecksum});
    addBones();
    addBody();
    addVertices();
    addStrips(hasLongVtxRecords ? 8 : 0);
    addAnimations();
    addMetadata();
    mdl.set(76, {mdl.allocate(0)});
}

FileSource MdlBuilder::createFiles() const {
    FileSource files;
    for (const auto& [name, file] :
         {std::pair("leg.mdl", &mdl), {"Leg.VVD", &vvd}, {"leg.dx90.vtx", &vtx}, {"leg.ani", &ani}}) {
        if (!file->bytes.empty()) {
            files.addOverlay(fs::path("/sketch") / name, file->bytes);
        }
    }
    return files;
}

Result<mdl::MdlFile> MdlBuilder::readModel(Diagnostics& diagnostics) const {
    FileSource files = createFiles();
    ReadContext context{files, diagnostics};
    return mdl::readMdl("/sketch/leg.mdl", context);
}

Result<mdl::MdlFile> MdlBuilder::readModel() const {
    Diagnostics diagnostics;
    return readModel(diagnostics);
}

int MdlBuilder::addFlexes(bool hasWrinkles) {
    int name = mdl.addTable(0, 260, 264, 3, 4);
    for (const char* text : {"smileR", "smileL", "blink"}) {
        mdl.addName(std::exchange(name, name + 4), 0, text);
    }
    const int first = mdl.addTable(meshRecord, 16, 20, 3, 60);
    const int entryBytes = hasWrinkles ? 18 : 16;
    const auto writeRecord = [&](int flex, int nameIndex, float peak, std::initializer_list<std::uint16_t> delta) {
        mdl.set(flex, {nameIndex});
        mdl.set(flex + 8, {peak});
        mdl.set<std::uint8_t>(flex + 32, {static_cast<std::uint8_t>(hasWrinkles)});
        mdl.set(mdl.addTable(flex, 20, 24, 2, entryBytes) + entryBytes, delta);
    };
    writeRecord(first, 0, 1, {1, 64 << 8, 0, 0, 0x4000, 0x3800});
    mdl.set(first + 28, {1});
    writeRecord(first + 60, 2, 1, {2, 0, 0x4000});
    writeRecord(first + 120, 2, 0.5, {2, 0, 0x3C00});
    mdl.set(76, {mdl.allocate(0)});
    return first;
}

void MdlBuilder::storePerFrameClip(bool usesSmallestThree) {
    // Hip: a constant rotation with z = 0.5 and a keyed float position. Knee: the same rotation keyed from the second
    // frame on, and a constant half-float position.
    using Packed = std::array<std::uint16_t, 3>;
    const Packed rotated = usesSmallestThree ? Packed{16384, 16384, 16384 + 11584} : Packed{32768, 32768, 24576};
    const Packed identity = usesSmallestThree ? Packed{16384, 16384, 16384} : Packed{32768, 32768, 16384};
    const int start = mdl.allocate(28 + 12 + 4 * 18);
    mdl.set(kickRecord + 12, {0x40});
    mdl.set(kickRecord + 56, {start - kickRecord});
    mdl.set(start, {28, 40, 18});
    mdl.set(start + 24, {usesSmallestThree ? 0x8150 : 0x0912});
    mdl.set(start + 28, {rotated, Packed{0x3C00, 0xC000, 0x3800}});
    for (int frame = 0; frame < 4; ++frame) {
        mdl.set<float>(start + 40 + 18 * frame, {static_cast<float>(frame), 0, 40});
        mdl.set(start + 52 + 18 * frame, {frame == 0 ? identity : rotated});
    }
    mdl.set(76, {mdl.allocate(0)});
}

void MdlBuilder::addBones() {
    const int hip = mdl.addTable(0, 156, 160, 2, 216);
    kneeRecord = hip + 216;
    for (const int bone : {hip, kneeRecord}) {
        const float x = bone == hip ? 0 : 16;
        mdl.addName(bone, 0, bone == hip ? "hip" : "knee");
        mdl.set(bone + 4, {bone == hip ? -1 : 0});
        mdl.set<float>(bone + 32, {x, 0, bone == hip ? 40.0F : 0, 0, 0, 0, 1});
        mdl.set<float>(bone + 72, {0.5, 0.5, 0.5, 0.125, 0.125, 0.125});
        mdl.set<float>(bone + 96, {1, 0, 0, -x, 0, 1, 0, 0, 0, 0, 1, -40});
    }
}

void MdlBuilder::addBody() {
    const int textures = mdl.addTable(0, 204, 208, 2, 64);
    mdl.addName(textures, 0, "spare");
    mdl.addName(textures + 64, 0, "cloth");
    mdl.addName(0, mdl.addTable(0, 212, 216, 1, 4), "models\\leg\\");
    mdl.set<std::int16_t>(mdl.addTable(0, 220, 228, 1, 2), {1});
    const int part = mdl.addTable(0, 232, 236, 1, 16);
    mdl.addName(part, 0, "clothes");
    const int square = mdl.addTable(part, 4, 12, 2, 148);
    mdl.bytes.replace(square, 13, "smd\\skirt.smd");
    meshRecord = mdl.addTable(square, 72, 76, 1, 116);
    mdl.set(meshRecord + 8, {4});
}

void MdlBuilder::addVertices() {
    vvd.allocate(60);
    vvd.set(4, {4, mdlChecksum, 1, 4});
    // The two vertex ranges are stored swapped; the fixup table restores their order.
    vvd.set(vvd.addTable(0, 48, 52, 2, 12), {0, 2, 2, 0, 0, 2});
    firstVertexRecord = vvd.allocate(4 * 48);
    vvd.set(56, {firstVertexRecord, vvd.allocate(4 * 16)});
    int record = firstVertexRecord;
    for (const auto& [x, y] : {std::pair(1.0F, 1.0F), {0.0F, 1.0F}, {0.0F, 0.0F}, {1.0F, 0.0F}}) {
        vvd.set<float>(record, {0.75, 0.25, 0, 0, x, y, 0, 0, 0, 1, x, 0.25});
        vvd.set<std::uint8_t>(record + 12, {1, 0, 0, 2});
        record += 48;
    }
}

void MdlBuilder::addStrips(int extraBytes) {
    vtx.allocate(36);
    vtx.set(0, {7, 0, 0, 0, mdlChecksum});
    const int square = vtx.addTable(vtx.addTable(0, 28, 32, 1, 8), 0, 4, 2, 8);
    const int mesh = vtx.addTable(vtx.addTable(square, 0, 4, 1, 12), 0, 4, 1, 9);
    int group = vtx.addTable(mesh, 0, 4, 2, 25 + extraBytes);
    for (const std::array<std::uint16_t, 3>& triangle : {std::array<std::uint16_t, 3>{0, 1, 2}, {0, 2, 3}}) {
        const int vertices = vtx.addTable(group, 0, 4, 3, 9);
        for (int corner = 0; corner < 3; ++corner) {
            vtx.set(vertices + 9 * corner + 4, {triangle[corner]});
        }
        firstVtxIndex = vtx.addTable(group, 8, 12, 3, 2);
        vtx.set<std::uint16_t>(firstVtxIndex, {0, 2, 1});
        const int strip = vtx.addTable(group, 16, 20, 1, 27 + extraBytes);
        vtx.set(strip, {3, 0, 3});
        vtx.set<std::uint8_t>(strip + 18, {1});
        group += 25 + extraBytes;
    }
    vtx.addTable(0, 20, 24, 1, 8);
}

void MdlBuilder::addAnimations() {
    kickRecord = mdl.addTable(0, 180, 184, 3, 100);
    const auto writeRecord = [&](int record, const char* name, int flags, int frames) {
        mdl.addName(record, 4, name);
        mdl.set(record + 8, {10.0F});
        mdl.set(record + 12, {flags, frames});
    };
    writeRecord(kickRecord, "@kick", 0, 4);
    // Hip: a 48-bit quaternion with z = 0.5 and half-float position (1, -2, 0.5). Knee: Z rotation in two runs.
    const int kick = mdl.allocate(36);
    mdl.set(kickRecord + 56, {kick - kickRecord});
    mdl.set<std::uint16_t>(kick, {0x0300, 16, 32768, 32768, 24576, 0x3C00, 0xC000, 0x3800});
    mdl.set<std::uint16_t>(kick + 16, {0x0801, 0, 0, 0, 6, 0x0302, 0, 4, 0x0101, 8});

    const int longer = kickRecord + 100;
    writeRecord(longer, "a_longer", 0x04, 1);
    // Hip: translation by 2 along Y. Knee: a 64-bit quaternion with x = 0.5 and translation by 2 along X.
    const int delta = mdl.allocate(28);
    mdl.set(longer + 56, {delta - longer});
    mdl.set<std::uint16_t>(delta, {0x1100, 10, 0, 0x4000, 0, 0x3101, 0});
    mdl.set<std::uint64_t>(delta + 14, {0x180000ULL | 0x100000ULL << 21 | 0x100000ULL << 42});
    mdl.set<std::uint16_t>(delta + 22, {0x4000});

    const int inSections = kickRecord + 200;
    writeRecord(inSections, "long", 0, 5);
    const int block = ani.allocate(0);
    const int middle = addTranslationTrack(ani, {4, 6, 8}) - block;
    const int last = addTranslationTrack(ani, {8}) - block;
    const int sections = mdl.allocate(4 * 8);
    mdl.set(inSections + 80, {sections - inSections, 2});
    mdl.set(sections, {0, addTranslationTrack(mdl, {0, 2, 4}) - inSections, 1, middle, -1, 0, 1, last});
    mdl.set(mdl.addTable(0, 352, 356, 2, 8) + 8, {block, ani.allocate(0)});
    mdl.addName(0, 348, "models/leg.ani");

    const int sequence = mdl.addTable(0, 188, 192, 1, 212);
    mdl.addName(sequence, 4, "proportions");
    mdl.addName(sequence, 8, "ACT_IDLE");
    mdl.set(sequence + 12, {0x04 | 0x08 | 0x10});
    mdl.set(sequence + 72, {1});
    mdl.set<std::int16_t>(mdl.addTable(sequence, 68, 60, 1, 2), {1});
}

void MdlBuilder::addMetadata() {
    mdl.addName(mdl.addTable(0, 336, 340, 1, 8), 4, "models/f_anm.mdl");
    const int chain = mdl.addTable(0, 284, 288, 1, 16);
    mdl.addName(chain, 0, "rfoot");
    const int links = mdl.addTable(chain, 8, 12, 2, 28);
    mdl.set<float>(links + 4, {0, -1, 0});
    mdl.set(links + 28, {1});
    mdl.set<float>(mdl.addTable(0, 320, 324, 1, 32) + 4, {0.5, 0.25});
    const int attachment = mdl.addTable(0, 240, 244, 1, 92);
    mdl.addName(attachment, 0, "cap");
    mdl.set(attachment + 8, {1});
    mdl.set<float>(attachment + 12, {1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 0});
    const int box = mdl.addTable(mdl.addTable(0, 172, 176, 1, 12), 4, 8, 1, 68);
    mdl.set(box, {1, 7});
    mdl.set<float>(box + 8, {-1, -2, -3, 1, 2, 3});
}

}  // namespace rigtailor::test
