#include "ui/workspaces/pose/LayerPages.h"

#include "core/operations/pose/PlaybackOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/pose/LayerDefaults.h"
#include "ui/workspaces/pose/SocketPage.h"

#include <QTabBar>

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

QStringList listRolesAndBones(const pose::PoseRig& rig) {
    QStringList names;
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (rig.map.hasRole(role)) {
            names << toQString(humanoid::getRoleName(role));
        }
    }
    for (const Bone& bone : rig.skeleton().bones) {
        names << toQString(bone.name);
    }
    return names;
}

QStringList listPlayableClips(PosedModel& model) {
    QStringList names;
    for (const Clip& clip : model.rig().model->clips) {
        names << toQString(clip.name);
    }
    const bool hasBuiltInClips = model.library().loadClip(operations::builtInAimClip).has_value();
    return hasBuiltInClips ? names << operations::builtInReloadClip << operations::builtInAimClip : names;
}

bool isPointTarget(const std::optional<pose::LookTargetSetting>& target) {
    return target && std::holds_alternative<Vector3f>(*target);
}

QWidget* createRowWidget(std::initializer_list<QWidget*> widgets) {
    auto* row = new QWidget;
    row->setLayout(createRow(widgets));
    return row;
}

}  // namespace

LayerPages::LayerPages(EditorContext& context, PosePreview& preview)
    : m_context(context), m_preview(preview), m_tabs(createTabWidget("posePages")),
      m_lookTargets(createComboBox("lookTarget", tr("Look at"))),
      m_followsMouse(createCheckBox("followMouse", tr("Follow the mouse"))),
      m_playable(createComboBox("playedMontage", tr("Montage or clip"))), m_sockets(new SocketPage(context, preview)) {
    createColumn(this, 0, {m_tabs});
    // With the default padding, six tabs would make this panel wider than the others.
    m_tabs->tabBar()->setStyleSheet("QTabBar::tab { padding-left: 7px; padding-right: 7px; }");
    addPage(tr("Feet"), createGroundControls(), {"foot_ik"});
    addPage(tr("Hands"), nullptr, {"prop", "hand_ik"});
    addPage(tr("Look"), createLookAtControls(), {"look_at"});
    addPage(tr("Body"), nullptr, {"torso", "blend", "root_motion"});
    addPage(tr("Montages"), createMontageControls(), {"montages"});
    m_tabByLayer["sockets"] = m_tabs->addTab(createScrollArea(m_sockets), tr("Sockets"));
    connect(m_tabs, &QTabWidget::currentChanged, this, &LayerPages::pageChanged);
    connect(m_sockets, &SocketPage::selectionChanged, this, &LayerPages::pageChanged);
}

void LayerPages::addPage(const QString& title, QWidget* header, const QStringList& layers) {
    std::vector<Schema> fields;
    for (const QString& layer : layers) {
        fields.push_back(*pose::PoseSettings::getSchema().findChild(layer.toStdString()));
        m_tabByLayer[layer] = m_tabs->count();
    }
    auto* form = new SettingsForm<pose::PoseSettings>(fields);
    m_forms.push_back(form);
    auto* page = new QWidget;
    QVBoxLayout* column = createColumn(page, 0);
    column->setContentsMargins(0, panelSpacing, 4, 0);
    if (header != nullptr) {
        column->addWidget(header);
    }
    column->addWidget(form);
    column->addStretch();
    m_tabs->addTab(createScrollArea(page), title);
    connect(form, &SchemaForm::previewed, this, [this, form] {
        m_preview.previewSettings(applyLayerDefaults(*m_preview.getSelectedModel(), form->getValue()));
    });
    connect(form, &SchemaForm::cancelled, &m_preview, &PosePreview::endPreview);
    connect(form, &SchemaForm::edited, this, [this, form](const QString& key) {
        if (PosedModel* model = m_preview.getSelectedModel()) {
            m_preview.commitLayer(key, applyLayerDefaults(*model, form->getValue()));
            updateForms();
        }
    });
}

QWidget* LayerPages::createGroundControls() {
    QPushButton* flat = createButton("groundFlat", tr("Flat"));
    QPushButton* slope = createButton("groundSlope", tr("Slope"));
    QPushButton* steps = createButton("groundSteps", tr("Steps"));
    QPushButton* mesh = createButton("groundMesh", tr("Mesh…"));
    const auto toModelVector = [this](const Vector3f& vector) {
        pose::WorkingPose rest(m_preview.getSelectedModel()->rig());
        return pose::roundVector(rest.computeHeading(noBone) * vector);
    };
    connect(flat, &QPushButton::clicked, this, [this] { setGround({}); });
    connect(slope, &QPushButton::clicked, this, [=, this] { setGround({.normal = toModelVector({0.3F, 1, 0.1F})}); });
    connect(steps, &QPushButton::clicked, this, [=, this] {
        // The steps ascend laterally with a riser between the feet, so that they also affect a stationary character.
        const double unit = std::clamp(std::round(100 * m_preview.getSelectedModel()->rig().size) / 100.0, 0.01, 10.0);
        const auto rise = static_cast<float>(0.15 * unit);
        setGround({.point = toModelVector({rise, 0, 0}), .steps = pose::StepSettings{rise, 2 * rise, 90}});
    });
    connect(mesh, &QPushButton::clicked, this, [this] {
        const QString directory = toQtPath(m_context.document.getModelPath(m_context.selection.model()).parent_path());
        if (const QString file = promptForModelFile(this, tr("Choose the ground"), directory); !file.isEmpty()) {
            setGround({.mesh = file.toStdString()});
        }
    });
    return createRowWidget({flat, slope, steps, mesh});
}

