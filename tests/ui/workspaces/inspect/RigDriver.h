#pragma once

#include "core/builtin/SampleModel.h"
#include "tests/ui/driver/InspectDriver.h"

#include <QAction>
#include <QTreeWidgetItemIterator>

namespace rigtailor::test {

/// The Rig workspace with `model`, by default the sample mannequin. A bone is identified by its outliner text.
struct RigDriver : InspectDriver {
    explicit RigDriver(const Model& model = builtin::buildSampleModel()) : InspectDriver(model) {}

    std::shared_ptr<const Model> getModel() const { return context.selectedModel(); }
    const editing::EditStack& getEdits() const { return context.document.project().models.front().edits; }
    render::ModelInstance getInstance() const { return viewport().drawList().instances.at(0); }

    BoneIndex findBone(const std::string& name) const {
        const Skeleton& skeleton = getModel()->skeleton;
        return skeleton.find(name).or_else([&] { return skeleton.find("ValveBiped.Bip01_" + name); }).value();
    }

    Affine3f getBindFrame(const std::string& name) const {
        return toModelSpace(getModel()->skeleton, getModel()->skeleton.bindPose)[findBone(name)];
    }

    Vector3f getBindPosition(const std::string& name) const { return getBindFrame(name).translation(); }

    /// Triggers the menu item with the object name `name`, which must be enabled.
    void triggerAction(const char* name) {
        auto* action = window.findChild<QAction*>(name);
        requireTrue(action != nullptr && action->isEnabled(), QString("%1 is missing or disabled").arg(name));
        action->trigger();
        waitUntilIdle();
    }

    QPoint findRowCenter(const QString& text) const {
        auto& tree = find<QTreeWidget>("outliner");
        const QTreeWidgetItem* item = tree.findItems(text, Qt::MatchExactly | Qt::MatchRecursive).value(0);
        requireTrue(item != nullptr, "The outliner has no row " + text);
        tree.scrollToItem(item);
        return (tree.visualItemRect(item) & tree.viewport()->rect()).center();
    }

    void clickBoneRow(const QString& text, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(find<QTreeWidget>("outliner").viewport(), Qt::LeftButton, modifiers, findRowCenter(text));
        waitUntilIdle();
    }

    void undo() {
        viewport().setFocus();
        pressKeys(QKeySequence("Ctrl+Z"));
    }
};

}  // namespace rigtailor::test
