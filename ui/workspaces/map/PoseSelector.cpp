#include "ui/workspaces/map/PoseSelector.h"

#include "core/humanoid/RestPose.h"
#include "core/humanoid/TestPose.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::workspaces {

PoseSelector::PoseSelector(EditorContext& context, const MapEditor& editor) : m_context(context), m_editor(editor) {
    QHBoxLayout* row = widgets::createRow({}, 2);
    setLayout(row);
    const auto addButton = [&](PoseKind kind, const char* name, const QString& text, const QString& toolTip) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        button->setToolTip(toolTip);
        button->setCheckable(true);
        button->setStyleSheet("QToolButton:!checked:!hover { background: palette(base); }");
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        m_buttons.addButton(button, kind);
        row->addWidget(button);
    };
    addButton(Rest, "restPose", tr("Rest pose"), tr("The model as it is in its file"));
    addButton(Test, "testPose", tr("Test pose"), tr("Bends every mapped bone, so that a wrong one shows"));
    addButton(TPose, "tPose", tr("Enforce T-pose"), tr("Straightens the limbs and fingers; the file is not changed"));
    m_buttons.setExclusive(false);
    connect(&m_buttons, &QButtonGroup::idClicked, this, [this](int kind) {
        m_kind = static_cast<PoseKind>(kind);
        m_context.playback.setPlaying(false);
        m_context.playback.selectClip(-1);
        updatePose();
    });
    connect(&editor, &MapEditor::mapChanged, this, &PoseSelector::updatePose);
    connect(&context.playback, &Playback::changed, this, &PoseSelector::updateButtons);
}

void PoseSelector::updateButtons() {
    for (QAbstractButton* button : m_buttons.buttons()) {
        button->setChecked(m_buttons.id(button) == m_kind && m_context.playback.selectedClip() == nullptr);
    }
}

void PoseSelector::updatePose() {
    m_modelFromBone.clear();
    m_caption.clear();
    if (m_kind == Test && m_editor.map().countMappedRoles() > 0) {
        m_modelFromBone =
            toModelSpace(m_editor.model().skeleton, humanoid::computeTestPose(m_editor.model(), m_editor.map()));
        m_caption = tr("Test pose: its left fist and left knee should be raised");
    } else if (m_kind == TPose && m_editor.hasModel()) {
        if (const Result<Pose> pose = humanoid::computeTPose(m_editor.model(), m_editor.map())) {
            m_modelFromBone = toModelSpace(m_editor.model().skeleton, *pose);
        } else {
            m_caption = tr("A T-pose needs both upper arms and both upper legs mapped");
        }
    }
    updateButtons();
    emit changed();
}

render::ModelInstance PoseSelector::createInstance() const {
    render::ModelInstance instance = m_context.viewState.createPosedInstance(m_editor.id());
    if (m_context.playback.selectedClip() == nullptr) {
        instance.modelFromBone = m_modelFromBone.empty() ? instance.modelFromBone : m_modelFromBone;
        instance.caption = m_caption;
    }
    return instance;
}

}  // namespace rigtailor::ui::workspaces
