#include "core/animation/Sampling.h"
#include "core/base/Text.h"
#include "core/builtin/SampleModel.h"
#include "core/humanoid/Matcher.h"
#include "core/humanoid/RestPose.h"
#include "core/humanoid/export/BoneNaming.h"
#include "core/humanoid/export/EngineMaps.h"
#include "core/humanoid/export/MapFile.h"
#include "core/humanoid/export/Rebinding.h"
#include "core/model/Invariants.h"
#include "core/model/Skinning.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <set>

namespace rigtailor::test {

using namespace humanoid;

class MapExportTest : public QObject {
    Q_OBJECT

    static Result<MapFile> readMap(std::string_view bytes) {
        const TemporaryDirectory directory;
        FileSource files;
        return readMapFile(directory.writeFile("map.json", bytes), files);
    }

    static HumanoidMap createMap(const std::map<Role, BoneIndex>& bones) {
        HumanoidMap map;
        for (const auto& [role, bone] : bones) {
            map[role] = bone;
        }
        return map;
    }

    static std::string joinBoneNames(const Model& model) {
        return joinText(model.skeleton.bones | std::views::transform(&Bone::name), " ");
    }

    static float computeMaxDistance(const std::vector<Vector3f>& a, const std::vector<Vector3f>& b) {
        float maxDistance = 0;
        for (size_t index = 0; index < a.size(); ++index) {
            maxDistance = std::max(maxDistance, (a[index] - b[index]).norm());
        }
        return maxDistance;
    }

private slots:
    void roundTripsJson() {
        MapFile map{.profile = MapProfile::Strict};
        map.bones[Role::Hips] = "下半身";
        map.bones[Role::RightLittleDistal] = "a \"quoted\\\" name\n";
        for (const char* prefix : {"", "\xEF\xBB\xBF\r\n"}) {
            const MapFile read = unwrap(readMap(prefix + serializeMapFile(map)));
            QCOMPARE_EQ(read.bones, map.bones);
            QCOMPARE_EQ(read.profile, MapProfile::Strict);
        }
    }

    void rejectsInvalidMapJson() {
        const std::string prefix = R"({"format": "rigtailor-map", "version": )";
        for (const auto& [text, code] :
             std::map<std::string, std::string>{{prefix, "json.invalid"},
                                                {"[]", "map.damaged-file"},
                                                {R"({"format": 3})", "map.damaged-file"},
                                                {prefix + "-1}", "map.damaged-file"},
                                                {prefix + "2}", "map.newer-version"},
                                                {prefix + "1}", "map.damaged-file"},
                                                {prefix + R"(1, "profile": 4, "bones": {}})", "map.damaged-file"},
                                                {prefix + R"(1, "bones": {"hips": 7}})", "map.damaged-file"},
                                                {prefix + R"(1, "bones": {"hipps": "a"}})", "map.unknown-role"},
                                                {prefix + R"(1, "bones": {"hips": null}})", "ok"}}) {
            QCOMPARE(getErrorCode(readMap(text)), code);
        }
    }

    void writesEveryGodotRoleWithEscapedNames() {
        const Skeleton skeleton =
            buildTestSkeleton({{"Root", ""}, {"mixamorig:Hips", "Root"}, {"a/\"b\"\\\n", "mixamorig:Hips"}});
        Diagnostics diagnostics;
        const std::string text =
            serializeGodotBoneMap(skeleton, createMap({{Role::Hips, 1}, {Role::LeftThumbMetacarpal, 2}}), diagnostics);
        // An escaped literal, because moc would misparse a raw string literal.
        const char* escapedLine = "bone_map/LeftThumbMetacarpal = &\"a_\\\"b\\\"\\\\\\u000A\"";
        QVERIFY(text.starts_with("[gd_resource type=\"BoneMap\""));
        for (const char* line : {R"(bone_map/Root = &"Root")", R"(bone_map/Hips = &"mixamorig_Hips")", escapedLine,
                                 R"(bone_map/Jaw = &"")"}) {
            QVERIFY2(contains(text, '\n' + std::string(line) + '\n'), line);
        }
        QCOMPARE(QString::fromStdString(text).count("bone_map/"), 56);
        QCOMPARE_LT(text.find("profile = "), text.find("bone_map/"));  // Godot ignores entries before the profile.
        QVERIFY(diagnostics.empty());
    }

    void writesUnityRoleNamesAsValidYaml() {
        const Skeleton skeleton = buildTestSkeleton(
            {{"mixamorig:Hips", ""}, {"Bip01 L", ""}, {"a: #b", ""}, {"No", ""}, {"12", ""}, {"頭\u2028", ""}});
        Diagnostics diagnostics;
        const HumanoidMap map = createMap({{Role::Hips, 0},
                                           {Role::LeftThumbMetacarpal, 1},
                                           {Role::LeftThumbProximal, 2},
                                           {Role::UpperChest, 3},
                                           {Role::RightLowerArm, 4},
                                           {Role::Head, 5}});
        const std::string text = serializeUnityTemplate(skeleton, map, "[hero]", diagnostics);
        QVERIFY(contains(text, "--- !u!1105 &110500000\nHumanTemplate:\n"));
        RT_COMPARE_TEXT(text.substr(text.find("  m_Name")), "  m_Name: \"[hero]\"\n"
                                                            "  m_BoneTemplate:\n"
                                                            "    Head: \"頭\\u2028\"\n"
                                                            "    Hips: mixamorig:Hips\n"
                                                            "    Left Thumb Intermediate: \"a: #b\"\n"
                                                            "    Left Thumb Proximal: Bip01 L\n"
                                                            "    RightLowerArm: \"12\"\n"
                                                            "    UpperChest: \"No\"\n");
    }

