#include "core/editing/EditFile.h"
#include "core/model/Reindexing.h"
#include "core/operations/ModelOperations.h"
#include "core/operations/ProjectOperations.h"
#include "core/operations/rig/RigOperations.h"
#include "core/pose/PoseSettings.h"
#include "core/project/ProjectFile.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/core/editing/EditFixture.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using editing::Edit;
using editing::EditType;

int generateIndex(int count) {
    return *rc::gen::resize(100, rc::gen::inRange(0, count));
}

Vector3f generatePoint(float magnitude) {
    return magnitude *
           (Eigen::Vector3i{generateIndex(201), generateIndex(201), generateIndex(201)}.cast<float>() / 100 -
            Vector3f::Ones());
}

/// Returns an edit for `model` that keeps the invariant. `step` makes new names unique.
Edit generatePreservingEdit(const Model& model, int step) {
    const Skeleton& skeleton = model.skeleton;
    const BoneIndex bone = generateIndex(skeleton.size());
    const BoneIndex other = generateIndex(skeleton.size());
    const std::string& boneName = skeleton.bones[bone].name;
    const std::string newName = std::format("New{}", step);
    switch (generateIndex(9)) {
    case 0:
        return {.type = EditType::Transform,
                .scale = std::exp(generatePoint(2).x()),
                .rotationDegrees = generatePoint(180)};
    case 1:
        return {.type = EditType::AddRoot, .name = newName};
    case 2:
        return {.type = EditType::AddBone, .parent = boneName, .name = newName, .position = generatePoint(1)};
    case 3:
        return {.type = EditType::Rename, .bone = boneName, .name = newName};
    case 4:
        if (bone != other && !skeleton.isAncestor(bone, other)) {
            return {.type = EditType::Reparent, .bone = boneName, .parent = skeleton.bones[other].name};
        }
        break;
    case 5: {
        const int aim = generateIndex(6);
        return {.type = EditType::Orient,
                .aimAxis = static_cast<editing::SignedAxis>(aim),
                .upAxis = static_cast<editing::SignedAxis>((aim + 2) % 6),
                .upDirection = Vector3f(generatePoint(1) + Vector3f(0, 0, 1.5F))};
    }
    case 6:
        if (const auto arm = skeleton.find("LeftArm"); arm && skeleton.bones[*arm].parent != noBone) {
            return {.type = EditType::Roll, .bone = "LeftArm", .angleDegrees = generatePoint(180).x()};
        }
        break;
    case 7:
        if (skeleton.find("LeftTwist") &&
            skeleton.bones[skeleton.bones[*skeleton.find("LeftTwist")].parent].name == "LeftForeArm" &&
            std::ranges::none_of(model.clips.front().bones,
                                 [&](const BoneTracks& tracks) { return tracks.bone == skeleton.find("LeftTwist"); })) {
            return {.type = EditType::Delete, .bones = {"LeftTwist"}};
        }
        break;
    default:
        break;
    }
    return {.type = EditType::ApplyScale};
}

Affine3f computeEditTransform(const Edit& edit) {
    const Vector3f angles = edit.rotationDegrees.value_or(Vector3f::Zero());
    return Affine3f(makeRotation(Vector3f::UnitZ(), angles.z()) * makeRotation(Vector3f::UnitY(), angles.y()) *
                    makeRotation(Vector3f::UnitX(), angles.x()) * Eigen::Scaling(edit.scale.value_or(1)));
}

Json createRename(const std::string& bone, const std::string& name) {
    return {{"op", "rename"}, {"bone", bone}, {"name", name}};
}

}  // namespace

class EditStackTest : public QObject, SessionFixture {
    Q_OBJECT

    void writeModel(const Model& model, std::string_view name) const {
        WriteReport report;
        unwrap(commitFiles(unwrap(planModelFile(model, m_directory.getPath(name), report))));
    }

