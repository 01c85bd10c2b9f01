#include "core/assets/Asset.h"
#include "core/base/Text.h"
#include "core/source/audit/SurvivorAudit.h"
#include "core/source/compiler/QcAppearance.h"
#include "tests/core/port/PortedRig.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

using namespace source;

/// Returns one entry per body group with a choice: its name, and the triangle count of each submodel.
std::string describeBodyGroups(const studio::StudioModel& model) {
    std::string text;
    for (const BodyGroup& group : model.bodyGroups) {
        for (size_t index = 0; group.submodels.size() > 1 && index < group.submodels.size(); ++index) {
            const std::vector<int>& meshes = group.submodels[index].meshes;
            text += std::format("{}{} ", index == 0 ? group.name + ": " : "",
                                meshes.empty() ? 0 : model.meshes[meshes[0]].indices.size() / 3);
        }
    }
    return text;
}

/// Adds a flat grid of 2 * `side` * `side` triangles on `bone`.
void addGridMesh(Model& model, BoneIndex bone, std::uint32_t side) {
    addBoneMesh(model, bone);
    Mesh& mesh = model.meshes.back();
    mesh.positions.clear();
    mesh.indices.clear();
    for (std::uint32_t vertex = 0; vertex < (side + 1) * (side + 1); ++vertex) {
        const std::uint32_t row = vertex / (side + 1);
        const std::uint32_t column = vertex % (side + 1);
        mesh.positions.emplace_back(0.2F / static_cast<float>(side) *
                                    Vector3f(static_cast<float>(column), static_cast<float>(row), 0));
        if (row < side && column < side) {
            mesh.indices.insert(mesh.indices.end(),
                                {vertex, vertex + 1, vertex + side + 2, vertex, vertex + side + 2, vertex + side + 1});
        }
    }
    mesh.normals.assign(mesh.positions.size(), Vector3f::UnitZ());
    mesh.skin.jointIndices.assign(mesh.positions.size(), 0);
    mesh.skin.weights.assign(mesh.positions.size(), 1);
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size())}};
}

size_t countLodTriangles(PortedRig& ported, size_t lod) {
    ReadContext context{ported.files, ported.diagnostics};
    size_t count = 0;
    for (const studio::StudioMesh& mesh : unwrap(readQcAppearance(ported.plan.paths.qc, lod, context)).model.meshes) {
        count += mesh.indices.size() / 3;
    }
    return count;
}

SurvivorStock createSurvivorStock() {
    SurvivorStock stock{.survivor = *findSurvivorByModel("Survivors\\survivor_teenangst"),
                        .sequenceNames = {"teenangst", "ragdoll", "Idle", "proportions"},
                        .hasLightVariant = true,
                        .armsBones = loadStockSkeleton(*findStockSet(firstPersonArmsId))};
    studio::StudioModel& model = stock.model.model;
    model.bones = loadStockSkeleton(*findStockSet("l4d2_zoey"));
    const auto getBone = [&](const char* name) {
        return studio::findBone(model.bones, std::string("ValveBiped.") + name).value();
    };
    model.attachments = {{"pistol", getBone("jiggle_holster")}};
    for (const char* name : {"Bip01_R_Hand", "Bip01_L_Hand", "Bip01_R_Foot", "Bip01_L_Foot", "weapon_bone_Clip"}) {
        model.ikChains.push_back({name, {getBone(name)}});
        stock.model.kneeDirections.emplace_back(0.707, -0.707, 0);
    }
    stock.model.autoplayLocks = {{2, 1, 0.1}, {3, 1, 0.1}};
    stock.model.hitboxes = {{"L4D", getBone("Bip01_Pelvis"), 3}, {"L4D", getBone("Bip01_L_Toe0"), 6}};
    stock.model.includedModels = {"models/survivors/anim_teenangst.mdl"};
    stock.model.sequences = {{"teenangst", "", 0, {0}}, {"ragdoll", "ACT_DIERAGDOLL", 0, {0}}};
    return stock;
}

/// Writes the files of `ported` with `extraCommands` in the user's include, and ports the resulting QC at half size.
PortedRig portWrittenQc(const PortedRig& ported, const std::string& extraCommands) {
    const TemporaryDirectory directory;
    for (PlannedFile file : ported.plan.files) {
        file.bytes = file.path == ported.plan.paths.customInclude ? extraCommands : file.bytes;
        file.path = directory.getPath("input") / file.path.lexically_relative(ported.plan.paths.qc.parent_path());
        unwrap(commitFiles({file}));
    }
    const Asset asset = unwrap(openAsset(directory.getPath("input/hero.qc")));
    return PortedRig(labelValveBones(*asset.model), {.height = ported.plan.height / 2, .inputFile = asset.path});
}

}  // namespace

