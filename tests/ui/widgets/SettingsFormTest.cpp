#include "ui/widgets/SettingsForm.h"

#include "tests/support/SampleSettings.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/widgets/Foldout.h"

#include <QDoubleSpinBox>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>

#include <nlohmann/json.hpp>
namespace rigtailor::test {
namespace {

using SampleForm = ui::widgets::SettingsForm<SampleSettings>;

class FormWorkspace : public ui::workspaces::Workspace {
public:
    explicit FormWorkspace(ui::EditorContext& context) : Workspace(context, {"form", "Form", {}}) {
        auto* content = new QWidget;
        QVBoxLayout* column = ui::widgets::createColumn(content);
        column->addWidget(new ui::widgets::Foldout(
            "fold", "Settings", new SampleForm(std::span(SampleSettings::getSchema().children).first(11))));
        column->addSpacing(800);
        column->addStretch();
        ui::widgets::createColumn(this, 0)->addWidget(ui::widgets::createScrollArea(content));
    }

    ui::workspaces::Suitability getSuitability(const Model& /*model*/) const override {
        return ui::workspaces::Suitability::None;
    }
    ui::workspaces::ViewportContent buildContent() const override { return {}; }
};

struct FormWindow : WindowDriver {
    FormWindow()
        : WindowDriver([](ui::EditorContext& editorContext) {
              return std::vector<ui::workspaces::Workspace*>{new FormWorkspace(editorContext)};
          }) {
        click("formTab");
        QObject::connect(&form, &SampleForm::previewed, &form, [this] { ++previewCount; });
        QObject::connect(&form, &SampleForm::cancelled, &form, [this] { ++cancelCount; });
        QObject::connect(&form, &SampleForm::edited, &form, [this](const QString& key) {
            edits << key + ' ' + ui::toQString(serialize(form.getValue()).dump()).remove('"').replace(".0", "");
        });
    }

    /// A spin box with uncommitted text emits its value when the window closes, after `edits` is destroyed.
    ~FormWindow() { form.disconnect(); }

    /// Returns and clears `edits`, and resets the form's values.
    QString takeEdits() {
        form.setValue({});
        return std::exchange(edits, {}).join("; ");
    }
    double getNumber(const char* name) const { return find<QDoubleSpinBox>(name).value(); }

    SampleForm& form = dynamic_cast<SampleForm&>(*window.findChild<ui::widgets::SchemaForm*>());
    QStringList edits;
    int previewCount = 0;
    int cancelCount = 0;
};

}  // namespace

class SettingsFormTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void setsValuesWithoutSignalsAndKeepsHiddenMembers() {
        FormWindow driver;
        QCOMPARE(driver.getNumber("look.yaw"), 70);
        driver.find("count").setFocus();
        driver.form.setValue({.count = 9, .look = {.yaw = 20}, .other = 1});
        QCOMPARE(driver.getNumber("look.yaw"), 20);
        QCOMPARE(driver.window.focusWidget(), &driver.find("count"));
        driver.typeText("offset.z", "2");
        QCOMPARE(driver.takeEdits(), "offset {count:9,offset:[0,0.123456,2],look:{yaw:20},other:1}");
        QCOMPARE(driver.getNumber("count"), 3);
    }

    void emitsOneEditPerFieldType() {
        FormWindow driver;
        driver.typeText("look.yaw", "45");
        QCOMPARE(driver.takeEdits(), "look {look:{yaw:45}}");
        driver.click("stretch");
        QCOMPARE(driver.takeEdits(), "stretch {stretch:true}");
        driver.selectItem("mask", "Upper body");
        QCOMPARE(driver.takeEdits(), "mask {mask:upper}");
        driver.selectItem("targetKind", "Point");
        QVERIFY(driver.isVisible("target.x"));
        QCOMPARE(driver.takeEdits(), "target {target:[0,0,0]}");
        driver.typeText("clip", "Walk");
        driver.typeText("clip", "");
        QCOMPARE(driver.takeEdits(), "clip {clip:Walk}; clip {}");
        driver.form.setSuggestions("clip", {"Run", "Roll"});
        driver.selectItem("clip", "Roll");
        QCOMPARE(driver.takeEdits(), "clip {clip:Roll}");
        QVERIFY(!driver.isVisible("pole.x"));
        driver.click("poleOn");
        driver.typeText("pole.x", "1");
        driver.click("poleOn");
        driver.click("poleOn");
        QCOMPARE(driver.takeEdits(), "pole {pole:[0,0,0]}; pole {pole:[1,0,0]}; pole {}; pole {pole:[1,0,0]}");
    }

    void showsToolTipForOutOfRangeNumber() {
        FormWindow driver;
        QWidget& box = driver.find("smoothing");
        box.setFocus();
        QTest::keySequence(&box, QKeySequence::SelectAll);
        QTest::keyClicks(&box, "50");
        QCOMPARE(QToolTip::text(), QString());
        QTest::keyClicks(&box, "0");
        QVERIFY2(QToolTip::text().contains("takes a number from 0.1 to 100"), qPrintable(QToolTip::text()));
    }

    void commitsDragOnceAndCancelsOnEscape() {
        FormWindow driver;
        driver.dragSlider("weightSlider", 0.25);
        QCOMPARE(driver.previewCount, 2);
        QCOMPARE(driver.takeEdits(), "weight {weight:0.25}");
        driver.dragSlider("smoothingSlider", 1.0 / 3, DragEnd::Hold);
        QCOMPARE(driver.getNumber("smoothing"), 1);
        driver.endDrag(DragEnd::Escape);
        QCOMPARE(driver.getNumber("smoothing"), 12);
        QCOMPARE(driver.cancelCount, 1);
        QCOMPARE(driver.takeEdits(), "");
        QTest::keyClick(&driver.find("countSlider"), Qt::Key_Right);
        QCOMPARE(driver.takeEdits(), "count {count:4}");
    }

    void resizesListsWithinLimits() {
        FormWindow driver;
        driver.form.setBones({"spine", "head"});
        driver.click("look.chainAdd");
        driver.click("look.chainAdd");
        QVERIFY(!driver.isVisible("look.chainAdd"));
        driver.typeText("look.chain[1].bone", "head");
        driver.click("soundsAdd");
        QCOMPARE_LE(driver.form.minimumSizeHint().width(), 326);
        QCOMPARE(driver.edits.size(), 3);
        driver.typeText("sounds[0].file", "a.wav");
        driver.click("look.chain[0]Remove");
        QCOMPARE(driver.edits.back(), "look {look:{chain:[{bone:head}]},sounds:[{file:a.wav}]}");
        QVERIFY(!driver.isVisible("look.chain[1].bone"));
        driver.click("fold");
        QVERIFY(!driver.form.isVisible());
    }

    void ignoresWheelOnUnfocusedFields() {
        FormWindow driver;
        QScrollBar& bar = *driver.find("form").findChild<QScrollArea*>()->verticalScrollBar();
        for (const char* name : {"smoothing", "smoothingSlider", "mask", "offset.y"}) {
            bar.setValue(0);
            const QPoint pixel = driver.find(name).mapTo(&driver.window, QPoint(10, 8));
            QWheelEvent wheel(pixel, driver.window.mapToGlobal(pixel), {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
            QSpontaneKeyEvent::setSpontaneous(&wheel);
            qApp->notify(driver.window.windowHandle(), &wheel);
            QVERIFY2(bar.value() > 0, name);
        }
        QCOMPARE(driver.takeEdits(), "");
    }
};

RT_TEST_CLASS(SettingsFormTest);

}  // namespace rigtailor::test

#include "SettingsFormTest.moc"
