#include "ui/widgets/EmptyState.h"

#include "ui/widgets/Controls.h"

namespace rigtailor::ui::widgets {

QWidget* createEmptyState(EditorContext& context, IconId iconId, const QString& heading, const QString& text) {
    auto* widget = new QWidget;
    widget->setObjectName("emptyState");
    QVBoxLayout* column = createColumn(widget, 2 * panelMargin);
    column->addStretch(2);
    column->addWidget(new IconLabel(iconId, 36), 0, Qt::AlignHCenter);
    column->addSpacing(4);
    for (QLabel* label : {createParagraph(heading, TextRole::Heading), createParagraph(text, TextRole::Secondary)}) {
        label->setAlignment(Qt::AlignHCenter);
        column->addWidget(label);
    }
    QPushButton* open = createButton("emptyOpen", EditorContext::tr("Open…"), createIcon(IconId::Directory));
    QPushButton* sample =
        createButton("emptySample", EditorContext::tr("Try the Sample"), createIcon(IconId::Character));
    QObject::connect(open, &QPushButton::clicked, &context, &EditorContext::openDialogRequested);
    QObject::connect(sample, &QPushButton::clicked, &context, &EditorContext::sampleRequested);
    column->addSpacing(panelSpacing);
    column->addLayout(createRow({nullptr, open, sample, nullptr}));
    column->addStretch(3);
    return widget;
}

}  // namespace rigtailor::ui::widgets
