#include "ui/workspaces/inspect/EditMenu.h"

#include "core/operations/rig/RigOperations.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/inspect/EditDialog.h"
#include "ui/workspaces/inspect/JointSnapper.h"

namespace rigtailor::ui::workspaces {
namespace {

std::string findUnusedBoneName(const Skeleton& skeleton, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; skeleton.find(name); ++number) {
        name = std::format("{}_{}", stem, number);
    }
    return name;
}

/// Returns a position halfway to the main child of `bone`. For a leaf, it continues the direction from the parent.
Vector3f suggestChildPosition(const RigAnalysis& rig, BoneIndex bone) {
    const Vector3f position = rig.getPosition(bone);
    if (rig.mainChildren[bone] != noBone) {
        return (position + rig.getPosition(rig.mainChildren[bone])) / 2;
    }
    const BoneIndex parent = rig.model->skeleton.bones[bone].parent;
    return position + (parent == noBone ? Vector3f(0, 0.1F, 0) : Vector3f((position - rig.getPosition(parent)) / 2));
}

}  // namespace

EditMenu::EditMenu(RigEditor& editor, QWidget& panel)
    : QMenu(&panel), m_editor(editor), m_selection(editor.context().selection) {
    setObjectName("addEditMenu");
    addModelItems(*addMenu(tr("&Model")));
    QMenu& bones = *addMenu(tr("&Bones"));
    addHierarchyItems(bones);
    addJointItems(bones);
    bones.addSeparator();
    addSkeletonItems(bones);
    addPoseItems(*addMenu(tr("&Pose")));
    addWeightItems(*addMenu(tr("&Weights")));
    addForm(*addMenu(tr("M&eshes")), "deleteMesh", tr("Delete Meshes…"), Requirement::Mesh, [](const RigAnalysis& rig) {
        const std::vector<Mesh>& meshes = rig.model->meshes;
        const auto hidden = std::ranges::find_if(meshes, &Mesh::isHidden);
        return editing::Edit{.type = editing::EditType::DeleteMesh,
                             .meshes = {hidden != meshes.end() ? hidden->name : meshes.back().name}};
    });
    editor.context().connectRefresh(this, &EditMenu::updateActions);
    updateActions();
}

QAction* EditMenu::addItem(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                           const std::function<void(const RigAnalysis&)>& run) {
    QAction* action = menu.addAction(text, this, [this, run] { run(*m_editor.getAnalysis()); });
    action->setObjectName(name);
    m_requirements.emplace_back(action, requirement);
    return action;
}

QAction* EditMenu::addForm(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                           const EditFactory& createEdit) {
    const QString heading = QString(text).remove(QChar(0x2026));
    return addItem(menu, name, text, requirement, [this, heading, createEdit](const RigAnalysis& rig) {
        const auto createOperation = [id = m_selection.model()](const editing::Edit& edit) {
            return operations::bindOperation(operations::addEdits, {id, editing::EditStack{edit}});
        };
        (new EditDialog(m_editor, parentWidget(), heading, createEdit(rig), createOperation))->open();
    });
}

void EditMenu::addForm(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                       const editing::Edit& edit) {
    addForm(menu, name, text, requirement, EditFactory([edit](const RigAnalysis&) { return edit; }));
}

void EditMenu::addFixedEdit(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                            const editing::Edit& edit) {
    addItem(menu, name, text, requirement, [this, edit](const RigAnalysis&) { m_editor.addEdits({edit}); });
}

void EditMenu::addModelItems(QMenu& menu) {
    addForm(menu, "transform", tr("Scale and Rotate…"), Requirement::Model,
            editing::Edit{.type = editing::EditType::Transform});
    addForm(menu, "setHeight", tr("Set Height…"), Requirement::Model,
            editing::Edit{.type = editing::EditType::Transform, .height = 1.8F});
    addFixedEdit(menu, "ground", tr("Move to Ground"), Requirement::Model,
                 {.type = editing::EditType::Transform, .isGrounded = true});
    addFixedEdit(menu, "applyScale", tr("Apply Scale"), Requirement::Skeleton, {.type = editing::EditType::ApplyScale});
    addFixedEdit(menu, "mergeArmatures", tr("Merge Armatures"), Requirement::Skeleton,
                 {.type = editing::EditType::MergeArmatures});
}

