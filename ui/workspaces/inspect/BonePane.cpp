#include "ui/workspaces/inspect/BonePane.h"

#include "core/base/Numbers.h"
#include "core/formats/studio/StudioSkeleton.h"
#include "core/math/EulerAngles.h"
#include "core/source/SourceAxes.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/inspect/PropertyList.h"

#include <QGridLayout>

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

size_t countWeightedVertices(const Model& model, BoneIndex bone) {
    size_t count = 0;
    for (const Mesh& mesh : model.meshes) {
        const Skin& skin = mesh.skin;
        for (size_t influence = 0; influence < skin.weights.size(); ++influence) {
            count += skin.weights[influence] > 0 && skin.joints[skin.jointIndices[influence]].bone == bone ? 1 : 0;
        }
    }
    return count;
}

Vector3f computeEulerDegrees(const Quaternionf& rotation) {
    return rotationToEuler(rotation.toRotationMatrix().cast<double>()).cast<float>() * toDegrees(1.0F);
}

/// Converts `transform` to `space`. Only a transform that is relative to model space changes its axes.
Transform toDisplayedTransform(Transform transform, const source::DisplaySpace& space, bool isInModelSpace) {
    transform.translation *= space.unitsPerMeter;
    if (isInModelSpace) {
        transform.translation = space.displayFromModel * transform.translation;
        transform.rotation = Quaternionf(space.displayFromModel) * transform.rotation;
    }
    return transform;
}

QString formatComponents(const Vector3f& values, int decimals) {
    return QString("%1, %2, %3")
        .arg(formatQNumber(values.x(), decimals), formatQNumber(values.y(), decimals),
             formatQNumber(values.z(), decimals));
}

}  // namespace

BonePane::BonePane(RigEditor& editor)
    : m_editor(editor), m_context(editor.context()),
      m_hint(createParagraph(tr("Click a bone in the view, or in the list on the left."), TextRole::Secondary)),
      m_properties(createPropertyList("boneProperties")) {
    m_hint->setAlignment(Qt::AlignCenter);
    m_name->setObjectName("boneName");
    m_name->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_properties->setRootIsDecorated(false);
    m_properties->setMinimumHeight(8 * fontMetrics().height());
    QVBoxLayout* details = createColumn(m_details, 0, {m_name});
    details->addLayout(createTransformGrid());
    details->addWidget(m_properties, 1);
    details->addLayout(
        createRow({createOptionBox("showBoneWeights", tr("Show weights"), &render::ViewOptions::showsWeights),
                   createOptionBox("showAxes", tr("Show bone axes"), &render::ViewOptions::showsBoneAxes)}));
    createColumn(this, 0, {m_hint, m_scrollArea});
    m_context.connectRefresh(this, &BonePane::updatePanel);
    connect(&editor, &RigEditor::operationFinished, this, &BonePane::updatePanel);
    connect(&m_context.playback, &Playback::changed, this, &BonePane::showPose);
    connect(&m_context.viewState, &ViewState::changed, this, &BonePane::showPose);
    updatePanel();
}

QLayout* BonePane::createTransformGrid() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    int row = 0;
    const auto addRow = [&](const QString& title, const QString& name, int decimals, double step) {
        auto* field = new VectorEditor(name, title, decimals, step);
        grid->addWidget(createLabel(title, TextRole::Secondary), row, 0);
        grid->addWidget(field, row++, 1);
        return field;
    };
    const auto addBlock = [&](const QString& title, const QString& name, bool isLocal) {
        grid->addWidget(createLabel(title, TextRole::Heading), row++, 0, 1, 2);
        const int positionRow = row;
        TransformFields fields{addRow(tr("Position"), name + "Position", 4, 0.001),
                               addRow(tr("Rotation (°)"), name + "Rotation", 2, 1),
                               addRow(tr("Scale"), name + "Scale", 3, 0.1)};
        fields.positionLabel = qobject_cast<QLabel*>(grid->itemAtPosition(positionRow, 0)->widget());
        fields.position->setToolTip(tr("Moves the joint. The mesh and the other joints stay."));
        fields.rotation->setToolTip(tr("Rotates the rest pose with the mesh. Roll and Orient change only the axes."));
        fields.scale->setToolTip(tr("Apply Scale, in the Add Edit menu, sets every scale to 1."));
        fields.scale->setReadOnly();
        connect(fields.position, &VectorEditor::edited, this,
                [this, isLocal](const Vector3f& position) { editPosition(position, isLocal); });
        connect(fields.rotation, &VectorEditor::edited, this,
                [this, isLocal](const Vector3f& degrees) { editRotation(degrees, isLocal); });
        return fields;
    };
    m_local = addBlock(tr("Local, in the bind pose"), "local", true);
    m_inModel = addBlock(tr("Model space, in the bind pose"), "model", false);
    grid->setColumnStretch(1, 1);
    return grid;
}

