#include "ui/workspaces/spline/ChainPicker.h"

#include "ui/session/QtText.h"

#include <QFormLayout>

namespace rigtailor::ui::workspaces {
namespace {

BoneIndex getSelectedBone(const QComboBox& box) {
    return box.currentIndex() < 0 ? noBone : box.currentData().toInt();
}

BoneIndex findUnbranchedEnd(const Skeleton& skeleton, BoneIndex first) {
    const std::vector<std::vector<BoneIndex>> children = skeleton.buildChildLists();
    BoneIndex last = first;
    while (children[last].size() == 1 && !skeleton.bindPose[children[last][0]].translation.isZero(0)) {
        last = children[last][0];
    }
    return last;
}

}  // namespace

ChainPicker::ChainPicker(SplineEditor& editor)
    : m_editor(editor), m_first(widgets::createComboBox("chainFirst", tr("First bone"))),
      m_last(widgets::createComboBox("chainLast", tr("Last bone"))) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (QComboBox* box : {m_first, m_last}) {
        box->setPlaceholderText(tr("Choose a bone"));
        form->addRow(widgets::createLabel(box->accessibleName(), widgets::TextRole::Secondary), box);
        connect(box, &QComboBox::activated, this, [this] {
            showChain(getSelectedBone(*m_first), getSelectedBone(*m_last));
            emit chainSelected();
        });
    }
    connect(&editor, &SplineEditor::changed, this, &ChainPicker::syncWithEditor);
}

void ChainPicker::syncWithEditor() {
    if (std::exchange(m_model, m_editor.model()) != m_model) {
        m_pickedEnd = noBone;
        m_first->clear();
        m_last->clear();
        if (m_model) {
            const std::vector<std::vector<BoneIndex>> children = m_model->skeleton.buildChildLists();
            for (BoneIndex bone = 0; bone < m_model->skeleton.size(); ++bone) {
                if (!children[bone].empty()) {
                    m_first->addItem(toQString(m_model->skeleton.bones[bone].name), bone);
                }
            }
        }
        m_first->setCurrentIndex(-1);
    }
    if (const SplinePreview* spline = m_editor.spline(); spline && m_model) {
        showChain(spline->rig.chain.bones.front(), spline->rig.chain.bones.back());
    }
}

void ChainPicker::showChain(BoneIndex first, BoneIndex last) {
    const Skeleton& skeleton = m_model->skeleton;
    m_first->setCurrentIndex(m_first->findData(first));
    m_last->clear();
    for (BoneIndex bone = first + 1; bone < skeleton.size(); ++bone) {
        if (skeleton.isAncestor(first, bone)) {
            m_last->addItem(toQString(skeleton.bones[bone].name), bone);
        }
    }
    const bool keepsLast = first == noBone || skeleton.isAncestor(first, last);
    m_last->setCurrentIndex(m_last->findData(keepsLast ? last : findUnbranchedEnd(skeleton, first)));
}

void ChainPicker::pickBone(BoneIndex bone) {
    const Skeleton& skeleton = m_model->skeleton;
    const BoneIndex other = std::exchange(m_pickedEnd, bone);
    if (other != noBone && (skeleton.isAncestor(other, bone) || skeleton.isAncestor(bone, other))) {
        showChain(std::min(other, bone), std::max(other, bone));
        m_pickedEnd = noBone;
    } else {
        const bool canBeFirst = m_first->findData(bone) >= 0;
        showChain(canBeFirst ? bone : skeleton.bones[bone].parent, bone);
    }
    emit chainSelected();
}

std::vector<BoneIndex> ChainPicker::getBones() const {
    std::vector<BoneIndex> chain;
    const BoneIndex first = getSelectedBone(*m_first);
    for (BoneIndex bone = getSelectedBone(*m_last); first != noBone && bone >= first;
         bone = m_model->skeleton.bones[bone].parent) {
        chain.insert(chain.begin(), bone);
    }
    return chain;
}

spline::SplineSettings ChainPicker::getSettings() const {
    return {
        {.chain = {m_first->currentText().toStdString(), m_last->currentText().toStdString()}, .mergesBones = true}};
}

}  // namespace rigtailor::ui::workspaces
