#include "ui/workspaces/inspect/EditDialog.h"

#include "ui/session/QtText.h"

#include <QDoubleSpinBox>
#include <QLineEdit>

namespace rigtailor::ui::workspaces {
namespace {

/// Returns the keys of the form for `edit`. Of keys that exclude each other, it lists those that `edit` uses.
std::vector<std::string_view> listEditFormKeys(const editing::Edit& edit) {
    using enum editing::EditType;
    switch (edit.type) {
    case Transform:
        if (edit.position) {
            return {edit.height ? "height" : "scale", "rotation_deg", "position", "ground"};
        }
        return {edit.height ? "height" : "scale", "rotation_deg", "ground"};
    case AddRoot:
        return {"name"};
    case AddBone:
        return {"name", "parent", "position"};
    case Rename:
        if (edit.scheme) {
            return {"scheme"};
        }
        if (edit.pattern.empty()) {
            return {"name", "bone"};
        }
        return {"pattern", "replacement"};
    case Delete:
        return {"bones"};
    case Reparent:
        return {"bone", "parent"};
    case MoveJoint:
        return {"bone", "position", "mirror"};
    case Orient:
        return {"aim_axis", "up_axis", "up_direction", "bones"};
    case Roll:
        return {"angle_deg", "bone", "mirror"};
    case Symmetrize:
    case MirrorWeights:
        return {"from"};
    case SetRestPose:
        if (edit.pose.empty()) {
            return {};
        }
        return {"pose"};
    case LimitWeights:
        return {"max_influences"};
    case PruneWeights:
        return {"threshold"};
    case SmoothWeights:
        return {"iterations", "bones"};
    case PaintWeights:
        return {"bone"};
    case DeleteMesh:
        return {"meshes"};
    default:
        return {};
    }
}

std::vector<Schema> listEditFormFields(const editing::Edit& edit) {
    std::vector<Schema> fields;
    for (const std::string_view key : listEditFormKeys(edit)) {
        Schema& field = fields.emplace_back(*editing::Edit::getSchema().findChild(key));
        field.isRequired = key != "replacement";
    }
    return fields;
}

/// Sets the optional parameters that the form displays to their neutral values.
editing::Edit fillNeutralParameters(editing::Edit edit) {
    if (edit.type == editing::EditType::Transform) {
        edit.rotationDegrees = edit.rotationDegrees.value_or(Vector3f::Zero());
        if (!edit.height) {
            edit.scale = edit.scale.value_or(1.0F);
        }
    } else if (!edit.pattern.empty()) {
        edit.replacement = edit.replacement.value_or("");
    }
    return edit;
}

}  // namespace

bool hasEditableParameters(const editing::Edit& edit) {
    return !listEditFormKeys(edit).empty();
}

EditDialog::EditDialog(RigEditor& editor, QWidget* parent, const QString& title, const editing::Edit& edit,
                       OperationFactory createOperation)
    : QDialog(parent), m_editor(editor), m_createOperation(std::move(createOperation)),
      m_form(new widgets::SettingsForm<editing::Edit>(listEditFormFields(edit))) {
    setObjectName("editDialog");
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    // A unit factor such as 0.0254 needs more decimals than the form's default.
    for (QDoubleSpinBox* box : m_form->findChildren<QDoubleSpinBox*>()) {
        const QSignalBlocker signalBlocker(box);
        box->setDecimals(box->decimals() == 0 ? 0 : 6);
    }
    if (const auto model = editor.context().selectedModel()) {
        setSuggestions(*model);
    }
    m_form->setValue(fillNeutralParameters(edit));
    m_form->layout()->setAlignment(Qt::AlignTop);

    QPushButton* cancel = widgets::createButton("cancelEdit", tr("Cancel"));
    QVBoxLayout* column = widgets::createColumn(this);
    column->addWidget(widgets::createScrollArea(m_form), 1);
    column->addWidget(m_error);
    column->addLayout(widgets::createRow({nullptr, cancel, m_apply}));
    m_apply->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_apply, &QPushButton::clicked, this, &EditDialog::applyEdit);
    resize(420, std::clamp(m_form->sizeHint().height() + 110, 160, 520));
    if (auto* name = m_form->findChild<QLineEdit*>("name")) {
        name->setFocus();
        name->selectAll();
    }
}

void EditDialog::setSuggestions(const Model& model) {
    QStringList bones;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        bones << toQString(editing::formatBoneReference(model.skeleton, bone));
    }
    QStringList meshes;
    for (const Mesh& mesh : model.meshes) {
        meshes << toQString(mesh.name);
    }
    meshes.removeDuplicates();
    QStringList poses;
    for (const Clip& clip : model.clips) {
        poses << toQString(clip.name) + "@0";
    }
    for (const char* key : {"bone", "bones", "parent"}) {
        m_form->setSuggestions(key, bones);
    }
    m_form->setSuggestions("meshes", meshes);
    m_form->setSuggestions("pose", poses);
}

void EditDialog::applyEdit() {
    if (QWidget* field = focusWidget()) {
        field->clearFocus();  // Commits typed text.
        field->setFocus();
    }
    editing::Edit edit = fillNeutralParameters(m_form->getValue());
    // Neutral parameters would clutter the edit's label.
    if (edit.scale == 1.0F) {
        edit.scale.reset();
    }
    if (edit.rotationDegrees && edit.rotationDegrees->isZero(0)) {
        edit.rotationDegrees.reset();
    }
    m_apply->setEnabled(false);
    m_editor.startOperation(
        windowTitle(), m_createOperation(edit), this, [this](const operations::OperationResult& result) {
            m_apply->setEnabled(true);
            if (result.isError()) {
                m_error->setMessage(widgets::IconId::Error, toQString(result.diagnostics.back().message));
            } else {
                accept();
            }
        });
}

}  // namespace rigtailor::ui::workspaces
