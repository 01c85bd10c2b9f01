#include "ui/workspaces/pose/SocketPage.h"

#include "core/base/Text.h"
#include "core/operations/pose/PoseExport.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/Exporting.h"

#include <QApplication>
#include <QClipboard>

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

float roundLength(float meters) {
    return std::round(meters * 1e4F) / 1e4F;
}

std::string getRoleOrBoneName(const pose::PoseRig& rig, BoneIndex bone) {
    const std::optional<humanoid::Role> role = rig.map.findRole(bone);
    return role ? humanoid::getRoleName(*role) : toValidUtf8(rig.skeleton().bones[bone].name);
}

/// Returns `entry` with each unset member taken from `socket`.
pose::SocketSettings addMeasuredValues(pose::SocketSettings entry, const pose::PoseRig& rig,
                                       const pose::Socket& socket) {
    entry.bone = entry.bone.empty() ? getRoleOrBoneName(rig, socket.bone) : entry.bone;
    entry.offset = entry.offset.value_or(pose::roundVector(socket.offset));
    entry.rotation = entry.rotation.value_or(pose::roundVector(pose::quaternionToEuler(socket.rotation)));
    entry.size = entry.size.value_or(roundLength(socket.size));
    entry.height = entry.height.value_or(roundLength(socket.getRestTransform(rig).translation().dot(rig.frame.up)));
    entry.spacing = entry.spacing.value_or(roundLength(socket.spacing));
    return entry;
}

}  // namespace

SocketPage::SocketPage(EditorContext& context, PosePreview& preview)
    : m_context(context), m_preview(preview), m_list(createComboBox("socketList", tr("Socket"))),
      m_origin(createParagraph({}, TextRole::Secondary)), m_reset(createButton("resetSocket", {})) {
    QPushButton* add = createButton("addSocket", tr("Add"), createIcon(IconId::Add));
    QPushButton* copy = createButton("copyAttachments", tr("Copy $attachment Lines"), createIcon(IconId::Copy));
    QPushButton* asModel = createButton("exportSocketsModel", tr("Export Model…"));
    QPushButton* asQci = createButton("exportSocketsQci", tr("Export QCI…"));
    add->setToolTip(tr("Add a socket on the selected bone"));
    m_origin->setObjectName("socketOrigin");
    QVBoxLayout* column = createColumn(this, 0);
    column->setContentsMargins(0, panelSpacing, 4, 0);
    QHBoxLayout* top = createRow({m_list, add, m_reset});
    top->setStretch(0, 1);
    column->addLayout(top);
    column->addWidget(m_origin);
    m_name = addForm(column, {"name"});
    m_values = addForm(column, {"model", "bone", "offset", "rotation", "size", "height"});
    m_spacing = addForm(column, {"spacing"});
    column->addWidget(copy);
    column->addLayout(createRow({asModel, asQci}));
    column->addStretch();
    connect(m_list, &QComboBox::activated, this, [this] { selectSocket(getSelectedName()); });
    connect(add, &QPushButton::clicked, this, &SocketPage::addSocket);
    connect(m_reset, &QPushButton::clicked, this,
            [this] { m_preview.commitLayer("sockets", replaceSocket(getSelectedName(), {})); });
    connect(copy, &QPushButton::clicked, this, &SocketPage::copyAttachments);
    connect(asModel, &QPushButton::clicked, this, [this] { exportSockets("glb"); });
    connect(asQci, &QPushButton::clicked, this, [this] { exportSockets("qci"); });
}

SocketPage::Form* SocketPage::addForm(QVBoxLayout* column, std::initializer_list<std::string_view> keys) {
    std::vector<Schema> fields;
    for (const std::string_view key : keys) {
        fields.push_back(*pose::SocketSettings::getSchema().findChild(key));
        fields.back().isRequired = key != "model";
    }
    auto* form = new Form(fields);
    column->addWidget(form);
    connect(form, &Form::previewed, this,
            [this, form](const QString& key) { m_preview.previewSettings(applySocketEdit(form->getValue(), key)); });
    connect(form, &Form::cancelled, &m_preview, &PosePreview::endPreview);
    connect(form, &Form::edited, this, [this, form](const QString& key) {
        if (m_preview.getSelectedModel() != nullptr) {
            const pose::SocketSettings values = form->getValue();
            m_preview.commitLayer("sockets", applySocketEdit(values, key));
            selectSocket(toQString(values.name));
        }
    });
    return form;
}

