#include "ui/workspaces/garment/ObjectsPane.h"

#include "ui/session/QtText.h"

#include <QScrollBar>

namespace rigtailor::ui::workspaces {

using namespace garment;

ObjectsPane::ObjectsPane(EditorContext& context, GarmentController& controller)
    : m_context(context), m_controller(controller),
      m_list(widgets::createTreeWidget("garmentObjects", {tr("Enabled"), tr("Setting")})),
      m_kind(widgets::createComboBox("rigidKind", tr("Setting"))), m_rigidity(new QDoubleSpinBox),
      m_groupName(new QLineEdit), m_clearPaint(widgets::createButton("clearPaint", tr("Clear Paint"))) {
    m_list->setIndentation(12);
    m_kind->addItems({tr("From file"), tr("Cloth"), tr("Rigid"), tr("Partly rigid"), tr("Rigid per island"),
                      tr("As painted in the file"), tr("In a named group")});
    m_rigidity->setObjectName("rigidityValue");
    m_rigidity->setAccessibleName(tr("Rigidity"));
    m_rigidity->setRange(0.01, 0.99);
    m_rigidity->setSingleStep(0.05);
    m_rigidity->setKeyboardTracking(false);
    m_groupName->setObjectName("rigidGroup");
    m_groupName->setAccessibleName(tr("Group"));
    m_groupName->setToolTip(tr("Objects with the same name here move as one part"));
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->setContentsMargins(0, 6, 0, 0);
    column->addWidget(m_list, 1);
    QHBoxLayout* row = widgets::createRow({widgets::createLabel(tr("Setting"), widgets::TextRole::Secondary), m_kind,
                                           m_rigidity, m_groupName, m_clearPaint});
    row->setStretch(1, 3);
    row->setStretch(3, 2);
    column->addLayout(row);

    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr) {
            m_selected = {item->data(0, Qt::UserRole).toInt(), item->parent() ? item->text(0).toStdString() : ""};
            showSelectedObject();
        }
    });
    connect(m_list, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        const AssetId id = item->data(0, Qt::UserRole).toInt();
        const GarmentRole role = item->checkState(0) == Qt::Checked ? GarmentRole::Garment : GarmentRole::Unused;
        const auto setRole = [this, id, role] { m_context.document.run(operations::setGarmentRole, {id, role}); };
        // Queued, because the edit rebuilds the list while it is still using this item.
        QMetaObject::invokeMethod(this, setRole, Qt::QueuedConnection);
    });
    connect(m_kind, &QComboBox::activated, this, &ObjectsPane::setKind);
    connect(m_rigidity, &QDoubleSpinBox::valueChanged, this, [this] { setKind(PartlyRigid); });
    connect(m_groupName, &QLineEdit::editingFinished, this, [this] {
        if (m_groupName->isModified()) {
            m_groupName->setModified(false);
            setKind(Named);
        }
    });
    connect(m_clearPaint, &QPushButton::clicked, this, [this] {
        m_context.document.run(operations::paintObjectRigidity,
                               {.assetId = m_selected.first, .objectKey = m_selected.second, .clearsStrokes = true});
    });
    connect(&controller, &GarmentController::changed, this, &ObjectsPane::populateObjectList);
}

ObjectsPane::Kind ObjectsPane::classifyValue(const RigidValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return *text == "parts" ? PerIsland : *text == "paint" ? Painted : Named;
    }
    const double rigidity = std::holds_alternative<bool>(value) ? std::get<bool>(value) : std::get<double>(value);
    return rigidity <= 0 ? Cloth : rigidity >= 1 ? Rigid : PartlyRigid;
}

bool ObjectsPane::hasStrokes(size_t index) const {
    const GarmentObject& object = m_controller.preview()->boundSetup()->binding.objects[index];
    const GarmentEdits& edits = m_controller.preview()->parameters().edits[object.file];
    return edits.contains(object.key) && !edits.at(object.key).strokes.empty();
}