    void reportsAmbiguousNames() {
        const Skeleton skeleton = buildTestSkeleton({{"a:b", ""}, {"a_b", ""}, {"\x8d\xb6", ""}});
        const HumanoidMap map = createMap({{Role::Hips, 0}, {Role::Spine, 2}});
        Diagnostics godot;
        Diagnostics unity;
        QVERIFY(isValidUtf8(serializeGodotBoneMap(skeleton, map, godot) +
                            serializeUnityTemplate(skeleton, map, "a", unity)));
        QCOMPARE(godot.size(), 2U);
        QCOMPARE(unity.size(), 1U);
        RT_COMPARE_TEXT(unity.front().code, "map.ambiguous-name");
    }

    void assignsUniqueNamePerRole() {
        for (const NamingScheme scheme : {NamingScheme::Vrm, NamingScheme::Mixamo, NamingScheme::Unreal}) {
            std::set<std::string> names;
            for (const Role role : getAllRoles()) {
                names.insert(getSchemeBoneName(role, scheme));
            }
            QCOMPARE(std::ssize(names), roleCount);
        }
        RT_COMPARE_TEXT(getSchemeBoneName(Role::RightLittleDistal, NamingScheme::Mixamo), "mixamorig:RightHandPinky3");
        RT_COMPARE_TEXT(getSchemeBoneName(Role::UpperChest, NamingScheme::Mixamo), "mixamorig:Spine2");
        RT_COMPARE_TEXT(getSchemeBoneName(Role::LeftThumbMetacarpal, NamingScheme::Unreal), "thumb_01_l");
        RT_COMPARE_TEXT(getSchemeBoneName(Role::RightToes, NamingScheme::Unreal), "ball_r");
    }

    void resolvesNameConflicts() {
        Model model{.skeleton = buildTestSkeleton(
                        {{"Pelvis", ""}, {"cog", ""}, {"pelvis_2", ""}, {"tail", ""}, {"tail", ""}, {"skull", ""}})};
        model.meshes.push_back({.name = "Head"});
        model = applyNamingScheme(model, createMap({{Role::Hips, 1}, {Role::Head, 5}}), NamingScheme::Unreal);
        RT_COMPARE_TEXT(joinBoneNames(model), "Pelvis_3 pelvis pelvis_2 tail tail_2 head");
        RT_COMPARE_TEXT(model.meshes.front().name, "Head_2");
    }

    void numbersEveryUnrealSpineBone() {
        const Model model{
            .skeleton = buildTestSkeleton(
                {{"a", ""}, {"spine_02", "a"}, {"c", "spine_02"}, {"d", "c"}, {"e", "d"}, {"spine_04", "e"}})};
        const auto getRenamedBones = [&](const std::map<Role, BoneIndex>& roles) {
            return joinBoneNames(applyNamingScheme(model, createMap(roles), NamingScheme::Unreal));
        };
        RT_COMPARE_TEXT(getRenamedBones({{Role::Spine, 0}, {Role::Chest, 2}, {Role::UpperChest, 4}}),
                        "spine_01 spine_02 spine_03 spine_04 spine_05 spine_04_2");
        RT_COMPARE_TEXT(getRenamedBones({{Role::Spine, 2}, {Role::Chest, 3}, {Role::UpperChest, 4}}),
                        "a spine_02_2 spine_01 spine_02 spine_03 spine_04");
    }

    void rebindsBonesAndVerticesToTPose() {
        const Model before = builtin::buildSampleModel();
        const HumanoidMap map = matchHumanoid(before).map;
        const Pose pose = unwrap(computeTPose(before, map));
        const Model after = rebindModel(before, pose);
        unwrap(checkInvariants(after, {}));
        const std::vector<Affine3f> bound = toModelSpace(after.skeleton, after.skeleton.bindPose);
        const auto getHeight = [&](Role role) { return bound[map[role]].translation().y(); };
        RT_COMPARE_NEAR(getHeight(Role::LeftHand), getHeight(Role::LeftUpperArm), 1e-3);
        const Mesh& mesh = after.meshes.front();
        QCOMPARE_GT(computeMaxDistance(mesh.positions, before.meshes.front().positions), 0.1F);
        QCOMPARE_LT(computeMaxDistance(mesh.positions, computePosedPositions(before.meshes.front(), bound)), 1e-4F);
        QCOMPARE_LT(computeMaxDistance(mesh.positions, computePosedPositions(mesh, bound)), 1e-4F);
    }

    void preservesClipsAndMorphsAfterRebinding() {
        Model before = createChainModel(4);
        Mesh& mesh = before.meshes.front();
        mesh.morphs.push_back({"bulge", std::vector(mesh.positions.size(), Vector3f(0.3F, 0, 0.1F)), {}, 1});
        Pose pose = before.skeleton.bindPose;
        pose[2].rotation = makeRotation(Vector3f::UnitX(), 70);  // A bone that the clip does not animate.
        const Model after = rebindModel(before, pose);
        const auto samplePositions = [](const Model& model) {
            const Pose sampled = animation::samplePose(model.skeleton, model.clips.front(), 0.6F);
            return computePosedPositions(model.meshes.front(), toModelSpace(model.skeleton, sampled));
        };
        QCOMPARE_LT(computeMaxDistance(samplePositions(before), samplePositions(after)), 1e-5F);
    }
};

RT_TEST_CLASS(MapExportTest);

}  // namespace rigtailor::test

#include "MapExportTest.moc"