pose::PoseSettings SocketPage::applySocketEdit(const pose::SocketSettings& values, const QString& key) const {
    auto entry = getSocketEntry(m_preview.getSelectedModel()->storedSettings(), getSelectedName().toStdString());
    entry.name = values.name;
    entry.model = values.model;
    if (key == "bone") {
        entry.bone = values.bone;
        entry.offset.reset();
        entry.rotation.reset();
        entry.height.reset();
    } else if (key == "offset") {
        entry.offset = values.offset;
        entry.height.reset();
    } else if (key == "rotation") {
        entry.rotation = values.rotation;
    }
    entry.size = key == "size" ? values.size : entry.size;
    entry.height = key == "height" ? values.height : entry.height;
    entry.spacing = key == "spacing" ? values.spacing : entry.spacing;
    return replaceSocket(getSelectedName(), entry);
}

pose::PoseSettings SocketPage::replaceSocket(const QString& name, const pose::SocketSettings& entry) const {
    pose::PoseSettings settings = m_preview.getSelectedModel()->storedSettings();
    replaceSocketEntry(settings, name.toStdString(), entry);
    return settings;
}

void SocketPage::updateList(const QStringList& bones) {
    const pose::PoseStack& stack = m_preview.getSelectedModel()->stack();
    QStringList names;
    for (const pose::Socket& socket : stack.sockets) {
        names << toQString(socket.name);
    }
    for (const pose::SocketSettings& socket : stack.settings.sockets) {
        names << toQString(socket.name);
    }
    names.removeDuplicates();
    const qsizetype index = names.indexOf(getSelectedName());
    m_list->clear();
    m_list->addItems(names);
    m_list->setCurrentIndex(static_cast<int>(std::max<qsizetype>(index, 0)));
    m_values->setBones(bones);
    showSelectedSocket();
}

void SocketPage::selectSocket(const QString& name) {
    if (const int index = m_list->findText(name); index >= 0) {
        m_list->setCurrentIndex(index);
    }
    showSelectedSocket();
    emit selectionChanged();
}

void SocketPage::showSelectedSocket() {
    PosedModel& model = *m_preview.getSelectedModel();
    const std::string name = getSelectedName().toStdString();
    const std::vector<pose::Socket>& sockets = model.stack().sockets;
    const auto socket = std::ranges::find(sockets, name, &pose::Socket::name);
    const bool exists = socket != sockets.end();
    const bool isCustom =
        !name.empty() && !std::ranges::contains(model.library().measuredSockets(), name, &pose::Socket::name);
    const pose::SocketSettings entry = getSocketEntry(model.storedSettings(), name);
    for (Form* form : {m_name, m_values, m_spacing}) {
        form->setValue(exists ? addMeasuredValues(entry, model.rig(), *socket) : entry);
    }
    m_name->setVisible(isCustom);
    m_values->setVisible(!name.empty());
    m_spacing->setVisible(exists && socket->spacing > 0);
    m_reset->setText(isCustom ? tr("Remove") : tr("Reset"));
    m_reset->setEnabled(entry != pose::SocketSettings{name});
    const std::array origins{tr("At a node of the model."), tr("Measured on the skin."),
                             tr("Estimated from the bones."), tr("Set manually.")};
    m_origin->setText(exists ? origins[static_cast<size_t>(socket->origin)]
                             : tr("Select a bone and click Add, or map the head and feet."));
}

void SocketPage::addSocket() {
    PosedModel& model = *m_preview.getSelectedModel();
    const BoneIndex selected = m_context.selection.bone();
    const BoneIndex bone = selected != noBone ? selected : std::max(model.rig().map[humanoid::Role::Hips], 0);
    QString name;
    for (int number = 1; name.isEmpty() || m_list->findText(name) >= 0; ++number) {
        name = QString("socket%1").arg(number);
    }
    m_preview.commitLayer("sockets", replaceSocket(name, {name.toStdString(), getRoleOrBoneName(model.rig(), bone)}));
    selectSocket(name);
}

void SocketPage::exportSockets(const QString& suffix) {
    const AssetId id = m_context.selection.model();
    const auto bindExport = [id](const ExportTarget& target) {
        return operations::bindOperation(operations::exportSockets, {{.assetId = id}, target.output, target.options});
    };
    startExport(m_context, *this, ExportVerb::Export,
                {.bindExport = bindExport,
                 .suggestedPath = suggestOutputPath(m_context.document.getModelPath(id), "_sockets." + suffix),
                 .offersModelFormats = suffix != "qci"});
}

void SocketPage::copyAttachments() {
    const auto copyLines = [this](const operations::Response<operations::ExportedSockets>& response) {
        if (!m_context.reportError(tr("The lines were not copied"), response)) {
            QApplication::clipboard()->setText(toQString(response.reply->attachmentLines));
            emit m_context.statusPosted(
                tr("Copied the $attachment lines.") +
                (response.diagnostics.empty() ? "" : ' ' + toQString(response.diagnostics.front().message)));
        }
    };
    m_context.document.start(tr("Measuring sockets"), operations::exportSockets,
                             {{.assetId = m_context.selection.model()}}, this, copyLines);
}

}  // namespace rigtailor::ui::workspaces
