#include "core/builtin/SampleModel.h"
#include "core/operations/ModelOperations.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/driver/InspectDriver.h"
#include "ui/widgets/DiagnosticsList.h"
#include "ui/widgets/Outliner.h"

#include <QClipboard>
#include <QLineEdit>
#include <QSignalSpy>

namespace rigtailor::test {

class WidgetsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void stepsScrubsAndPlaysTimeline() {
        InspectDriver driver(createChainModel());
        const ui::Playback& playback = driver.context.playback;
        driver.pressKeys(Qt::Key_Right);
        driver.pressKeys(Qt::Key_Right);
        QVERIFY(driver.getLabelText("frameCounter").endsWith("2 / 30"));
        driver.pressKeys(Qt::Key_Left);
        QCOMPARE(playback.frame(), 1);

        driver.click("loop");
        QTest::mouseClick(&driver.find("scrubber"), Qt::LeftButton);
        QCOMPARE(playback.frame(), 15);
        const Affine3f& tip = driver.viewport().drawList().instances[0].modelFromBone[2];
        RT_COMPARE_NEAR(tip.translation().x(), -std::sqrt(0.5), 1e-4);

        driver.pressKeys(Qt::Key_Space);
        RT_WAIT_UNTIL_EQUAL(playback.frame(), 30);
        RT_WAIT_UNTIL(!playback.isPlaying());
        driver.click("loop");
        driver.selectItem("speed", "2×");
        bool hasLooped = false;
        const QObject observer;
        connect(&playback, &ui::Playback::changed, &observer, [&, previousSeconds = 0.0F]() mutable {
            hasLooped = hasLooped || playback.getSeconds() < previousSeconds;
            previousSeconds = playback.getSeconds();
        });
        driver.click("play");
        RT_WAIT_UNTIL(hasLooped);
        QVERIFY(playback.isPlaying());
        driver.pressKeys(Qt::Key_Space);
        QVERIFY(!playback.isPlaying());
    }

    void removesHorizontalRootMotionInPlace() {
        Model model = createChainModel();
        model.clips[0].bones.push_back({.bone = 0, .translation = {{0, 1}, {Vector3f::Zero(), Vector3f(3, 1, 4)}}});
        InspectDriver driver(model);
        driver.click("previousFrame");
        const auto getRootPosition = [&]() -> Vector3f {
            return driver.viewport().drawList().instances[0].modelFromBone[0].translation();
        };
        QVERIFY(getRootPosition().isApprox(Vector3f(3, 1, 4)));
        driver.click("inPlace");
        QVERIFY(getRootPosition().isApprox(Vector3f(0, 1, 0)));
    }

    void hidesTimelineWithoutClips() {
        const TemporaryDirectory directory;
        Model staticModel = createChainModel();
        staticModel.clips.clear();
        WindowDriver driver;
        driver.dropFiles({writeAsGltf(directory, "moving.glb", createChainModel()),
                          writeAsGltf(directory, "static.glb", staticModel)});
        driver.click("inspectTab");
        QVERIFY(!driver.isVisible("timeline"));
        driver.clickRow("outliner", "moving.glb");
        QVERIFY(driver.isVisible("timeline"));
    }