class PortAddonTest : public QObject {
    Q_OBJECT
private slots:
    void fitsArmsToStockJoints() {
        PortedRig ported(addProxyMesh(applyAPose(buildFamilyRig())), {.height = 45});
        const studio::StudioModel arms = ported.compileQc(ported.plan.paths.armsQc);
        for (const studio::StudioBone& stock : loadStockSkeleton(*findStockSet(firstPersonArmsId))) {
            const studio::StudioBone& bone = arms.bones.at(studio::findBone(arms.bones, stock.name).value());
            QCOMPARE_LT((bone.parentFromBone.translation() - stock.parentFromBone.translation()).norm(), 1e-3);
        }
        const BoneIndex forearm = findBipedBone(arms.bones, "L_Forearm");
        const BoneIndex helper = studio::findBone(arms.bones, "ValveBiped.Twist_L_Forearm2").value();
        const Isometry3d forearmFromModel = studio::toModelSpace(arms.bones)[forearm].inverse();
        const studio::StudioMesh& mesh = arms.meshes.at(0);
        double helperExtent = 0;
        for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            if (std::ranges::contains(mesh.getInfluences(vertex), helper, &BoneWeight::bone)) {
                helperExtent = std::max(helperExtent, (forearmFromModel * mesh.positions[vertex].cast<double>()).x());
            }
        }
        RT_COMPARE_NEAR(helperExtent, 11.5, 2);
        QCOMPARE_LT(mesh.indices.size(), ported.compiled.meshes.at(0).indices.size());
        QVERIFY(contains(ported.getFileBytes("hero_playermodel.lua"), "models/weapons/c_arms_hero_port.mdl"));
    }

    void givesEachNpcItsOwnTrick() {
        PortedRig ported(addProxyMesh(buildFamilyRig()), {.settings = {.author = "Some One"}});
        for (const auto& [qc, referenceId] :
             {std::pair{ported.plan.paths.friendlyNpcQc, "hl2_female"}, {ported.plan.paths.hostileNpcQc, "hl2_male"}}) {
            ReadContext context{ported.files, ported.diagnostics};
            RT_COMPARE_TEXT(unwrap(readQcForGame(qc, std::nullopt, context)).reference.id, referenceId);
            const AuditedQc audited = unwrap(auditQc(qc, std::nullopt, ported.files, {}));
            QVERIFY(std::ranges::all_of(audited.diagnostics,
                                        [](const auto& entry) { return entry.severity == Severity::Info; }));
            QVERIFY(audited.qc.modelName.starts_with("npc/some_one/"));
            QVERIFY(contains(ported.getFileBytes("hero_playermodel.lua"), "\"models/" + audited.qc.modelName));
        }
        QVERIFY(!ported.getFileBytes("npc_some_one_hero_hostile.vtf").empty());
    }

    void assignsMeshesToBodyGroups() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        for (std::uint32_t side = 1; const char* name : {"cap", "crown", "Glasses", "wings", "badge", "badge"}) {
            addGridMesh(rig.model, rig.roles.at("chest"), side++);
            rig.model.meshes.back().name = name;
        }
        rig.model.bodyGroups = {{"Hat", {{"crown", {2}}, {"none", {}}, {"cap", {1}}}}};
        rig.model.meshes[4].isHidden = true;
        RT_COMPARE_TEXT(describeBodyGroups(PortedRig(rig).compiled), "hat: 8 0 2 glasses: 18 0 ");
        RT_COMPARE_TEXT(describeBodyGroups(
                            PortedRig(rig, {.settings = {.meshes = {{"wings", {MeshRole::HiddenToggle}}}}}).compiled),
                        "hat: 8 0 2 glasses: 18 0 wings: 0 32 ");
        const PortedRig edited(rig, {.settings = {.meshes = {{"Glasses", {MeshRole::Always}},
                                                             {"wings", {MeshRole::Omitted}},
                                                             {"badge_2", {MeshRole::Alternative, "Hat"}}}}});
        RT_COMPARE_TEXT(describeBodyGroups(edited.compiled), "hat: 8 0 2 72 ");
        QVERIFY(contains(edited.joinReport(), "left out: wings."));
        QVERIFY(!findByCode(edited.diagnostics, "port.unknown-setting"));
        const PortedRig renamed(rig, {.settings = {.meshes = {{"old wings", {MeshRole::Omitted}}}}});
        QVERIFY(contains(findByCode(renamed.diagnostics, "port.unknown-setting")->message, "old wings"));
    }

    void namesBodyGroupsOverLimit() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        addBoneMesh(rig.model, rig.roles.at("head"), 25);
        std::map<std::string, source::PortMeshSettings> meshes;
        for (Mesh& mesh : rig.model.meshes | std::views::drop(1)) {
            mesh.name = std::format("patch_{}", meshes.size() + 1);
            meshes[mesh.name].role = MeshRole::HiddenToggle;
        }
        const PortedRig ported(rig, {.settings = {.meshes = meshes}});
        QCOMPARE(ported.compiled.bodyGroups.size(), size_t{15});
        QVERIFY(contains(ported.joinReport(), "fixed at the visible submodel: patch_15, patch_16, "));
    }

    void simplifiesDenseModelOrUsesInputLevels() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        const size_t bodyCount = rig.model.meshes[0].countTriangles();
        addGridMesh(rig.model, rig.roles.at("chest"), 100);
        PortedRig simplified(rig);
        QCOMPARE(countLodTriangles(simplified, 0), bodyCount + 20'000);
        QCOMPARE_LT(countLodTriangles(simplified, 1), bodyCount + 10'100);
        QCOMPARE_LT(countLodTriangles(simplified, 2), bodyCount + 4'100);
        addGridMesh(rig.model, rig.roles.at("chest"), 2);
        rig.model.meshes[1].lodGroup = rig.model.meshes[2].lodGroup = "grid";
        rig.model.meshes[2].lodLevel = 1;
        rig.model.meshes[2].isHidden = true;
        PortedRig authored(rig);
        QCOMPARE(countLodTriangles(authored, 1), bodyCount + 8);
    }

    void keepsFeaturesOfSourceInput() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        addBoneChain(rig.model, "strand", rig.roles.at("head"), {0, 0, -0.2F}, {0, -0.1F, 0}, 2);
        addBoneMesh(rig.model, rig.roles.at("head"));
        rig.model.meshes.back().morphs = {{"smile", std::vector(3, Vector3f(0.0254F, 0, 0))}};
        PortedRig ported = portWrittenQc(
            PortedRig(rig), "$jigglebone strand1 {\nis_flexible {\nlength 8 tip_mass 123 yaw_constraint -5 20\n}\n}\n"
                            "$surfaceprop metal\n$attachment lamp ValveBiped.Bip01_Head1 4 0 0\n");
        const std::string& qc = ported.getFileBytes("hero.qc");
        for (const char* text : {"$surfaceprop \"metal\"", "length 4\n", "tip_mass 123\n", "yaw_constraint -5 20\n",
                                 "%smile = smile\n", "$attachment \"lamp\""}) {
            QVERIFY2(contains(qc, text), text);
        }
        QCOMPARE(ported.compiled.meshes.back().flexes.size(), size_t{1});
        RT_COMPARE_NEAR(ported.compiled.meshes.back().flexes[0].deltas.at(0).position.x(), 0.5, 1e-3);
        ReadContext context{ported.files, ported.diagnostics};
        QCOMPARE(unwrap(readQcForGame(ported.plan.paths.qc, std::nullopt, context)).rig.helpers.size(), size_t{4});
    }

    void replacesSurvivorWithStockTables() {
        PortedRig ported(addProxyMesh(buildFamilyRig()), {.survivor = createSurvivorStock()});
        QCOMPARE(ported.plan.paths.listQcs().size(), size_t{3});
        QVERIFY(!hasErrors(ported.audit) && ported.plan.paths.lua.empty());
        ReadContext context{ported.files, ported.diagnostics};
        const QcDescription qc = unwrap(readQc(ported.plan.paths.lightQc, context));
        RT_COMPARE_TEXT(qc.modelName, "survivors/survivor_teenangst_light.mdl");
        RT_COMPARE_TEXT(joinText(qc.clips | std::views::transform(&QcClip::name), " "),
                        "teenangst ragdoll Idle proportions hl2_ref a_proportions proportions_2");
        QVERIFY(qc.clips[1].isRagdoll() && qc.clips[2].isDeclaration && qc.ikChains.size() == 5);
        QVERIFY(studio::findBone(ported.compiled.bones, "ValveBiped.jiggle_holster"));
        QVERIFY(!studio::findBone(ported.compiled.bones, "ValveBiped.jiggy_hair_rbang"));
        QVERIFY(contains(ported.getFileBytes("hero.qc"), "$hboxset \"L4D\"\n$hbox 3 \"ValveBiped.Bip01_Pelvis\""));

        const Diagnostics incomplete = auditSurvivor(qc, ported.compiled.bones, nullptr);
        QCOMPARE(incomplete.size(), size_t{1});
        QVERIFY(contains(incomplete[0].message, "medkit") && !contains(incomplete[0].message, "pistol"));
        QVERIFY(contains(auditSurvivor(qc, {}, nullptr).at(0).message, "weapon_bone_Clip"));
    }

    void namesMissingStockSurvivor() {
        FileSource files;
        const Result<SurvivorStock> stock = readSurvivorStock(survivors.front(), {}, files);
        RT_COMPARE_TEXT(getErrorCode(stock), "port.missing-stock-model");
        QVERIFY(contains(stock.error().message, "survivor_gambler.mdl"));
    }
};

RT_TEST_CLASS(PortAddonTest);

}  // namespace rigtailor::test

#include "PortAddonTest.moc"
