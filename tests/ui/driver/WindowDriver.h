#pragma once

#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"
#include "tests/ui/driver/CommandReply.h"
#include "ui/session/QtText.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/Controls.h"

#include <QMessageBox>

namespace rigtailor::test {

enum class DragEnd {
    Release,
    Escape,
    Hold,  ///< The button stays pressed until `endDrag`, so that a test can inspect the preview.
};

/// Drives a visible `MainWindow` with mouse and key events. Each action waits for the jobs that it starts, and throws
/// if its target is hidden or disabled.
class WindowDriver {
public:
    explicit WindowDriver(ui::shell::MainWindow::WorkspaceFactory makeWorkspaces = ui::shell::createWorkspaces);

    ui::shell::MainWindow window;
    ui::EditorContext& context = window.context();

    /// Returns the visible child widget with the object name `name`; throws if there is none.
    template <class Widget = QWidget>
    Widget& find(const char* name) const {
        for (Widget* widget : window.findChildren<Widget*>(name)) {
            if (widget->isVisible()) {
                return *widget;
            }
        }
        throw std::runtime_error(std::string("No visible widget is named ") + name);
    }
    bool isVisible(const char* name) const;
    QString getLabelText(const char* label) const { return find<QLabel>(label).text(); }
    viewport::Viewport& viewport() const { return *window.findChild<viewport::Viewport*>(); }

    void waitUntilIdle();
    void dropFiles(const std::vector<fs::path>& paths);
    void click(const char* name);
    void pressKeys(const QKeySequence& keys);
    void selectItem(const char* comboBox, const QString& entry);
    /// Clicks the first row of `list` whose first column equals `text`.
    void clickRow(const char* list, const QString& text);
    void clickTab(const char* tabs, int index);

    /// Replaces the text of a line edit, spin box or editable combo box, and presses Return.
    void typeText(const char* name, const QString& text);
    /// Drags the slider to `fraction` of its length, in [0, 1].
    void dragSlider(const char* name, double fraction, DragEnd end = DragEnd::Release);
    /// Clicks the timeline marker or peak `id`.
    void clickTimelineAnnotation(const QString& id);

    void clickHandle(const QString& id);
    /// Drags handle `id` to the projection of its position plus `translationInWorld`. It moves in the view plane only,
    /// so use `viewport().setViewSide` and an orthographic camera for an exact result.
    void dragHandle(const QString& id, const Vector3f& translationInWorld, DragEnd end = DragEnd::Release);
    /// Drags the gizmo's `axis` by `amount`: meters for translation, degrees for rotation, or a scale factor.
    void dragGizmo(const QString& id, int axis, float amount, DragEnd end = DragEnd::Release);
    /// Drags through the projections of `pointsInWorld`.
    void paintStroke(const std::vector<Vector3f>& pointsInWorld, DragEnd end = DragEnd::Release,
                     Qt::KeyboardModifiers modifiers = {});
    void endDrag(DragEnd end);

    /// Queues `path` as the response to a file dialog. Responses apply to modal dialogs in FIFO order.
    void queueFileSelection(const fs::path& path);
    void queueDialogResponse(QMessageBox::StandardButton button);
    /// Clicks `button` in the open prompt that lists what an export drops; throws if there is none.
    void answerLossPrompt(QMessageBox::StandardButton button = QMessageBox::Save);
    bool hasPendingResponses() const { return !m_dialogResponses.empty(); }

    std::string getSelectedBoneName() const;

private:
    void dragAlongPath(QWidget& widget, const QPolygonF& pixels, DragEnd end, Qt::KeyboardModifiers modifiers = {});

    QWidget* m_draggedWidget = nullptr;
    QPointF m_pointerPosition;
    std::deque<std::function<bool(QWidget*)>> m_dialogResponses;
    QTimer m_dialogTimer;
};

/// Throws `message`, which aborts the test function, if `condition` is false.
void requireTrue(bool condition, const QString& message);

/// Writes the sample into `subdirectory` and returns the path of its QC.
fs::path writeSampleQc(const TemporaryDirectory& directory, std::string_view subdirectory = "model");
fs::path writeAsGltf(const TemporaryDirectory& directory, std::string_view name, const Model& model);

/// Deletes the settings, sample and recovery files left by earlier tests.
void clearUserData();

}  // namespace rigtailor::test
