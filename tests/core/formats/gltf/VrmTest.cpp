#include "core/editing/Edit.h"
#include "tests/core/formats/gltf/ExportedGltf.h"
#include "tests/support/RigBuilder.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

constexpr const char* vrm0Extensions = R"({"VRM": {
    "meta": {"title": "Strip", "author": "Example", "licenseName": "CC_BY_ND"},
    "humanoid": {"humanBones": [{"bone": "hips", "node": 0}]},
    "blendShapeMaster": {"blendShapeGroups": [
        {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 70.0}]}]},
    "secondaryAnimation": {
        "boneGroups": [{"bones": [1], "stiffiness": 0.7, "colliderGroups": [0]}],
        "colliderGroups": [{"node": 0, "colliders": [{"offset": {"x": 1, "y": 2, "z": 3}, "radius": 0.5}]}]},
    "materialProperties": [{"shader": "VRM/MToon", "floatProperties": {"_OutlineWidthMode": 1, "_OutlineWidth": 2}}]}})";

constexpr const char* vrm1Extensions = R"({
    "VRMC_vrm": {"specVersion": "1.0", "meta": {"name": "Strip", "authors": ["Example"], "allowRedistribution": true},
        "humanoid": {"humanBones": {"hips": {"node": 0}}},
        "firstPerson": {"meshAnnotations": [{"node": 3, "type": "both"}]},
        "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 3, "index": 0, "weight": 0.7}]}}}},
    "VRMC_springBone": {
        "colliders": [{"node": 0, "shape": {"sphere": {"offset": [1, 2, -3], "radius": 0.5}}}],
        "colliderGroups": [{"colliders": [0]}],
        "springs": [{"colliderGroups": [0], "joints": [{"node": 1, "stiffness": 0.7}, {"node": 2}]}]}})";

/// Both versions describe the same avatar.
GltfBuilder createStripAvatar(int version) {
    GltfBuilder file = GltfBuilder::createSkinnedStrip();
    file.setJson(getPrimitivePointer("targets"), R"([{"POSITION": 0}])");
    file.setJson("/extensions", version == 0 ? vrm0Extensions : vrm1Extensions);
    file.setJson("/materials", version == 0 ? "[{}]" : R"([{"extensions": {"VRMC_materials_mtoon":
        {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.02}}}])");
    return file;
}

}  // namespace

class VrmTest : public QObject {
    Q_OBJECT
private slots:
    void readsAndRewritesBothVersions() {
        for (const int version : {0, 1}) {
            const Model source = createStripAvatar(version).readModel();
            const ExportedGltf result(source, "out.vrm");
            QVERIFY(result.report.dropped.empty());
            QCOMPARE(result.getJson("/extensions/VRM").empty(), version == 1);
            for (const Model* model : {&source, &result.model}) {
                RT_COMPARE_TEXT(model->metadata.title + model->metadata.authors.at(0), "StripExample");
                QVERIFY(model->metadata.forbidsModification && !model->metadata.forbidsRedistribution);
                RT_COMPARE_TEXT(model->expressions.at(0).name, "happy");
                QCOMPARE(model->expressions[0].bindings.at(0).weight, 0.7F);
                QCOMPARE(model->springRig.springBones.at(0).joints.size(), 2);
                QCOMPARE(model->springRig.springBones[0].joints[0].stiffness, 0.7F);
                RT_COMPARE_POINT(model->springRig.colliders.at(0).centerInBone, 1, 2, -3);
                QCOMPARE(model->materials.at(0).toon.value().outlineWidth, 0.02F);
            }
        }
    }

    void listsOnlyRootOfBranchingVrm0Group() {
        GltfBuilder file = createStripAvatar(0);
        file.setJson("/nodes/1/children", "[2, 4]");
        file.setJson("/nodes/4", R"({"name": "branch"})");
        const Model model = file.readModel();
        QCOMPARE(model.springRig.springBones.size(), 2);
        RT_COMPARE_TEXT(ExportedGltf(model, "out.vrm").getJson("/extensions/VRM/secondaryAnimation/boneGroups/0/bones"),
                        "[1]");
    }

    void convertsEyeOffsetAndExtendedColliderToRolledAxes() {
        GltfBuilder file = createStripAvatar(1);
        file.setJson("/extensions/VRMC_vrm/humanoid/humanBones/head/node", 1);
        file.setJson("/extensions/VRMC_vrm/lookAt/offsetFromHeadBone", "[0, 0, 1]");
        const std::string collider = "/extensions/VRMC_springBone/colliders/0";
        const std::string plane = collider + "/extensions/VRMC_springBone_extended_collider/shape/plane";
        file.setJson(collider + "/node", 1);
        file.setJson(plane, "{}");
        Model model = file.readModel();
        Diagnostics diagnostics;
        unwrap(editing::applyEdit(model, {.type = editing::EditType::Roll, .bone = "middle", .angleDegrees = 90.0F},
                                  diagnostics));
        const ExportedGltf result(model, "out.vrm");
        for (const std::string& pointer :
             {std::string("/extensions/VRMC_vrm/lookAt/offsetFromHeadBone"), plane + "/normal"}) {
            RT_COMPARE_NEAR(QByteArray::fromStdString(result.getJson(pointer + "/0")).toDouble(), -1, 1e-5);
        }
    }