QCheckBox* BonePane::createOptionBox(const char* name, const QString& text, bool render::ViewOptions::* option) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setFocusPolicy(Qt::TabFocus);
    ViewState* viewState = &m_context.viewState;
    connect(box, &QCheckBox::clicked, viewState, [=](bool isChecked) { viewState->setOption(option, isChecked); });
    connect(viewState, &ViewState::changed, box, [=] { box->setChecked(viewState->options().*option); });
    return box;
}

void BonePane::updatePanel() {
    const auto model = m_context.selectedModel();
    const BoneIndex bone = model ? m_context.selection.bone() : noBone;
    m_properties->clear();
    m_length = nullptr;
    if (bone != noBone) {
        populateProperties(*model, bone);
        showBindTransform(*model, bone);
    }
    m_hint->setVisible(bone == noBone);
    m_scrollArea->setVisible(bone != noBone);
    showPose();
}

void BonePane::populateProperties(const Model& model, BoneIndex bone) {
    const Bone& details = model.skeleton.bones[bone];
    const size_t selectedCount = m_context.selection.bones().size();
    m_name->setText(selectedCount == 1
                        ? toQString(details.name)
                        : tr("%1 (%2 selected)").arg(toQString(details.name), QString::number(selectedCount)));
    QTreeWidgetItem* root = m_properties->invisibleRootItem();
    addPropertyRow(root, tr("Parent"),
                   details.parent == noBone ? tr("none") : toQString(model.skeleton.bones[details.parent].name));
    m_length = addPropertyRow(root, tr("Length from parent"));
    const source::DisplaySpace space = source::getDisplaySpace(model);
    if (space.isSource) {
        const Transform local = toDisplayedTransform(model.skeleton.bindPose[bone], space, details.parent == noBone);
        const Isometry3d transform =
            Eigen::Translation3d(local.translation.cast<double>()) * local.rotation.cast<double>().normalized();
        addPropertyRow(root, "$definebone", toQString(studio::formatQcTransform(transform)));
    }
    m_posedPosition = addPropertyRow(root, space.isSource ? tr("Posed position (units)") : tr("Posed position (m)"));
    m_posedRotation = addPropertyRow(root, tr("Posed rotation (°)"));
    for (int axis = 0; axis < 3; ++axis) {
        m_axes[axis] = addPropertyRow(root, tr("%1 axis in model space").arg(QChar('X' + axis)));
    }
    const size_t vertices = countWeightedVertices(model, bone);
    addPropertyRow(root, tr("Influences"),
                   vertices == 0 ? tr("no vertices") : formatCountLabel(vertices, tr("1 vertex"), tr("%L1 vertices")));
    addProperties(root, details.properties);
}

void BonePane::showBindTransform(const Model& model, BoneIndex bone) {
    const Skeleton& skeleton = model.skeleton;
    const source::DisplaySpace space = source::getDisplaySpace(model);
    m_inModel.positionLabel->setText(space.isSource ? tr("Position (units)") : tr("Position (m)"));
    const auto showTransform = [](const TransformFields& fields, const Transform& transform) {
        fields.position->setValue(transform.translation);
        fields.rotation->setValue(computeEulerDegrees(transform.rotation));
        fields.scale->setValue(transform.scale);
    };
    showTransform(m_local, toDisplayedTransform(skeleton.bindPose[bone], space, skeleton.bones[bone].parent == noBone));
    showTransform(m_inModel, toDisplayedTransform(
                                 Transform::fromMatrix(toModelSpace(skeleton, skeleton.bindPose)[bone]), space, true));
}