void EditMenu::addHierarchyItems(QMenu& menu) {
    QAction* rename = addForm(menu, "renameBone", tr("Rename…"), Requirement::Bone, [this](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::Rename,
                             .bone = rig.formatReference(m_selection.bone()),
                             .name = rig.model->skeleton.bones[m_selection.bone()].name};
    });
    rename->setShortcut(Qt::Key_F2);
    QAction* addChild = addForm(menu, "addBone", tr("Add Child…"), Requirement::Bone, [this](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::AddBone,
                             .parent = rig.formatReference(m_selection.bone()),
                             .name = findUnusedBoneName(rig.model->skeleton, "Bone"),
                             .position = suggestChildPosition(rig, m_selection.bone())};
    });
    QAction* reparent = addForm(menu, "reparent", tr("Set Parent…"), Requirement::Bone, [this](const RigAnalysis& rig) {
        // With several bones selected, the active one is the parent, as in Blender.
        const BoneIndex child = m_selection.bones().front();
        const BoneIndex suggested =
            child != m_selection.bone() ? m_selection.bone() : rig.model->skeleton.bones[child].parent;
        return editing::Edit{.type = editing::EditType::Reparent,
                             .bone = rig.formatReference(child),
                             .parent = suggested == noBone ? std::string() : rig.formatReference(suggested)};
    });
    QAction* remove = addItem(menu, "deleteBones", tr("Delete"), Requirement::Bone, [this](const RigAnalysis& rig) {
        m_editor.addEdits({editing::Edit{.type = editing::EditType::Delete, .bones = listSelectedReferences(rig)}});
    });
    remove->setShortcut(Qt::Key_Delete);
    remove->setAutoRepeat(false);
    m_boneActions << rename << addChild << reparent << remove;
}

void EditMenu::addJointItems(QMenu& menu) {
    m_boneActions << menu.addSeparator();
    m_boneActions << addForm(menu, "moveJoint", tr("Move Joint…"), Requirement::Bone, [this](const RigAnalysis& rig) {
        return createMoveJointEdit(rig, m_editor.listEditedBones().front(), rig.getPosition(m_selection.bone()));
    });
    m_boneActions << addItem(menu, "centerJoint", tr("Center in Mesh"), Requirement::Bone,
                             [this](const RigAnalysis& rig) { centerSelectedJoints(rig); });
    m_boneActions << addForm(menu, "roll", tr("Roll…"), Requirement::Bone, [this](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::Roll,
                             .bone = rig.formatReference(m_selection.bone()),
                             .isMirrored = m_editor.listEditedBones().front().mirrorBone != noBone,
                             .angleDegrees = 90.0F};
    });
    m_boneActions << addForm(menu, "orient", tr("Orient Axes…"), Requirement::Skeleton, [this](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::Orient,
                             .bones = listSelectedReferences(rig),
                             .aimAxis = editing::SignedAxis::PositiveY,
                             .upAxis = editing::SignedAxis::PositiveZ,
                             .upDirection = m_editor.context().viewState.getBounds(m_selection.model()).facingInModel};
    });
}

void EditMenu::addSkeletonItems(QMenu& menu) {
    addForm(menu, "symmetrize", tr("Symmetrize…"), Requirement::Skeleton, [this](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::Symmetrize, .sourceSide = getSourceSide(rig)};
    });
    addForm(menu, "addRoot", tr("Add Root…"), Requirement::Skeleton, [](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::AddRoot,
                             .name = findUnusedBoneName(rig.model->skeleton, "root")};
    });
    addForm(menu, "renameByPattern", tr("Rename by Pattern…"), Requirement::Skeleton,
            editing::Edit{.type = editing::EditType::Rename, .pattern = "^.*:"});
    addForm(menu, "renameByScheme", tr("Rename to a Scheme…"), Requirement::Skeleton,
            editing::Edit{.type = editing::EditType::Rename, .scheme = humanoid::NamingScheme::Vrm});
}

void EditMenu::addPoseItems(QMenu& menu) {
    addFixedEdit(menu, "restTPose", tr("T-Pose as Rest Pose"), Requirement::Skeleton,
                 {.type = editing::EditType::SetRestPose, .pose = "t"});
    addFixedEdit(menu, "restAPose", tr("A-Pose as Rest Pose"), Requirement::Skeleton,
                 {.type = editing::EditType::SetRestPose, .pose = "a"});
    addForm(menu, "restClipPose", tr("Clip Frame as Rest Pose…"), Requirement::Skeleton,
            [this](const RigAnalysis& rig) {
                const Playback& playback = m_editor.context().playback;
                editing::Edit edit{.type = editing::EditType::SetRestPose, .pose = "t"};
                if (const Clip* clip = playback.selectedClip(); clip != nullptr && playback.source().clips.empty()) {
                    edit.pose = std::format("{}@{}", clip->name, playback.frame());
                } else if (!rig.model->clips.empty()) {
                    edit.pose = rig.model->clips.front().name + "@0";
                }
                return edit;
            });
}

