#include "ui/workspaces/inspect/ModelPane.h"

#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"
#include "core/source/SourceAxes.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/inspect/PropertyList.h"
#include "ui/workspaces/inspect/TextureDirectoryBar.h"

#include <ranges>

namespace rigtailor::ui::workspaces {

ModelPane::ModelPane(EditorContext& context) : m_context(context), m_properties(createPropertyList("modelProperties")) {
    m_poseDifference->setObjectName("poseDifference");
    m_restPose->addItems({tr("Bind pose (as skinned)"), tr("Default pose (as saved)")});
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->addWidget(m_properties, 1);
    column->addWidget(new TextureDirectoryBar(context));
    column->addLayout(
        widgets::createRow({widgets::createLabel(tr("Rest pose"), widgets::TextRole::Secondary), m_restPose}));
    column->addWidget(m_poseDifference);
    connect(m_restPose, &QComboBox::activated, this, [&context](int row) {
        context.playback.selectClip(-1);
        context.viewState.setRestPose(static_cast<RestPoseKind>(row));
    });
    connect(&context.viewState, &ViewState::changed, this, &ModelPane::updatePanel);
    context.connectRefresh(this, &ModelPane::updatePanel);
}

void ModelPane::updatePanel() {
    m_restPose->setCurrentIndex(static_cast<int>(m_context.viewState.restPose()));
    if (m_model == m_context.selectedModel()) {
        return;
    }
    m_model = m_context.selectedModel();
    m_properties->clear();
    if (m_model) {
        addSkeletonRows();
        listMeshes();
        addMaterialRows();
        addMotionRows();
        addSpringRows();
        addExpressionRows();
        addSceneObjectRows();
        addMetadataRows();
        comparePoses();
    }
}

QTreeWidgetItem* ModelPane::addGroup(const QString& name, size_t count) {
    return addPropertyRow(m_properties->invisibleRootItem(), name, count == 0 ? tr("none") : QString("%L1").arg(count));
}

void ModelPane::addSkeletonRows() {
    QTreeWidgetItem* root = m_properties->invisibleRootItem();
    addPropertyRow(root, tr("Format"), toQString(getFormatName(m_model->format)).toUpper());
    if (const auto box = m_context.viewState.getBounds(m_context.selection.model()).boundsInModel;
        !m_model->meshes.empty() && !box.isEmpty()) {
        const source::DisplaySpace space = source::getDisplaySpace(*m_model);
        const QString height = formatQNumber(box.sizes().y() * space.unitsPerMeter, space.isSource ? 2 : 3);
        addPropertyRow(root, tr("Height"), (space.isSource ? tr("%1 units") : tr("%1 m")).arg(height));
    }
    const std::vector<Bone>& bones = m_model->skeleton.bones;
    const size_t joints = std::ranges::count(bones, true, &Bone::isJoint);
    addGroup(tr("Bones"), joints);
    if (joints < bones.size()) {
        addGroup(tr("Other nodes"), bones.size() - joints);
    }
    const auto hasProperties = [](const Bone& bone) { return !bone.properties.empty(); };
    if (const size_t count = std::ranges::count_if(bones, hasProperties); count > 0) {
        QTreeWidgetItem* group = addGroup(tr("With properties"), count);
        for (const Bone& bone : bones | std::views::filter(hasProperties)) {
            addProperties(addPropertyRow(group, toQString(bone.name)), bone.properties);
        }
    }
}

void ModelPane::listMeshes() {
    QTreeWidgetItem* group = addGroup(tr("Meshes"), m_model->meshes.size());
    size_t triangles = 0;
    std::set<std::string> morphs;
    for (const Mesh& mesh : m_model->meshes) {
        const QString triangleCount = formatCountLabel(mesh.countTriangles(), tr("1 triangle"), tr("%L1 triangles"));
        QTreeWidgetItem* item = addPropertyRow(group, toQString(mesh.name),
                                               mesh.isHidden ? tr("hidden, %1").arg(triangleCount) : triangleCount);
        if (!mesh.lodGroup.empty()) {
            addPropertyRow(item, tr("LOD"),
                           tr("%1 of %2").arg(QString::number(mesh.lodLevel), toQString(mesh.lodGroup)));
        }
        addPropertyRow(item, tr("Vertices"), QString("%L1").arg(mesh.positions.size()));
        const bool isSkinned = !mesh.skin.joints.empty() && !mesh.skin.isRigid;
        const QString bones = formatCountLabel(mesh.skin.joints.size(), tr("1 bone"), tr("%L1 bones"));
        addPropertyRow(item, tr("Skin"), isSkinned ? bones : tr("none"));
        if (isSkinned) {
            addPropertyRow(item, tr("Influences"), tr("up to %L1").arg(mesh.skin.influencesPerVertex));
        }
        for (const VertexAttribute& attribute : mesh.attributes) {
            const auto count =
                formatCountLabel(attribute.components, tr("1 value per vertex"), tr("%L1 values per vertex"));
            addPropertyRow(item, toQString(attribute.name), count);
        }
        addProperties(item, mesh.properties);
        triangles += mesh.countTriangles();
        for (const Morph& morph : mesh.morphs) {
            morphs.insert(morph.name);
        }
    }
    if (m_model->meshes.empty()) {
        group->setText(1, tr("none; a proxy mesh is shown"));
    }
    if (const size_t count = std::ranges::count_if(m_model->meshes, &Mesh::isHidden); count > 0) {
        QTreeWidgetItem* hidden = addGroup(tr("Hidden meshes"), count);
        for (const Mesh& mesh : m_model->meshes | std::views::filter(&Mesh::isHidden)) {
            addPropertyRow(hidden, toQString(mesh.name))->setFirstColumnSpanned(true);
        }
    }
    addGroup(tr("Triangles"), triangles);
    addGroup(tr("Morphs"), morphs.size());
}

void ModelPane::addMaterialRows() {
    QTreeWidgetItem* group = addGroup(tr("Materials"), m_model->materials.size());
    for (const Material& material : m_model->materials) {
        const auto name = material.texture < 0 ? tr("no texture") : toQString(m_model->textures[material.texture].name);
        addPropertyRow(group, toQString(material.name), name.isEmpty() ? tr("textured") : name);
    }
}

void ModelPane::addMotionRows() {
    QTreeWidgetItem* clips = addGroup(tr("Clips"), m_model->clips.size());
    for (const Clip& clip : m_model->clips) {
        const QString frames = formatCountLabel(animation::countFrames(clip), tr("1 frame"), tr("%L1 frames"));
        addPropertyRow(clips, toQString(clip.name), tr("%1 s, %2").arg(formatQNumber(clip.duration, 2), frames));
    }
    QTreeWidgetItem* attachments = addGroup(tr("Attachments"), m_model->attachments.size());
    for (const Attachment& attachment : m_model->attachments) {
        addPropertyRow(attachments, toQString(attachment.name), getBoneName(attachment.bone));
    }
    QTreeWidgetItem* chains = addGroup(tr("IK chains"), m_model->ikChains.size());
    for (const IkChain& chain : m_model->ikChains) {
        QTreeWidgetItem* item = addPropertyRow(chains, toQString(chain.name));
        for (const BoneIndex joint : chain.joints) {
            addPropertyRow(item, getBoneName(joint))->setFirstColumnSpanned(true);
        }
    }
}

QString ModelPane::getBoneName(BoneIndex bone) const {
    return bone == noBone ? QString() : toQString(m_model->skeleton.bones[bone].name);
}

void ModelPane::addMetadataRows() {
    const ModelMetadata& metadata = m_model->metadata;
    QStringList authors;
    for (const std::string& author : metadata.authors) {
        authors << toQString(author);
    }
    const std::vector<std::pair<QString, QString>> rows{
        {tr("Title"), toQString(metadata.title)},
        {tr("Authors"), authors.join(", ")},
        {tr("Copyright"), toQString(metadata.copyright)},
        {tr("License"), toQString(metadata.license)},
        {tr("Redistribution"), metadata.forbidsRedistribution ? tr("not permitted") : QString()},
        {tr("Modification"), metadata.forbidsModification ? tr("not permitted") : QString()},
        {tr("Comment"), toQString(metadata.comment).simplified()}};
    for (const auto& [name, value] : rows) {
        if (!value.isEmpty()) {
            addPropertyRow(m_properties->invisibleRootItem(), name, value);
        }
    }
}

void ModelPane::addSpringRows() {
    const SpringRig& rig = m_model->springRig;
    if (!rig.springBones.empty()) {
        QTreeWidgetItem* group = addGroup(tr("Spring bones"), rig.springBones.size());
        for (const SpringBone& spring : rig.springBones) {
            QTreeWidgetItem* item = addPropertyRow(
                group, spring.name.empty() ? getBoneName(spring.joints.front().bone) : toQString(spring.name),
                formatCountLabel(spring.joints.size(), tr("1 joint"), tr("%L1 joints")));
            for (const SpringJoint& joint : spring.joints) {
                addPropertyRow(
                    item, getBoneName(joint.bone),
                    tr("stiffness %1, drag %2").arg(formatQNumber(joint.stiffness, 2), formatQNumber(joint.drag, 2)));
            }
        }
    }
    if (!rig.colliders.empty()) {
        QTreeWidgetItem* group = addGroup(tr("Spring colliders"), rig.colliders.size());
        for (const SpringCollider& collider : rig.colliders) {
            addPropertyRow(group, getBoneName(collider.bone), collider.tailInBone ? tr("capsule") : tr("sphere"));
        }
    }
}

void ModelPane::addExpressionRows() {
    if (m_model->expressions.empty()) {
        return;
    }
    QTreeWidgetItem* group = addGroup(tr("Expressions"), m_model->expressions.size());
    for (const Expression& expression : m_model->expressions) {
        QTreeWidgetItem* item =
            addPropertyRow(group, toQString(expression.name),
                           formatCountLabel(expression.bindings.size(), tr("1 morph"), tr("%L1 morphs")));
        for (const MorphBinding& binding : expression.bindings) {
            addPropertyRow(item, toQString(m_model->meshes[binding.mesh].morphs[binding.morph].name),
                           formatQNumber(binding.weight, 2));
        }
    }
}

void ModelPane::addSceneObjectRows() {
    const auto describeObject = [](const SceneObject& object) -> std::pair<QString, QString> {
        if (object.camera) {
            const QString degrees = formatQNumber(toDegrees(object.camera->verticalFieldOfView), 1);
            return {tr("Cameras"),
                    object.camera->orthographicHalfHeight ? tr("orthographic") : tr("perspective, %1°").arg(degrees)};
        }
        if (object.light) {
            const std::array typeNames{tr("point"), tr("spot"), tr("directional")};
            return {tr("Lights"), typeNames.at(static_cast<size_t>(object.light->type))};
        }
        return {tr("Empties"), QString()};
    };
    std::map<QString, QTreeWidgetItem*> groups;
    for (const SceneObject& object : m_model->sceneObjects) {
        const auto [groupName, description] = describeObject(object);
        QTreeWidgetItem*& group = groups[groupName];
        group = group != nullptr ? group : addGroup(groupName, 0);
        QTreeWidgetItem* item = addPropertyRow(group, toQString(object.name), description);
        group->setText(1, QString("%L1").arg(group->childCount()));
        if (object.bone != noBone) {
            addPropertyRow(item, tr("Parent"), getBoneName(object.bone));
        }
        addProperties(item, object.properties);
    }
}

void ModelPane::comparePoses() {
    const Skeleton& skeleton = m_model->skeleton;
    size_t differingCount = 0;
    float maxDegrees = 0;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const Transform& bind = skeleton.bindPose[bone];
        const Transform& node = skeleton.nodePose[bone];
        const float degrees = toDegrees(bind.rotation.angularDistance(node.rotation));
        const bool isMoved = (bind.translation - node.translation).norm() > 1e-4F + 1e-3F * bind.translation.norm();
        differingCount += degrees > 0.1F || isMoved || !bind.scale.isApprox(node.scale, 1e-3F) ? 1 : 0;
        maxDegrees = std::max(maxDegrees, degrees);
    }
    const QString bones = formatCountLabel(differingCount, tr("1 bone"), tr("%L1 bones"));
    const QString text =
        tr("The two poses differ at %1. The largest rotation is %2°.").arg(bones, formatQNumber(maxDegrees, 1));
    m_poseDifference->setText(differingCount == 0 ? tr("The two poses are the same in this file.") : text);
}

}  // namespace rigtailor::ui::workspaces