    void filtersOutlinerAndKeepsAncestors() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({writeAsGltf(directory, "character.glb", builtin::buildSampleModel())});
        QTest::keyClicks(&driver.find<QLineEdit>("boneFilter"), "l_calf");
        QStringList visibleNames;
        for (QTreeWidgetItemIterator row(&driver.find<QTreeWidget>("outliner"), QTreeWidgetItemIterator::NotHidden);
             *row != nullptr; ++row) {
            visibleNames << (*row)->text(0);
        }
        QCOMPARE(visibleNames, QStringList({"character.glb", "Pelvis", "L_Thigh", "L_Calf"}));
    }

    void showsDeepBoneAnnotationWithoutScrolling() {
        InspectDriver driver(createChainModel(40));
        auto& tree = driver.find<QTreeWidget>("outliner");
        const auto renderAnnotation = [&](const QString& annotation) {
            auto* outliner = driver.window.findChild<ui::widgets::Outliner*>();
            outliner->setBoneAnnotations(QStringList(39, QString()) << annotation);
            driver.waitUntilIdle();
            tree.scrollToBottom();
            return tree.viewport()->grab().toImage();
        };
        QCOMPARE_NE(renderAnnotation("L index 1"), renderAnnotation("L index 2"));
    }

    void appliesAndUndoesBodyGroupSelection() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({writeSampleQc(directory)});
        const auto isHatVisible = [&]() -> bool { return driver.viewport().drawList().instances[0].visibleMeshes[1]; };
        QVERIFY(isHatVisible());
        QTest::keyClick(&driver.find<QComboBox>("bodyGroup"), Qt::Key_Down);
        QVERIFY(!isHatVisible());
        QCOMPARE(driver.window.findChild<QAction*>("undo")->text(), "&Undo Change body group hat");
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(isHatVisible());
        QCOMPARE(driver.find<QComboBox>("bodyGroup").currentIndex(), 0);
        driver.pressKeys(QKeySequence("Ctrl+Y"));
        QVERIFY(!isHatVisible());
    }

    void deduplicatesDiagnosticsAndLinksBoneAndRepair() {
        InspectDriver driver;  // A playing preview in another workspace would overwrite the test diagnostics.
        const auto warning = makeWarning("a.b", {"body.qc", 7}, "<b>Odd</b>").attachBone("ValveBiped.Bip01_Head1");
        Diagnostic error = makeError("c.d", {}, "No hats");
        error.repair = Repair{"Remove hat", operations::bindOperation(operations::selectSubmodel, {1, "hat", 1})};
        auto* list = driver.window.findChild<ui::widgets::DiagnosticsList*>();
        list->setDiagnostics({warning, error, warning});
        driver.waitUntilIdle();

        const auto& table = driver.find<QTableWidget>("diagnostics");
        QCOMPARE(driver.getLabelText("diagnosticCounts"), "1 error, 1 warning");
        QCOMPARE(table.item(0, 0)->text(), "No hats");
        QCOMPARE(table.item(1, 2)->text(), "body.qc:7");
        driver.click("copyDiagnostics");
        QVERIFY(QGuiApplication::clipboard()->text().contains("body.qc:7: warning: <b>Odd</b>"));
        driver.click("fix");
        QCOMPARE(driver.context.document.project().models[0].bodyGroupSelection.at("hat"), 1);

        list->setDiagnostics({warning});
        driver.waitUntilIdle();
        driver.clickRow("diagnostics", "<b>Odd</b>");
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "ValveBiped.Bip01_Head1");
    }

    void collapsesEmptyDiagnostics() {
        InspectDriver driver;
        const QSize before = driver.viewport().size();
        auto* list = driver.window.findChild<ui::widgets::DiagnosticsList*>();
        list->setDiagnostics({});
        QCOMPARE(driver.getLabelText("diagnosticCounts"), "None");
        QVERIFY(driver.isVisible("diagnostics"));
        RT_WAIT_UNTIL(driver.viewport().height() > before.height() + 60);
        list->setDiagnostics({makeError("c.d", {}, "No hats")});
        RT_WAIT_UNTIL_EQUAL(driver.viewport().size(), before);

        driver.click("collapseDiagnostics");
        RT_WAIT_UNTIL(driver.viewport().height() > before.height() + 60);
        list->setDiagnostics({makeWarning("c.d", {}, "Few hats")});
        QCOMPARE(driver.getLabelText("diagnosticCounts"), "1 warning");
        QVERIFY(!driver.isVisible("diagnostics"));
        driver.click("collapseDiagnostics");
        RT_WAIT_UNTIL_EQUAL(driver.viewport().size(), before);
    }

    void defersDiagnosticsResizeDuringDragAndPlayback() {
        InspectDriver driver(createChainModel());
        auto* list = driver.window.findChild<ui::widgets::DiagnosticsList*>();
        list->setDiagnostics({});
        RT_WAIT_UNTIL(!driver.isVisible("diagnostics"));
        QSignalSpy layoutAttempts(list->findChild<QTimer*>("layoutTimer"), &QTimer::timeout);
        QWidget& pressedWidget = driver.find("frameCounter");
        QTest::mousePress(&pressedWidget, Qt::LeftButton);
        list->setDiagnostics({makeError("c.d", {}, "No hats")});
        QVERIFY(layoutAttempts.wait(hangTimeoutMs));
        const bool hasExpandedDuringPress = driver.isVisible("diagnostics");
        driver.context.playback.setPlaying(true);
        QTest::mouseRelease(&pressedWidget, Qt::LeftButton);
        QVERIFY(!hasExpandedDuringPress);
        RT_WAIT_UNTIL(driver.isVisible("diagnostics"));

        list->setDiagnostics({});
        QVERIFY(layoutAttempts.wait(hangTimeoutMs));
        QVERIFY(driver.isVisible("diagnostics"));
        driver.pressKeys(Qt::Key_Space);
        RT_WAIT_UNTIL(!driver.isVisible("diagnostics"));
    }

    void elidesLongDiagnosticsUntilSelected() {
        InspectDriver driver;
        const QString padding = QString(" and so on").repeated(20);
        const auto makeLongWarning = [&](const QString& start) {
            return makeWarning("a.b", {driver.file, 7}, (start + padding).toStdString());
        };
        driver.window.findChild<ui::widgets::DiagnosticsList*>()->setDiagnostics(
            {makeLongWarning("A"), makeLongWarning("B"), makeLongWarning("C"), makeLongWarning("D")});
        driver.waitUntilIdle();
        const auto& table = driver.find<QTableWidget>("diagnostics");
        QCOMPARE(table.item(0, 2)->text(), "line 7");
        QCOMPARE_LT(table.rowViewportPosition(3), table.viewport()->height());
        driver.clickRow("diagnostics", "B" + padding);
        QCOMPARE_GT(table.rowHeight(1), table.rowHeight(0));
    }

    void paintsEveryIcon() {
        for (int iconId = 0; iconId <= static_cast<int>(ui::widgets::IconId::Wireframe); ++iconId) {
            const QImage image = ui::widgets::createIcon(static_cast<ui::widgets::IconId>(iconId)).pixmap(16).toImage();
            QImage blank = image;
            blank.fill(Qt::transparent);
            QCOMPARE_NE(image, blank);
        }
    }
};

RT_TEST_CLASS(WidgetsTest);

}  // namespace rigtailor::test

#include "WidgetsTest.moc"