void LayerPages::setGround(const pose::GroundSettings& ground) {
    if (const PosedModel* model = m_preview.getSelectedModel()) {
        pose::FootIkSettings layer = model->storedSettings().footIk.value_or(pose::FootIkSettings());
        layer.ground = ground;
        layer.explicitKeys.insert("ground");  // The foot IK preset must not replace a flat ground.
        m_preview.commitLayer("foot_ik", {.footIk = std::move(layer)});
    }
}

QWidget* LayerPages::createLookAtControls() {
    QPushButton* longNeck = createButton("longNeck", tr("Long Neck"));
    longNeck->setToolTip(tr("Distribute the rotation over chest, upper chest and head"));
    m_lookTargets->setPlaceholderText(tr("Choose a target"));
    connect(m_followsMouse, &QCheckBox::clicked, &m_preview, &PosePreview::setMouseFollowEnabled);
    connect(m_lookTargets, &QComboBox::activated, this, [this](int index) { setLookTarget(m_targetValues[index]); });
    connect(longNeck, &QPushButton::clicked, this, [this] { m_preview.applyPreset(operations::PosePreset::LongNeck); });
    auto* header = new QWidget;
    createColumn(header, 0, {m_lookTargets})->addLayout(createRow({m_followsMouse, nullptr, longNeck}));
    return header;
}

void LayerPages::setLookTarget(pose::LookTargetSetting target) {
    PosedModel& model = *m_preview.getSelectedModel();
    pose::LookAtSettings layer = model.storedSettings().lookAt.value_or(pose::LookAtSettings());
    if (!isPointTarget(target) || !isPointTarget(layer.target)) {
        layer.target = isPointTarget(target) ? computeDefaultLookAtPoint(model) : std::move(target);
        m_preview.commitLayer("look_at", {.lookAt = std::move(layer)});
    }
}

void LayerPages::populateLookAtTargets(PosedModel& model) {
    const auto target = model.storedSettings().lookAt.and_then(&pose::LookAtSettings::target);
    m_targetValues.clear();
    m_lookTargets->clear();
    m_lookTargets->setCurrentIndex(-1);
    const auto addTarget = [&](const QString& text, const pose::LookTargetSetting& value) {
        m_targetValues.push_back(value);
        m_lookTargets->addItem(text);
        if (value == target || (isPointTarget(value) && isPointTarget(target))) {
            m_lookTargets->setCurrentIndex(m_lookTargets->count() - 1);
        }
    };
    addTarget(tr("A point that you drag"), Vector3f(0, 0, 0));
    addTarget(tr("The camera"), "camera");
    addTarget(tr("Where the camera points"), "aim");
    for (const ProjectModel& other : m_context.document.project().models) {
        if (other.id != model.id()) {
            addTarget(formatFileName(other.path), other.id);
        }
    }
}

QWidget* LayerPages::createMontageControls() {
    QPushButton* play = createButton("playMontage", tr("Play"), createIcon(IconId::Play));
    QPushButton* stop = createButton("stopMontage", tr("Stop"));
    connect(play, &QPushButton::clicked, this, [this] {
        m_context.document.run(operations::playMontage,
                               {m_context.selection.model(), m_playable->currentText().toStdString()});
    });
    connect(stop, &QPushButton::clicked, this,
            [this] { m_context.document.run(operations::stopMontage, {m_context.selection.model()}); });
    QWidget* row = createRowWidget({m_playable, play, stop});
    static_cast<QHBoxLayout*>(row->layout())->setStretch(0, 1);
    return row;
}

void LayerPages::updateForms() {
    PosedModel& model = *m_preview.getSelectedModel();
    const QStringList bones = listRolesAndBones(model.rig());
    const QStringList clips = listPlayableClips(model);
    QStringList nodes;
    if (const std::optional<pose::AttachedProp>& prop = model.stack().attachedProp) {
        for (const auto& [name, transform] : prop->source->propFromNode) {
            nodes << toQString(name);
        }
    }
    nodes << bones;
    for (auto* form : m_forms) {
        form->setBones(bones);
        form->setSuggestions("clip", clips);
        form->setSuggestions("clips", clips);
        form->setSuggestions("sockets", nodes);
        form->setSuggestions("target", nodes);
        form->setValue(model.storedSettings());
    }
    populateLookAtTargets(model);
    QStringList playable;
    for (const pose::MontageSettings& montage : model.stack().settings.montages) {
        playable << toQString(montage.getId());
    }
    playable << clips;
    playable.removeDuplicates();
    if (std::exchange(m_playableNames, playable) != playable) {
        m_playable->clear();
        m_playable->addItems(playable);
    }
    m_sockets->updateList(bones);
}

}  // namespace rigtailor::ui::workspaces
