#include "tests/fuzz/targets/ModelSeeds.h"

#include "core/formats/gltf/GltfWriter.h"
#include "tests/core/formats/assimp/SceneBuilder.h"
#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/TextSamples.h"
#include "tests/core/formats/gltf/CompressedSamples.h"
#include "tests/core/formats/gltf/RandomModel.h"
#include "tests/core/formats/image/ImageSamples.h"
#include "tests/core/formats/mdl/MdlBuilder.h"
#include "tests/core/formats/mmd/MmdBuilder.h"
#include "tests/core/formats/studio/DmxBuilder.h"
#include "tests/fuzz/targets/FuzzTarget.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test::seeds {
namespace {

const std::string kneeSmd = "version 1\nnodes\n0 \"hip\" -1\n1 \"knee\" 0\nend\nskeleton\n"
                            "time 0\n0 0 0 40 0 0 1.570796\n1 16.5 0 0 0 0 0\n";
const std::string kneeMeshSmd =
    kneeSmd +
    "end\ntriangles\nskin.bmp\n0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 1 0 2 0 0.25 1 0.75\n1 1 1 0 0 0 1 1 1 0\nend\n";
const std::string kneeClipSmd = kneeSmd + "time 1\n1 16.5 0 0 0 0.5 0\ntime 2\n0 0 1 40 0 0 1.5\nend\n";

constexpr std::string_view scriptedQc = R"($definevariable n 2
$definemacro clip name \\
$sequence $name$ idle.smd fps 24 loop

$if !(n < 2) && (w || $n$ >= 2.0)
$include "part.qci" // A remark
$elif n == 1
$staticprop
$else
$scale 3
$endif
/* Another */ $clip walk
$ifdef n
$redefinevariable n 3
$endif
)";

constexpr std::string_view compilingQc = R"($modelname a.mdl
$cdmaterials "models\a"
$upaxis Y
$origin 0 1 2 90
$scale 1.5
$pushd .
$bodygroup legs { studio body.smd blank }
$popd
$renamebone knee shin
$definebone hip "" 0 0 40 0 90 0 0 0 0 0 0 0
$hierarchy shin hip
$bonemerge shin
$jigglebone shin { is_flexible { length 5 } }
$attachment toe shin 1 2 3 rotate 0 90 0
$collapsebones
$animation base idle.smd frames 0 1
$sequence layer idle.smd subtract base 0 predelta autoplay
$append layer { hidden }
$sequence blended { base base blendwidth 2 origin 0 0 1 rotate 45 }
$collisionjoints body.smd { $mass 3 }
)";

}  // namespace

std::vector<std::string> createQc() {
    return {packFiles({scriptedQc, "$model face body.smd { }\n", kneeMeshSmd, kneeClipSmd}),
            packFiles({compilingQc, "", kneeMeshSmd, kneeClipSmd})};
}

std::vector<std::string> createPlayerModel() {
    const QcProject base;
    const QcProject withTrick{
        .skeleton = "",
        .sequences = "$animation stock idle.smd\n$sequence proportions idle.smd subtract stock 0 predelta autoplay\n"
                     "$sequence ragdoll idle.smd activity ACT_DIERAGDOLL 1\n"};
    return {packFiles({base.toQcText(), formatMeshSmd(base.bones)}),
            packFiles({withTrick.toQcText(), formatMeshSmd(base.bones)})};
}

std::vector<std::string> createSmd() {
    return {kneeMeshSmd, kneeClipSmd};
}

std::vector<std::string> createDmx() {
    DmxBuilder flexBuilder = createKneeDmx(false);
    addSmileFlex(flexBuilder);
    std::vector<std::string> files;
    for (int version = 0; version <= 5; ++version) {
        files.push_back(flexBuilder.toBytes(version));
        files.push_back(createKneeDmx(version == 0 || version >= 3).toBytes(version));
    }
    return files;
}