void BonePane::editPosition(const Vector3f& shownPosition, bool isLocal) {
    if (const BoneIndex bone = m_context.selection.bone(); bone != noBone) {
        const auto rig = m_editor.getAnalysis();
        const Affine3f modelFromParent = getParentFrame(rig->model->skeleton, rig->modelFromBone, bone);
        const source::DisplaySpace space = source::getDisplaySpace(*rig->model);
        Vector3f position = shownPosition / space.unitsPerMeter;
        if (!isLocal || rig->model->skeleton.bones[bone].parent == noBone) {
            position = space.displayFromModel.transpose() * position;
        }
        const Vector3f positionInModel = isLocal ? Vector3f(modelFromParent * position) : position;
        m_editor.addEdits({createMoveJointEdit(*rig, m_editor.listEditedBones().front(), positionInModel)});
    }
}

void BonePane::editRotation(const Vector3f& degrees, bool isLocal) {
    const BoneIndex bone = m_context.selection.bone();
    if (bone == noBone) {
        return;
    }
    const auto rig = m_editor.getAnalysis();
    const Skeleton& skeleton = rig->model->skeleton;
    Quaternionf requested = eulerToQuaternion(degrees.cast<double>(), {0, 1, 2}).cast<float>();
    if (!isLocal || skeleton.bones[bone].parent == noBone) {
        requested = Quaternionf(source::getDisplaySpace(*rig->model).displayFromModel).conjugate() * requested;
    }
    const Transform current = isLocal ? skeleton.bindPose[bone] : Transform::fromMatrix(rig->modelFromBone[bone]);
    Quaternionf change = requested * current.rotation.conjugate();
    if (isLocal) {
        const Affine3f modelFromParent = getParentFrame(skeleton, rig->modelFromBone, bone);
        change = Transform::fromMatrix(modelFromParent * Affine3f(change) * modelFromParent.inverse()).rotation;
    }
    const std::array targets{m_editor.listEditedBones().front()};
    std::map<BoneIndex, Quaternionf> rotations = computeRestRotations(*rig, targets, change);
    if (isLocal) {
        rotations[bone] = requested;  // Exact even under a parent with non-uniform scale.
    }
    m_editor.addEdits({createRestPoseEdit(*rig, rotations)});
}

void BonePane::showPose() {
    const auto model = m_context.selectedModel();
    const BoneIndex bone = m_context.selection.bone();
    if (!isVisible() || m_length == nullptr || !model || bone == noBone) {
        return;
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(model->skeleton, m_editor.computePose());
    const source::DisplaySpace space = source::getDisplaySpace(*model);
    const Transform posed = toDisplayedTransform(Transform::fromMatrix(modelFromBone[bone]), space, true);
    m_posedPosition->setText(1, formatComponents(posed.translation, 4));
    m_posedRotation->setText(1, formatComponents(computeEulerDegrees(posed.rotation), 2));
    for (QTreeWidgetItem* item : {m_posedPosition, m_posedRotation}) {
        item->setHidden(m_editor.showsBindPose());
    }

    const BoneIndex parent = model->skeleton.bones[bone].parent;
    m_length->setHidden(parent == noBone);
    if (parent != noBone) {
        const float meters = (modelFromBone[bone].translation() - modelFromBone[parent].translation()).norm();
        m_length->setText(
            1, (space.isSource ? tr("%1 units") : tr("%1 m")).arg(formatQNumber(meters * space.unitsPerMeter, 4)));
    }
    for (int axis = 0; axis < 3; ++axis) {
        m_axes[axis]->setText(
            1, formatComponents(space.displayFromModel * modelFromBone[bone].linear().col(axis).normalized(), 2));
    }
}

}  // namespace rigtailor::ui::workspaces