QString ObjectsPane::formatSetting(size_t object) const {
    const RigidSetting& setting = m_controller.preview()->rigidity().settings[object];
    const Kind kind = classifyValue(setting.value);
    const QString value = toQString(formatRigidValue(setting.value)).left(20);
    const QString partlyRigid = tr("Rigidity %1").arg(value);
    const QString named = tr("Group “%1”").arg(value);
    const QStringList labels{"", tr("Cloth"), tr("Rigid"), partlyRigid, tr("Per island"), tr("Vertex colors"), named};
    const QString text = setting.hasAttribute && kind != Named ? tr("Attribute") : labels[kind];
    return hasStrokes(object) ? tr("%1, painted").arg(text) : text;
}

std::optional<size_t> ObjectsPane::findSelectedObject() const {
    const GarmentPreview* preview = m_controller.preview();
    for (size_t index = 0; preview && index < preview->rigidity().settings.size(); ++index) {
        const GarmentObject& object = preview->boundSetup()->binding.objects[index];
        if (m_selected == std::pair(m_controller.setup().garments[object.file].settings.id, object.key)) {
            return index;
        }
    }
    return std::nullopt;
}

void ObjectsPane::populateObjectList() {
    const QSignalBlocker blocker(m_list);
    const int scrollPosition = m_list->verticalScrollBar()->value();
    m_list->clear();
    std::map<AssetId, QTreeWidgetItem*> rowByFile;
    for (const ProjectModel& model : m_context.document.project().models) {
        if (model.id != m_controller.bodyId() && model.id != m_controller.targetId()) {
            auto* row = rowByFile[model.id] = new QTreeWidgetItem(m_list, {formatFileName(model.path)});
            row->setData(0, Qt::UserRole, model.id);
            row->setCheckState(0, m_controller.isGarment(model.id) ? Qt::Checked : Qt::Unchecked);
        }
    }
    const GarmentPreview* preview = m_controller.preview();
    for (size_t index = 0; preview && index < preview->rigidity().settings.size(); ++index) {
        const GarmentObject& object = preview->boundSetup()->binding.objects[index];
        const AssetId id = m_controller.setup().garments[object.file].settings.id;
        if (!rowByFile.contains(id)) {
            continue;
        }
        auto* row = new QTreeWidgetItem(rowByFile[id], {toQString(object.key), formatSetting(index)});
        row->setData(0, Qt::UserRole, id);
        if (index == 0 && !findSelectedObject()) {
            m_selected = {id, object.key};
        }
        if (m_selected == std::pair(id, object.key)) {
            m_list->setCurrentItem(row);
        }
    }
    m_list->expandAll();
    m_list->verticalScrollBar()->setValue(scrollPosition);
    showSelectedObject();
}

void ObjectsPane::showSelectedObject() {
    const std::optional<size_t> object = findSelectedObject();
    const RigidSetting setting = object ? m_controller.preview()->rigidity().settings[*object] : RigidSetting();
    const Kind kind = setting.source == RigidSource::User ? classifyValue(setting.value) : FromFile;
    m_kind->setEnabled(object.has_value());
    m_kind->setCurrentIndex(kind);
    const QSignalBlocker blocker(m_rigidity);
    m_rigidity->setValue(classifyValue(setting.value) == PartlyRigid ? std::get<double>(setting.value) : 0.5);
    m_rigidity->setVisible(kind == PartlyRigid);
    if (!m_groupName->isModified()) {
        m_groupName->setText(toQString(setting.getGroupName()));
    }
    m_groupName->setVisible(kind == Named);
    m_clearPaint->setVisible(object && hasStrokes(*object));
}

void ObjectsPane::setKind(int kind) {
    const QString name = m_groupName->text().trimmed();
    const std::string group = (name.isEmpty() ? tr("armour") : name).toStdString();
    const double rigidity = m_rigidity->value();
    const std::array<std::optional<RigidValue>, 7> values{std::nullopt, false, true, rigidity, "parts", "paint", group};
    m_context.document.run(operations::setObjectRigidity, {m_selected.first, m_selected.second, values.at(kind)});
}

}  // namespace rigtailor::ui::workspaces