std::vector<std::string> createMdl() {
    std::array builders{MdlBuilder(44), MdlBuilder(48), MdlBuilder(49, true), MdlBuilder(49)};
    builders[1].addFlexes(false);
    builders[2].addFlexes(true);
    builders[2].storePerFrameClip(false);
    builders[3].storePerFrameClip(true);
    std::vector<std::string> files;
    files.reserve(builders.size());
    for (const MdlBuilder& builder : builders) {
        files.push_back(packFiles({builder.mdl.bytes, builder.vvd.bytes, builder.vtx.bytes, builder.ani.bytes}));
    }
    return files;
}

std::vector<std::string> createGltf() {
    GltfBuilder strip = GltfBuilder::createSkinnedStrip();
    const std::string base = strip.toGlb();
    strip.setJson("/bufferViews/0/byteStride", 12);
    strip.setJson("/accessors/0/byteOffset", 0);
    strip.setJson("/accessors/0/sparse", R"({"count": 1, "indices": {"componentType": 5121, "byteOffset": 0}})");
    strip.setJson("/accessors/0/sparse/indices/bufferView", strip.addView(std::vector<std::uint8_t>{2}));
    strip.setJson("/accessors/0/sparse/values/bufferView", strip.addView(std::vector<float>{0, 1, 1}));
    strip.setJson(getPrimitivePointer("attributes/TEXCOORD_0"),
                  strip.addAccessor(2, std::vector<std::uint16_t>(12, 900), true));
    strip.addChannel(0, "translation", {0, 1}, std::vector<float>(18, 0.5F), "CUBICSPLINE");
    WriteReport report;
    const FilePlan written = unwrap(gltf::writeGltf(generateRandomModel(1), "random.glb", report));
    return {base, packFiles({strip.toGltf("data.bin"), strip.buffer()}), written.front().joinChunks(),
            createMeshoptStrip().toGlb(), createDracoTriangle().toGlb()};
}

std::vector<std::string> createMhclo() {
    return {packFiles({"# A cap\nbasemesh hm08\nname cap\nobj_file cap.obj\ny_scale 791 881 2.5\nverts 0\n19157\n"
                       "7 8 9 0.5 0.3 0.2\n1 2 3 1.2 -0.5 0.3 0.2 0.1 -0.3\ndelete_verts\n10 - 12 31\n",
                       "v 0 0 0\nv 10 0 0\nv 0 10 0\nvt 0 0\nf 1/1 2/1 3/1\n"})};
}

std::vector<std::string> createFbx() {
    return {createSkinnedFbx().toAscii(), createSkinnedFbx().toBinary(), sampleFbx6,
            convertFbxToBinary(sampleFbx6, {.isBigEndian = true, .isCompressed = true})};
}

std::vector<std::string> createUnityMeta() {
    return {packFiles({createSkinnedFbx().toBinary(),
                       "ModelImporter:\n  meshes:\n    globalScale: 2\n    useFileScale: 1\n"
                       "  humanDescription:\n    human:\n    - boneName: Hip\n      humanName: Hips\n"})};
}

std::vector<std::string> createMmdModel() {
    return {MmdBuilder().buildPmx(),
            MmdBuilder{.version = 2.1F, .isUtf8 = true, .indexSize = 1, .extraUvCount = 1}.buildPmx(),
            MmdBuilder().buildPmd()};
}

std::vector<std::string> createVmd() {
    const VmdBuilder motion{.boneKeys = {{"センター"}, {"センター", 10, {0, -2, 0}}, {"左足ＩＫ", 10, {0, 1, -1}}},
                            .morphKeys = {{"あ"}, {"あ", 10, 1}},
                            .ikKeys = {{"左足ＩＫ", 5, 0}}};
    return {packFiles({motion.build(), MmdBuilder().buildPmx()})};
}

std::vector<std::string> createAssimp() {
    return {ColladaBuilder().build(), buildDirectXSample()};
}

std::vector<std::string> createImage() {
    return {createWebp(), createTiff(2), planarPsd, createPackedPsd(-1)};
}

std::vector<std::string> createBvh() {
    return {sampleBvh};
}

std::vector<std::string> createObj() {
    return {packFiles({sampleObj, "newmtl red cloth\nKd 1 0 0\nd 0.5\nnewmtl skin\nmap_Kd -s 1 1 1 skin.png\n"})};
}

}  // namespace rigtailor::test::seeds
