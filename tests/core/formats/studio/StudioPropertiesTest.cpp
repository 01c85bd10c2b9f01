#include "core/formats/studio/MeshWelder.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/math/Triangulation.h"
#include "tests/core/formats/studio/DmxBuilder.h"
#include "tests/core/formats/studio/StudioReadResult.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace studio;

int generateInt(int end) {
    return *rc::gen::resize(100, rc::gen::inRange(0, end));
}

/// Returns multiples of 1/64, which are exact both as floats and with six decimal digits.
Vector3d generateExactVector() {
    return Vector3d(generateInt(801) - 400, generateInt(801) - 400, generateInt(801) - 400) / 64;
}

StudioModel generateStudioModel() {
    StudioModel model{.materials = {"skin", "# 2"}};
    const int boneCount = 1 + generateInt(6);
    for (int bone = 0; bone < boneCount; ++bone) {
        // The name is invalid UTF-8 and contains a comment delimiter.
        model.bones.push_back({"\x95\x5C // " + std::to_string(bone), generateInt(bone + 1) - 1});
        model.bones.back().parentFromBone.translation() = generateExactVector();
        model.bones.back().parentFromBone.linear() = eulerToRotation(generateExactVector());
    }
    MeshWelder welder;
    for (int triangle = 0, count = 2 + generateInt(6); triangle < count; ++triangle) {
        std::array<std::uint32_t, 3> corners{};
        for (size_t corner = 0; corner < 3; ++corner) {
            StudioVertex vertex{generateExactVector().cast<float>(), {0, 0, 1}, {static_cast<float>(corner), 0.25F}};
            vertex.influences = {{generateInt(boneCount), 0.25F}, {generateInt(boneCount), 0.75F}};
            corners[corner] = welder.addVertex(vertex);
        }
        welder.addTriangle(triangle % 2, corners);
    }
    model.meshes.push_back(std::move(welder).buildMesh("body"));
    return model;
}

}  // namespace

class StudioPropertiesTest : public QObject {
    Q_OBJECT
private slots:
    void roundTripsSmd() {
        QVERIFY(rc::check([] {
            const StudioModel model = generateStudioModel();
            const std::string text = unwrap(writeSmd(model));
            const StudioModel parsed = unwrap(StudioReadResult(text).model);
            RC_ASSERT(parsed.bones.size() == model.bones.size());
            for (size_t bone = 0; bone < model.bones.size(); ++bone) {
                RC_ASSERT(parsed.bones[bone].name == model.bones[bone].name);
                RC_ASSERT(parsed.bones[bone].parent == model.bones[bone].parent);
                RC_ASSERT(parsed.bones[bone].parentFromBone.isApprox(model.bones[bone].parentFromBone, 1e-5));
            }
            const auto getTriangles = [](const std::string& smd) { return smd.substr(smd.find("triangles")); };
            RC_ASSERT(getTriangles(unwrap(writeSmd(parsed))) == getTriangles(text));
            RC_ASSERT(parsed.meshes.at(0).positions.size() == model.meshes[0].positions.size());
        }));
    }

    void preservesDmxPositionsInEveryEncoding() {
        QVERIFY(rc::check([] {
            const int version = generateInt(6);
            DmxBuilder builder = createKneeDmx(false);
            const Vector3d knee = generateExactVector();
            const Vector3d node = generateExactVector();
            builder.getAttributes("knee transform")["position"].numbers.assign(knee.begin(), knee.end());
            builder.getAttributes("skirt transform")["position"].numbers.assign(node.begin(), node.end());
            const StudioModel model = unwrap(StudioReadResult(builder.toBytes(version)).model);
            RC_ASSERT((model.bones.at(1).parentFromBone.translation() - knee).norm() == 0);
            RC_ASSERT((model.meshes.at(0).positions[0].cast<double>() - node).norm() == 0);
        }));
    }

    void triangulatesStarPolygonWithoutFlips() {
        QVERIFY(rc::check([] {
            std::vector<Vector3f> outline;
            for (int corner = 0, count = 4 + generateInt(12); corner < count; ++corner) {
                const float angle = 6.2831853F * corner / count;
                outline.emplace_back(Vector3f(std::cos(angle), std::sin(angle), 0) * (1.0F + generateInt(9)));
            }
            const auto triangles = triangulatePolygon(outline);
            RC_ASSERT(triangles.size() == outline.size() - 2);
            for (const auto& [a, b, c] : triangles) {
                const float doubleArea = (outline[b] - outline[a]).cross(outline[c] - outline[a]).z();
                RC_ASSERT(doubleArea > -1e-3F);
            }
        }));
    }

    void writesAClipWithoutTriangles() {
        const StudioModel model{.bones = {{"hip"}}, .meshes = {{}}};
        StudioClip clip{.frames = {{Isometry3d::Identity()}, {Isometry3d::Identity()}}};
        clip.frames[1][0].translation() = Vector3d(1.5, -1e-9, 0);
        RT_COMPARE_TEXT(unwrap(writeSmd(model, &clip)),
                        "version 1\nnodes\n0 \"hip\" -1\nend\nskeleton\n"
                        "time 0\n0 0.000000 0.000000 0.000000 0.000000 0.000000 0.000000\n"
                        "time 1\n0 1.500000 0.000000 0.000000 0.000000 0.000000 0.000000\nend\n");
    }

    void rejectsInvalidSmdNames() {
        for (const char* name : {"say \"hi\"", "two\nlines", ""}) {
            RT_COMPARE_TEXT(getErrorCode(writeSmd({.bones = {{name}}})), "smd.bad-name");
        }
        for (const char* name : {"End", "// note", " padded"}) {
            RT_COMPARE_TEXT(getErrorCode(writeSmd({{{"hip"}}, {{.parts = {{0, 0, 0}}}}, {name}})), "smd.bad-name");
        }
    }
};

RT_TEST_CLASS(StudioPropertiesTest);

}  // namespace rigtailor::test

#include "StudioPropertiesTest.moc"
