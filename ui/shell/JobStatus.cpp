#include "ui/shell/JobStatus.h"

#include "ui/widgets/Controls.h"

#include <QProgressBar>

namespace rigtailor::ui::shell {

JobStatus::JobStatus(EditorContext& context) {
    constexpr int messageTimeoutMs = 12'000;
    setSizeGripEnabled(false);
    QLabel* title = widgets::createLabel();
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedSize(160, 6);
    QPushButton* cancel = widgets::createButton("cancelJobs", tr("Cancel"));
    auto* jobWidget = new QWidget;
    jobWidget->setLayout(widgets::createRow({title, progress, cancel}));
    jobWidget->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    addPermanentWidget(jobWidget);
    jobWidget->hide();
    setContentsMargins(6, 0, 6, 0);
    setMinimumHeight(fontMetrics().height() + 12);

    connect(&context.jobs, &JobQueue::started, this, [=, this](const QString& text) {
        title->setText(fontMetrics().elidedText(tr("%1…").arg(text), Qt::ElideMiddle, 420));
        progress->setRange(0, 0);
        jobWidget->show();
    });
    connect(&context.jobs, &JobQueue::progressChanged, this, [progress](double fraction) {
        progress->setRange(0, 100);
        progress->setValue(qRound(fraction * 100));
    });
    connect(&context.jobs, &JobQueue::becameIdle, jobWidget, &QWidget::hide);
    connect(cancel, &QPushButton::clicked, &context, [&context] {
        context.jobs.cancelAll();
        emit context.statusPosted(tr("Cancelled."));
    });
    connect(&context, &EditorContext::statusPosted, this,
            [this](const QString& message) { showMessage(message, messageTimeoutMs); });
}

}  // namespace rigtailor::ui::shell
