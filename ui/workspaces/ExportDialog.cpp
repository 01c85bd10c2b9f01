#include "ui/workspaces/ExportDialog.h"

#include "core/operations/ModelOperations.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/CheckBox.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QRegularExpression>

namespace rigtailor::ui::workspaces {
namespace {

QString describePreset(operations::ExportPreset preset) {
    switch (preset) {
    case operations::ExportPreset::Unity:
        return ExportDialog::tr("FBX, with a copy of its textures in a .fbm directory, where Unity finds them.");
    case operations::ExportPreset::Unreal:
        return ExportDialog::tr("FBX with unscaled bones and one root joint, which is added if there are several.");
    case operations::ExportPreset::Godot:
    case operations::ExportPreset::Blender:
        break;
    }
    return ExportDialog::tr("GLB, which keeps PBR materials.");
}

}  // namespace

ExportDialog::ExportDialog(EditorContext& context, QWidget& window)
    : QDialog(&window), m_context(context), m_modelId(context.selection.model()),
      m_animationOnly(createCheckBox("exportAnimationOnly", tr("Animation only: the skeleton and clips"))),
      m_allMeshes(createCheckBox("exportAllMeshes", tr("All meshes: also hidden ones and lower LODs"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export %1").arg(formatFileName(context.document.getModelPath(m_modelId))));
    const std::shared_ptr<const Model> model = context.selectedModel();
    m_preset->addItems({tr("None"), "Unity", "Unreal", "Godot", "Blender"});
    for (const char* title : {"GLB", "glTF", "FBX", "VRM", "BVH", "SMD"}) {
        m_format->addItem(title, QString(title).toLower());
    }
    m_format->setCurrentIndex(m_format->findData(getDefaultExtension(*model)));
    m_clip->addItem(QString());
    for (const Clip& clip : model->clips) {
        m_clip->addItem(toQString(clip.name));
    }
    m_clip->setEnabled(!model->clips.empty());
    m_allMeshes->setEnabled(std::ranges::contains(computeMeshVisibility(*model), false));
    m_description->setMinimumHeight(2 * fontMetrics().lineSpacing());
    m_description->setAlignment(Qt::AlignTop);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(widgets::createPrimaryButton("confirmExport", tr("Export…")), QDialogButtonBox::AcceptRole);
    auto* form = new QFormLayout(this);
    for (QComboBox* selector : {m_preset, m_format, m_clip}) {
        form->addRow(selector->accessibleName(), selector);
    }
    for (QWidget* widget : std::initializer_list<QWidget*>{m_animationOnly, m_allMeshes, m_description, buttons}) {
        form->addRow(widget);
    }
    setMinimumWidth(420);
    m_preset->setFocus();
    connect(m_preset, &QComboBox::currentIndexChanged, this, &ExportDialog::updateControls);
    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::updateControls);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, &ExportDialog::exportModel);
    updateControls();
}

std::optional<operations::ExportPreset> ExportDialog::getPreset() const {
    const int index = m_preset->currentIndex() - 1;
    return index < 0 ? std::nullopt : std::optional(static_cast<operations::ExportPreset>(index));
}

void ExportDialog::updateControls() {
    const std::optional preset = getPreset();
    m_format->setEnabled(!preset);
    if (preset) {
        m_format->setCurrentIndex(m_format->findData(toQString(getPresetExtension(*preset).substr(1))));
    }
    const bool isBvh = m_format->currentData() == "bvh";
    m_animationOnly->setEnabled(!isBvh);
    m_clip->setItemText(0, isBvh && m_clip->count() > 2 ? tr("The first (%1)").arg(m_clip->itemText(1))
                                                        : tr("All (%L1)").arg(m_clip->count() - 1));
    m_description->setText(preset
                               ? describePreset(*preset)
                               : tr("Anything that the format cannot contain is listed before the file is written."));
}

void ExportDialog::exportModel() {
    if (!m_context.document.findAsset(m_modelId)) {
        return;  // A script closed the model while the dialog was open.
    }
    ExportRequest request =
        createConversionRequest(m_context, m_modelId, m_format->currentData().toString(), m_clip->currentIndex() - 1);
    request.options = {.isAnimationOnly = m_animationOnly->isChecked() || !m_animationOnly->isEnabled(),
                       .includesAllMeshes = m_allMeshes->isChecked(),
                       .preset = getPreset()};
    // Queued, because the file dialog's event loop could delete this dialog while it is still emitting `accepted`.
    const auto runRequest = [context = &m_context, owner = parentWidget(), request] {
        startExport(*context, *owner, ExportVerb::Export, request);
    };
    QMetaObject::invokeMethod(parentWidget(), runRequest, Qt::QueuedConnection);
}

ExportRequest createConversionRequest(const EditorContext& context, AssetId id, const QString& extension,
                                      int clipIndex) {
    const std::shared_ptr<const Asset> asset = context.document.findAsset(id);
    const std::vector<Clip>& clips = asset->model->clips;
    std::optional<std::string> clipName;
    QString suffix;
    if (clipIndex >= 0 && clipIndex < std::ssize(clips)) {
        const std::string& name = clips[clipIndex].name;
        // Names take precedence over indices, so the index is used only for duplicate names.
        clipName = std::ranges::count(clips, name, &Clip::name) > 1 ? std::to_string(clipIndex) : name;
        suffix = '_' + toQString(name).replace(QRegularExpression(R"([<>:"/\\|?*\x00-\x20]+)"), "_");
    }
    if (asset->sourcePaths.contains(toFsPath(suggestOutputPath(asset->path, suffix + '.' + extension)))) {
        suffix += "_export";
    }
    const auto bindExport = [=](const ExportTarget& target) {
        return operations::bindOperation(
            operations::convertModel,
            {.assetId = id, .output = target.output, .clip = clipName, .exportOptions = target.options});
    };
    return {bindExport, suggestOutputPath(asset->path, suffix + '.' + extension)};
}

QString getDefaultExtension(const Model& model) {
    using enum FileFormat;
    return model.format == Fbx || model.format == Vrm ? toQString(getFormatName(model.format)) : "glb";
}

}  // namespace rigtailor::ui::workspaces
