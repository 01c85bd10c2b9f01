#include "ui/workspaces/proportions/GameClips.h"

#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/workspaces/proportions/GamePane.h"

#include <QFileDialog>

namespace rigtailor::ui::workspaces {

GameClips::GameClips(EditorContext& context, GamePreview& preview)
    : m_preview(preview), m_description(widgets::createParagraph({}, widgets::TextRole::Secondary)),
      m_unload(widgets::createButton("unloadClips", tr("Unload"))) {
    m_description->setObjectName("clipDescription");
    QPushButton* load =
        widgets::createButton("loadClips", tr("Load Clips…"), widgets::createIcon(widgets::IconId::Directory));
    load->setToolTip(tr("Play other clips, from SMD or DMX files or from a model such as f_anm.mdl"));
    m_unload->setToolTip(tr("Remove the clips that you loaded"));
    QHBoxLayout* row = widgets::createRow({m_description, m_unload, load});
    row->setStretch(0, 1);
    widgets::createColumn(this, 0)->addLayout(row);

    connect(load, &QPushButton::clicked, this, [this, &context] {
        m_preview.modelPreview().addClipFiles(QFileDialog::getOpenFileNames(
            this, tr("Load Clips"), toQtPath(context.document.getModelPath(m_preview.model()).parent_path()),
            tr("Source animations (*.smd *.dmx *.mdl);;All files (*)")));
    });
    connect(m_unload, &QPushButton::clicked, &preview.modelPreview(), &ModelPreview::unloadClipFiles);
    connect(&preview, &GamePreview::changed, this, &GameClips::updatePanel);
    hide();
}

QString GameClips::describeClip(const source::Motion& motion) const {
    constexpr int maxFrameCount = 32;
    const PreviewScene& scene = *m_preview.scene();
    if (m_preview.modelPreview().getMotionIndex() < scene.builtInClipCount) {
        return scene.model.isFirstPersonArms
                   ? tr("These are first-person arms. Select the game in Preferences to see them hold a weapon.")
                   : tr("This clip is RigTailor's approximation of the game's.");
    }
    if (const auto firstPose = scene.computePose(scene.model.rig, motion, 0); !firstPose) {
        return toQString(firstPose.error().message);
    }
    if (scene.model.isFirstPersonArms) {
        return scene.viewModel
                   ? tr("First-person arms, bone-merged onto %1.").arg(formatFileName(scene.viewModel->path))
                   : tr("First-person arms.");
    }
    const auto formatOffset = [&](const source::GameRig& rig) {
        const auto poses = scene.computePoses(rig, motion, maxFrameCount);
        return poses ? formatGroundOffset(source::measurePosedGroundOffset(rig, *poses)) : tr("unknown");
    };
    return tr("Ground offset in this clip: %1 without the trick, %2 with it.")
        .arg(formatOffset(m_preview.rigWithoutTrick().rig), formatOffset(m_preview.rigWithTrick().rig));
}

void GameClips::updatePanel() {
    setVisible(m_preview.scene() != nullptr);
    m_unload->setVisible(m_preview.modelPreview().hasClipFiles());
    if (!m_preview.scene()) {
        m_describedKey = {};
        return;
    }
    source::Motion motion = clip();
    motion.startSeconds = 0;
    const DescriptionKey key{m_preview.scene(), motion, m_preview.tuning(), m_preview.isGeneratedTrickVisible()};
    if (std::exchange(m_describedKey, key) != key) {
        m_description->setText(describeClip(motion));
    }
}

}  // namespace rigtailor::ui::workspaces