    void reportsExtensionsOmittedFromGlb() {
        const ExportedGltf result(createStripAvatar(1).readModel());
        QCOMPARE_EQ(result.report.dropped,
                    FeatureCounts({{"VRMC_materials_mtoon", 1}, {"VRMC_springBone", 1}, {"VRMC_vrm", 1}}));
        QVERIFY(!contains(result.bytes, "VRMC"));
    }

    void reportsReferenceToDeletedMesh() {
        Model model = createStripAvatar(1).readModel();
        model.meshes.clear();
        model.expressions.clear();
        const ExportedGltf result(model, "out.vrm");
        QCOMPARE_EQ(result.report.dropped, FeatureCounts({{"first-person annotation", 1}}));
        RT_COMPARE_TEXT(result.getJson("/extensions/VRMC_vrm/firstPerson"), "{}");
    }

    void createsVrm1FromTypedData() {
        Model model = createChainModel();
        WriteReport report;
        RT_COMPARE_TEXT(getErrorCode(gltf::writeGltf(model, "a.vrm", report)), "vrm.missing-roles");
        for (const std::string role :
             {"hips", "spine", "head", "UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"}) {
            for (const std::string side : {"left", "right"}) {
                const std::string name = role[0] < 'a' ? side + role : role;
                model.declaredRoles[name] = model.skeleton.add({name, 0}, {});
            }
        }
        model.springRig.springBones = {{.joints = {{.bone = 2, .tipInBone = Vector3f(0, 0, 1), .maxAngle = 1.0F}}}};
        model.materials = {{.name = "skin", .toon = ToonShading{.toony = 0.25F}}};
        const ExportedGltf result(model, "hero.vrm");
        QCOMPARE_EQ(result.report.dropped, FeatureCounts({{"spring angle limit", 1}}));
        RT_COMPARE_TEXT(result.model.metadata.title, "hero");
        QVERIFY(result.model.metadata.forbidsRedistribution && result.model.metadata.forbidsModification);
        QCOMPARE(result.model.declaredRoles, model.declaredRoles);
        QCOMPARE(result.model.materials.at(0).toon.value().toony, 0.25F);
        const BoneIndex end = result.model.springRig.springBones.at(0).joints.at(1).bone;
        RT_COMPARE_POINT(result.model.skeleton.nodePose[end].translation, 0, 0, 1);
    }

    void rejectsOrRewritesValueOfWrongType() {
        const std::vector<std::string> pointers{"/extensions/VRM/meta",
                                                "/extensions/VRM/humanoid",
                                                "/extensions/VRM/blendShapeMaster/blendShapeGroups/0",
                                                "/extensions/VRM/secondaryAnimation",
                                                "/extensions/VRM/secondaryAnimation/boneGroups",
                                                "/extensions/VRM/secondaryAnimation/colliderGroups/0",
                                                "/extensions/VRM/materialProperties/0",
                                                "/extensions/VRMC_vrm/meta",
                                                "/extensions/VRMC_vrm/expressions",
                                                "/extensions/VRMC_vrm/expressions/preset/happy",
                                                "/extensions/VRMC_springBone",
                                                "/extensions/VRMC_springBone/colliders/0/shape",
                                                "/extensions/VRMC_springBone/springs/0/joints/1",
                                                "/extensions/KHR_lights_punctual",
                                                "/extensions/KHR_xmp_json_ld/packets",
                                                "/materials/0/extensions",
                                                "/materials/0/normalTexture",
                                                "/materials/0/pbrMetallicRoughness",
                                                "/meshes/0/extras",
                                                "/nodes/3/extensions",
                                                "/cameras",
                                                "/extensions"};
        const std::vector<std::string> values{"null",  "-1", "0",   "99", "1e300",         "true",
                                              "\"a\"", "[]", "[7]", "{}", "{\"index\": 5}"};
        QVERIFY(rc::check([&](bool isVrm1) {
            GltfBuilder file = createStripAvatar(isVrm1 ? 1 : 0);
            file.setJson(*rc::gen::elementOf(pointers), *rc::gen::elementOf(values));
            if (const Result<Model> model = openGltfBytes(file.toGlb())) {
                const ExportedGltf result(*model, model->format == FileFormat::Vrm ? "out.vrm" : "out.glb");
                RC_ASSERT(result.model.skeleton.size() >= 3);
            } else {
                RC_ASSERT(model.error().code == "gltf.damaged" || model.error().code == "model.invalid");
            }
        }));
    }
};

RT_TEST_CLASS(VrmTest);

}  // namespace rigtailor::test

#include "VrmTest.moc"
