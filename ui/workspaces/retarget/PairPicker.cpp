#include "ui/workspaces/retarget/PairPicker.h"

#include "ui/session/QtText.h"

#include <QGridLayout>

namespace rigtailor::ui::workspaces {

PairPicker::PairPicker(const Document& document, RetargetController& run)
    : m_document(document), m_run(run), m_source(widgets::createComboBox("retargetSource", tr("Source"))),
      m_target(widgets::createComboBox("retargetTarget", tr("Target"))) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(6);
    grid->addWidget(widgets::createLabel(tr("Source"), widgets::TextRole::Secondary), 0, 0);
    grid->addWidget(m_source, 0, 1);
    grid->addWidget(widgets::createLabel(tr("Target"), widgets::TextRole::Secondary), 1, 0);
    grid->addWidget(m_target, 1, 1);
    connect(m_source, &QComboBox::activated, this, [this] {
        const AssetId id = m_source->currentData().toInt();
        const AssetId other = id == m_run.targetId() ? m_run.sourceId() : m_run.targetId();
        m_run.storeSettings({.pair = {.sourceId = id, .targetId = other}});
    });
    connect(m_target, &QComboBox::activated, this,
            [this] { m_run.storeSettings({.pair = {.targetId = m_target->currentData().toInt()}}); });
    connect(&document, &Document::changed, this, &PairPicker::listModels);
    connect(&run, &RetargetController::changed, this, &PairPicker::listModels);
}

void PairPicker::listModels() {
    for (const auto& [box, selected] : {std::pair(m_source, m_run.sourceId()), std::pair(m_target, m_run.targetId())}) {
        box->clear();
        for (const ProjectModel& model : m_document.project().models) {
            if (m_document.findAsset(model.id)) {
                box->addItem(formatFileName(model.path), model.id);
            }
        }
        box->setCurrentIndex(box->findData(selected));
    }
}

}  // namespace rigtailor::ui::workspaces
