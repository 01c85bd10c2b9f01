#include "ui/widgets/BodyGroupPicker.h"

#include "core/operations/ModelOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"

#include <QGridLayout>

namespace rigtailor::ui::widgets {

BodyGroupPicker::BodyGroupPicker(EditorContext& context) : m_context(context), m_area(createScrollArea(new QWidget)) {
    createColumn(this, 0, {createLabel(tr("Body groups"), TextRole::Heading), m_area});
    hide();
    context.connectRefresh(this, &BodyGroupPicker::refresh);
}

void BodyGroupPicker::refresh() {
    if (m_model != m_context.selectedModel()) {
        m_model = m_context.selectedModel();
        rebuild();
    }
    for (const auto& [group, box] : m_boxes) {
        const auto& selection = m_context.document.project().find(m_context.selection.model())->bodyGroupSelection;
        const auto entry = selection.find(group);
        box->setCurrentIndex(entry != selection.end() && entry->second < box->count() ? entry->second : 0);
    }
}

void BodyGroupPicker::rebuild() {
    m_boxes.clear();
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(4);
    for (const BodyGroup& group : m_model ? std::span(m_model->bodyGroups) : std::span<const BodyGroup>()) {
        if (group.submodels.size() < 2) {
            continue;
        }
        const QString name = toQString(group.name);
        QComboBox* box = createComboBox("bodyGroup", name);
        for (const Submodel& submodel : group.submodels) {
            box->addItem(submodel.name.empty() ? tr("None") : toQString(submodel.name));
        }
        connect(box, &QComboBox::activated, this, [this, name](int index) {
            m_context.document.run(operations::selectSubmodel,
                                   {m_context.selection.model(), name.toStdString(), index});
        });
        QLabel* label = createLabel(fontMetrics().elidedText(name, Qt::ElideRight, 96), TextRole::Secondary);
        label->setToolTip(escapeToolTip(name));
        const int row = static_cast<int>(m_boxes.size());
        grid->addWidget(label, row, 0);
        grid->addWidget(box, row, 1);
        m_boxes.emplace_back(group.name, box);
    }
    m_area->setWidget(content);
    m_area->setFixedHeight(std::min(content->sizeHint().height(), 164));
    setVisible(!m_boxes.empty());
}

}  // namespace rigtailor::ui::widgets
