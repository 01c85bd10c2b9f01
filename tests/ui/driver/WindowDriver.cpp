#include "tests/ui/driver/WindowDriver.h"

#include "core/builtin/SampleFiles.h"
#include "core/formats/gltf/GltfWriter.h"
#include "ui/shell/UserFiles.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>

namespace rigtailor::test {
namespace {

void clickIndex(QAbstractItemView& view, const QModelIndex& index) {
    view.scrollTo(index);
    const QRect area = view.visualRect(index) & view.viewport()->rect();
    requireTrue(!area.isEmpty(), "The row is outside the viewport");
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, area.center());
}

}  // namespace

void requireTrue(bool condition, const QString& message) {
    if (!condition) {
        throw std::runtime_error(message.toStdString());
    }
}

WindowDriver::WindowDriver(ui::shell::MainWindow::WorkspaceFactory makeWorkspaces)
    : window(viewport::Renderer::OpenGl, makeWorkspaces) {
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    window.resize(1366, 768);
    window.show();
    requireTrue(QTest::qWaitForWindowExposed(&window, hangTimeoutMs), "Timed out waiting for the window to be exposed");
    // Queued, because a timer does not fire again while its slot is running a nested modal dialog.
    const auto respondToDialog = [this] {
        if (!m_dialogResponses.empty() && m_dialogResponses.front()(QApplication::activeModalWidget())) {
            m_dialogResponses.pop_front();
        }
    };
    QObject::connect(&m_dialogTimer, &QTimer::timeout, &m_dialogTimer, respondToDialog, Qt::QueuedConnection);
    m_dialogTimer.start(20);
}

bool WindowDriver::isVisible(const char* name) const {
    return std::ranges::any_of(window.findChildren<QWidget*>(name), &QWidget::isVisible);
}

void WindowDriver::waitUntilIdle() {
    QCoreApplication::processEvents();
    requireTrue(QTest::qWaitFor([this] { return !context.jobs.isBusy(); }, hangTimeoutMs),
                "Timed out waiting for jobs to finish");
    QCoreApplication::processEvents();
}

void WindowDriver::dropFiles(const std::vector<fs::path>& paths) {
    QList<QUrl> urls;
    for (const fs::path& path : paths) {
        urls << QUrl::fromLocalFile(ui::toQtPath(path));
    }
    QMimeData mimeData;
    mimeData.setUrls(urls);
    const QPoint center = window.rect().center();
    QDragEnterEvent enter(center, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.windowHandle(), &enter);
    requireTrue(enter.isAccepted(), "The window rejected the drag event");
    QDropEvent release(center, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.windowHandle(), &release);
    waitUntilIdle();
}

void WindowDriver::click(const char* name) {
    QWidget& widget = find(name);
    requireTrue(widget.isEnabled(), QString("%1 is disabled").arg(name));
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {widget.height() / 2, widget.height() / 2});
    waitUntilIdle();
}

void WindowDriver::pressKeys(const QKeySequence& keys) {
    window.activateWindow();
    // Without a display, a closed popup keeps the keyboard focus while the main window is reported as active.
    const auto hasFocus = [this] { return QGuiApplication::focusWindow() == window.windowHandle(); };
    requireTrue(QTest::qWaitFor(hasFocus, hangTimeoutMs), "The window did not receive keyboard focus");
    QTest::keySequence(window.focusWidget() != nullptr ? window.focusWidget() : &window, keys);
    waitUntilIdle();
}

void WindowDriver::selectItem(const char* comboBox, const QString& entry) {
    auto& box = find<QComboBox>(comboBox);
    const int row = box.findText(entry, Qt::MatchContains | Qt::MatchCaseSensitive);
    requireTrue(row >= 0, QString("%1 has no entry '%2'").arg(comboBox, entry));
    QTest::keyClick(&box, Qt::Key_F4);
    box.view()->setCurrentIndex(box.model()->index(row, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    waitUntilIdle();
}

void WindowDriver::clickRow(const char* list, const QString& text) {
    auto& view = find<QAbstractItemView>(list);
    const QModelIndexList rows =
        view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchExactly | Qt::MatchRecursive);
    requireTrue(!rows.isEmpty(), QString("%1 has no row '%2'").arg(list, text));
    clickIndex(view, rows.front());
    waitUntilIdle();
}

void WindowDriver::clickTab(const char* tabs, int index) {
    QTabBar* bar = find<QTabWidget>(tabs).tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    waitUntilIdle();
}

void WindowDriver::typeText(const char* name, const QString& text) {
    QWidget& field = find(name);
    requireTrue(field.isEnabled(), QString("%1 is disabled").arg(name));
    field.setFocus();
    QTest::keySequence(&field, QKeySequence::SelectAll);
    QTest::keyClick(&field, Qt::Key_Delete);
    QTest::keyClicks(&field, text);
    if (QWidget* completions = QApplication::activePopupWidget()) {
        completions->hide();
    }
    QTest::keyClick(&field, Qt::Key_Return);
    waitUntilIdle();
}

void WindowDriver::queueFileSelection(const fs::path& path) {
    m_dialogResponses.emplace_back([path](QWidget* modal) {
        auto* dialog = qobject_cast<QFileDialog*>(modal);
        if (dialog != nullptr) {
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(ui::toQtPath(path));
            QTest::keyClick(name, Qt::Key_Return);
        }
        return dialog != nullptr;
    });
}

void WindowDriver::queueDialogResponse(QMessageBox::StandardButton button) {
    m_dialogResponses.emplace_back([button](QWidget* modal) {
        auto* messageBox = qobject_cast<QMessageBox*>(modal);
        if (messageBox != nullptr) {
            QTest::mouseClick(messageBox->button(button), Qt::LeftButton);
        }
        return messageBox != nullptr;
    });
}

void WindowDriver::answerLossPrompt(QMessageBox::StandardButton button) {
    QTest::mouseClick(find<QMessageBox>("exportLossPrompt").button(button), Qt::LeftButton);
    waitUntilIdle();
}

std::string WindowDriver::getSelectedBoneName() const {
    const BoneIndex bone = context.selection.bone();
    return bone == noBone ? std::string() : context.selectedModel()->skeleton.bones[bone].name;
}

fs::path writeSampleQc(const TemporaryDirectory& directory, std::string_view subdirectory) {
    return unwrap(commitFiles(builtin::planSampleFiles(directory.getPath(subdirectory)))).front().path;
}

fs::path writeAsGltf(const TemporaryDirectory& directory, std::string_view name, const Model& model) {
    WriteReport report;
    return unwrap(commitFiles(unwrap(gltf::writeGltf(model, directory.getPath(name), report)))).front().path;
}

void clearUserData() {
    ui::shell::openUserSettings().clear();
    fs::remove_all(ui::getUserDataDirectory());
}

}  // namespace rigtailor::test