    /// Runs `command` on model 1 and returns its reply. Throws if the command is rejected.
    Json runOnModel(const std::string& command, Json arguments = Json::object()) {
        arguments["asset_id"] = 1;
        const commands::CommandResult result = runCommand(command, arguments);
        unwrap(result.isError() ? Status(result.diagnostics.back()) : Status());
        return Json::parse(result.replyJson);
    }

    Json addEdit(const Json& edit) { return runOnModel("rig.add_edits", {{"edits", Json::array({edit})}}); }
    bool hasBone(std::string_view name) const { return m_session.findAsset(1)->model->skeleton.find(name).has_value(); }
    const ProjectModel& getSettings() const { return *m_session.project().find(1); }

private slots:
    void init() {
        writeModel(createEditRig(), "hero.glb");
        m_session = operations::Session();
        runCommand("model.open", {{"path", getPath("hero.glb")}});
    }

    void keepsInvariantForAnyPreservingSequence() {
        QVERIFY(rc::check([] {
            const Model source = createEditRig(generateIndex(1000));
            Model model = source;
            Affine3f transform = Affine3f::Identity();
            Diagnostics diagnostics;
            for (int step = generateIndex(8); step >= 0; --step) {
                const Edit edit = generatePreservingEdit(model, step);
                RC_LOG() << serialize(edit).dump() << "\n";
                unwrap(editing::applyEdit(model, edit, diagnostics));
                transform = computeEditTransform(edit) * transform;
            }
            RC_ASSERT(diagnostics.empty());
            RC_ASSERT(measureMotionError(source, model, transform) < editTolerance);
        }));
    }

    void restoresProjectAndModelOnUndo() {
        const operations::Session initial = m_session;
        QVERIFY(rc::check([&] {
            using namespace operations;
            Session session = initial;
            std::vector<std::pair<Project, std::shared_ptr<const Model>>> states;
            for (int step = generateIndex(4); step >= 0; --step) {
                const auto& [project, model] = states.emplace_back(session.project(), session.findAsset(1)->model);
                RC_ASSERT(!session.run(bindOperation(addEdits, {1, {generatePreservingEdit(*model, step)}})).isError());
            }
            const fs::path file = m_directory.getPath("undo.rigtailor");
            FileSource files;
            files.addOverlay(file, serializeProject(session.project(), file));
            RC_ASSERT(bool(unwrap(readProjectFile(file, files)) == session.project()));
            for (const auto& [project, model] : states | std::views::reverse) {
                session.run(bindOperation(undoEdit, {}));
                RC_ASSERT(bool(session.project() == project && session.findAsset(1)->model == model));
            }
        }));
    }

    void computesSameResultWithAndWithoutCache() {
        const auto source = std::make_shared<const Model>(createChainModel(4));
        QVERIFY(rc::check([&] {
            editing::EditCache cache(source);
            editing::EditStack edits;
            for (int step = generateIndex(40); step >= 0; --step) {
                edits.insert(edits.begin() + generateIndex(static_cast<int>(edits.size()) + 1),
                             {.type = EditType::Rename,
                              .isEnabled = generateIndex(5) > 0,
                              .bone = std::format("Bone{}", generateIndex(7)),
                              .name = std::format("Bone{}", generateIndex(7))});
                if (step % 8 != 0) {
                    continue;
                }
                const auto result = unwrap(cache.computeResult(edits));
                Model expected = *source;
                for (const auto& [edit, status] : std::views::zip(edits, result->statuses)) {
                    Diagnostics diagnostics;
                    const bool isApplied = edit.isEnabled && editing::applyEdit(expected, edit, diagnostics);
                    RC_ASSERT(isApplied == (status.state == editing::EditState::Applied));
                }
                RC_ASSERT(std::ranges::equal(expected.skeleton.bones, result->model->skeleton.bones, {}, &Bone::name,
                                             &Bone::name));
            }
        }));
    }