void EditMenu::addWeightItems(QMenu& menu) {
    addFixedEdit(menu, "repairWeights", tr("Repair"), Requirement::Skin, {.type = editing::EditType::RepairWeights});
    addForm(menu, "smoothWeights", tr("Smooth…"), Requirement::Bone, [this](const RigAnalysis& rig) {
        return editing::Edit{
            .type = editing::EditType::SmoothWeights, .bones = listSelectedReferences(rig), .iterations = 2};
    });
    addForm(menu, "mirrorWeights", tr("Mirror…"), Requirement::Skin, [this](const RigAnalysis& rig) {
        return editing::Edit{.type = editing::EditType::MirrorWeights, .sourceSide = getSourceSide(rig)};
    });
    addForm(menu, "limitWeights", tr("Limit Influences…"), Requirement::Skin,
            editing::Edit{.type = editing::EditType::LimitWeights, .maxInfluences = 4});
    addForm(menu, "pruneWeights", tr("Prune…"), Requirement::Skin,
            editing::Edit{.type = editing::EditType::PruneWeights, .threshold = 0.01F});
    addItem(menu, "paintTool", tr("Paint"), Requirement::Skin, [this](const RigAnalysis&) {
        RigOptions options = m_editor.options();
        options.tool = RigTool::Paint;
        m_editor.setOptions(options);
    });
}

void EditMenu::updateActions() {
    const auto model = m_editor.context().selectedModel();
    // Indexed by `Requirement`.
    const std::array isSatisfied{model != nullptr, model && model->skeleton.size() > 0,
                                 model && m_selection.bone() != noBone, model && !model->meshes.empty(),
                                 model && std::ranges::any_of(model->meshes, hasEditableWeights)};
    for (const auto& [action, requirement] : m_requirements) {
        action->setEnabled(isSatisfied[static_cast<size_t>(requirement)]);
    }
}

void EditMenu::reparentBones(const std::vector<BoneIndex>& bones, BoneIndex parentBone) {
    const auto rig = m_editor.getAnalysis();
    const Skeleton& skeleton = rig->model->skeleton;
    editing::EditStack edits;
    for (const BoneIndex bone : bones) {
        const auto isAncestor = [&](BoneIndex other) { return skeleton.isAncestor(other, bone); };
        if (skeleton.bones[bone].parent != parentBone && std::ranges::none_of(bones, isAncestor)) {
            edits.push_back({.type = editing::EditType::Reparent,
                             .bone = rig->formatReference(bone),
                             .parent = rig->formatReference(parentBone)});
        }
    }
    if (!edits.empty()) {
        m_editor.addEdits(std::move(edits));
    }
}

void EditMenu::centerSelectedJoints(const RigAnalysis& rig) {
    editing::EditStack edits;
    for (const EditedBone& target : m_editor.listEditedBones()) {
        if (const auto center = JointSnapper(rig, target.bone).findCenter(rig.getPosition(target.bone))) {
            edits.push_back(createMoveJointEdit(rig, target, *center));
        }
    }
    if (edits.empty()) {
        emit m_editor.context().statusPosted(tr("No mesh that the selected bones deform surrounds their joints."));
    } else {
        m_editor.addEdits(std::move(edits));
    }
}

std::vector<std::string> EditMenu::listSelectedReferences(const RigAnalysis& rig) const {
    std::vector<std::string> references;
    for (const EditedBone& target : m_editor.listEditedBones()) {
        references.push_back(rig.formatReference(target.bone));
        if (target.mirrorBone != noBone) {
            references.push_back(rig.formatReference(target.mirrorBone));
        }
    }
    return references;
}

humanoid::Side EditMenu::getSourceSide(const RigAnalysis& rig) const {
    const BoneIndex bone = m_selection.bone();
    return bone == noBone ? humanoid::Side::Left : rig.symmetry.sides[bone].value_or(humanoid::Side::Left);
}

}  // namespace rigtailor::ui::workspaces