    void rejectsInvalidEditAndChangesNothing() {
        const Project before = m_session.project();
        const auto result =
            runCommand("rig.add_edits",
                       {{"asset_id", 1}, {"edits", {createRename("Head", "Skull"), createRename("Head", "Other")}}});
        QVERIFY(result.isError() && result.diagnostics.back().message.starts_with("Edit 1 (rename): 'bone'"));
        QVERIFY(m_session.project() == before && hasBone("Head"));
        QVERIFY(runCommand("rig.remove_edits", {{"asset_id", 1}, {"indices", {0}}}).isError());
    }

    void enablesMovesReplacesAndRemovesEdits() {
        addEdit(createRename("Head", "A"));
        addEdit(createRename("A", "B"));
        RT_COMPARE_TEXT(m_session.history().undoLabel(), "Rename A to B");
        Json reply = runOnModel("rig.enable_edit", {{"index", 0}, {"enabled", false}});
        QVERIFY(reply["stack"][0]["state"] == "disabled" && reply["stack"][1]["state"] == "not_applicable");
        QVERIFY(reply["diagnostics"].size() == 1 && reply["diagnostics"][0]["code"] == "edit.disabled" &&
                hasBone("Head"));
        runOnModel("rig.enable_edit", {{"index", 0}});
        QVERIFY(hasBone("B"));
        runOnModel("rig.replace_edit", {{"index", 1}, {"edit", createRename("A", "C")}});
        QVERIFY(hasBone("C"));
        runOnModel("rig.move_edit", {{"index", 1}, {"new_index", 0}});
        QVERIFY(hasBone("A"));
        QCOMPARE(runOnModel("rig.remove_edits", {{"indices", {0, 1}}})["stack"].size(), 0);
        QCOMPARE(m_session.findAsset(1)->model, m_session.findAsset(1)->uneditedModel);
    }

    void disablesEditWhileItDoesNotApply() {
        addEdit(createRename("LeftTwist", "Twist"));
        addEdit(createRename("Head", "Skull"));
        writeModel(applyEditText(createEditRig(), "{'op': 'delete', 'bones': ['LeftTwist']}"), "hero.glb");
        runOnModel("model.reload");
        QVERIFY(hasBone("Skull") && !hasBone("Twist"));
        QVERIFY(contains(runOnModel("animation.retarget_map_get")["diagnostics"].dump(), "edit.disabled"));
        writeModel(createEditRig(), "moved.glb");
        QVERIFY(!contains(runOnModel("model.relocate", {{"path", getPath("moved.glb")}}).dump(), "edit.disabled"));
        QVERIFY(hasBone("Skull") && hasBone("Twist"));
    }

    void rejectsTwoStacksForOneFile() {
        addEdit(createRename("Head", "Skull"));
        writeModel(createEditRig(), "other.glb");
        runCommand("model.open", {{"path", getPath("other.glb")}});
        const auto result = runCommand("model.relocate", {{"asset_id", 2}, {"path", getPath("hero.glb")}});
        QVERIFY(findByCode(result.diagnostics, "edit.shared-file"));
    }

    void followsRenamesInMapAndPoseLayers() {
        runOnModel("animation.retarget_auto");
        runOnModel("animation.retarget_map_set", {{"overrides", {{"jaw", "LeftTwist"}}}});
        runOnModel("animation.upsert", {{"foot_ik", {{"pelvis", "Spine1"}}}});
        runOnModel("rig.add_edits",
                   {{"edits", {createRename("LeftTwist", "Mouth"), {{"op", "rename"}, {"scheme", "unreal"}}}}});
        RT_COMPARE_TEXT(getSettings().edits[1].roles.at("jaw"), "Mouth");
        RT_COMPARE_TEXT(getSettings().map->overrides.at("jaw"), "jaw");
        RT_COMPARE_TEXT(getSettings().map->detected.at("leftHand"), "hand_l");
        QVERIFY(contains(serialize(unwrap(getSettings().pose.get())).dump(), "spine_02"));
        runOnModel("rig.remove_edits", {{"indices", {1}}});
        RT_COMPARE_TEXT(getSettings().map->overrides.at("jaw"), "Mouth");
    }

    void scalesClipFileLikeItsCharacter() {
        Model clips = createEditRig();
        removeMeshes(clips, std::vector<bool>(clips.meshes.size(), false));
        writeModel(clips, "walk.glb");
        Diagnostics diagnostics;
        writeModel(unwrap(editing::applyEdits(createEditRig(), std::vector<Edit>{{.scale = 100}}, diagnostics)),
                   "giant.glb");
        addEdit({{"op", "transform"}, {"height", 7}, {"rotation_deg", {0, 0, 30}}, {"ground", true}});
        runOnModel("rig.save_edits", {{"out", getPath("saved.json")}});
        m_directory.writeFile("typed.json", editing::formatEditFile(getSettings().edits));
        runCommand("rig.edit_files", {{"paths", {getPath("giant.glb"), getPath("walk.glb"), getPath("hero.glb")}},
                                      {"edits", getPath("typed.json")},
                                      {"out", getPath("both")}});
        runCommand("rig.edit_files",
                   {{"paths", {getPath("walk.glb")}}, {"edits", getPath("saved.json")}, {"out", getPath("single")}});
        const auto getHeadPosition = [&](const char* file) -> Vector3f {
            const Skeleton skeleton = unwrap(openAsset(m_directory.getPath(file))).model->skeleton;
            return toModelSpace(skeleton, skeleton.bindPose)[skeleton.find("Head").value()].translation();
        };
        const Vector3f expected = getHeadPosition("both/hero.glb");
        QCOMPARE_GT((expected - getHeadPosition("hero.glb")).norm(), 1);
        QCOMPARE_LT((getHeadPosition("both/walk.glb") - expected).norm(), 1e-4F);
        QCOMPARE_LT((getHeadPosition("single/walk.glb") - expected).norm(), 1e-4F);
    }

    void appliesSavedStackToSeveralFiles() {
        addEdit(createRename("Head", "Skull"));
        runOnModel("rig.save_edits", {{"out", getPath("edits.json")}});
        QVERIFY(unwrap(editing::readEditFile(m_directory.getPath("edits.json"))) == getSettings().edits);
        QCOMPARE(runOnModel("rig.load_edits", {{"file", getPath("edits.json")}, {"replace", true}})["stack"].size(), 1);
        writeModel(createEditRig(2), "hero.walk.gltf");
        writeModel(createChainModel(), "chain.glb");
        const auto editFiles = [&](const char* second, const char* output) {
            return runCommand("rig.edit_files", {{"paths", {getPath("hero.glb"), getPath(second)}},
                                                 {"edits", getPath("edits.json")},
                                                 {"out", getPath(output)}});
        };
        QCOMPARE(editFiles("hero.walk.gltf", "out").writtenFiles.size(), 2);
        QVERIFY(unwrap(openAsset(m_directory.getPath("out/hero.walk.glb"))).model->skeleton.find("Skull"));
        const auto before = m_directory.takeSnapshot();
        QVERIFY(findByCode(editFiles("chain.glb", "refused").diagnostics, "edit.invalid"));
        QVERIFY(findByCode(editFiles("out/hero.glb", "refused").diagnostics, "edit.same-output"));
        QVERIFY(findByCode(editFiles("hero.walk.gltf", "one.glb").diagnostics, "command.bad-argument"));
        QVERIFY(findByCode(editFiles("hero.walk.gltf", ".").diagnostics, "file.is-input"));
        QVERIFY(m_directory.takeSnapshot() == before);
    }
};

RT_TEST_CLASS(EditStackTest);

}  // namespace rigtailor::test

#include "EditStackTest.moc"
