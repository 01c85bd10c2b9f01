#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/form/ChoiceLabels.h"
#include "ui/widgets/form/FormField.h"

#include <QCheckBox>
#include <QCompleter>
#include <QFileDialog>
#include <QLineEdit>

namespace rigtailor::ui::widgets {
namespace {

class BooleanField : public FormField {
public:
    explicit BooleanField(const FieldSpec& spec) : FormField(spec), m_box(new QCheckBox) {
        m_box->setText(escapeMenuText(toQString(schema().label)));
        m_box->setFocusPolicy(Qt::TabFocus);
        registerControl(m_box);
        setLayout(createRow({m_box}));
        connect(m_box, &QCheckBox::clicked, this, [this](bool isOn) { requestEdit(isOn); });
    }

private:
    void refresh() override { m_box->setChecked(value() == true); }

    QCheckBox* m_box;
};

/// Edits a choice in a combo box, and a path in a line edit with a browse button. Other strings use a line edit, or an
/// editable combo box if there are suggestions.
class TextField : public FormField {
public:
    explicit TextField(const FieldSpec& spec)
        : FormField(spec), m_comboBox(createComboBox("", {})), m_lineEdit(new QLineEdit) {
        registerControl(m_comboBox);
        registerControl(m_lineEdit);
        QHBoxLayout* row = createRow({m_comboBox, m_lineEdit});
        row->setSpacing(2);
        setLayout(row);
        connect(m_comboBox, &QComboBox::activated, this,
                [this](int index) { commitText(m_comboBox->itemData(index).toString()); });
        connect(m_lineEdit, &QLineEdit::editingFinished, this, [this] { commitText(m_lineEdit->text()); });
        if (schema().type == ValueType::Path) {
            QToolButton* browse = createIconButton("", IconId::Directory, tr("Select a file"));
            browse->setObjectName(spec.name + "Browse");
            row->addWidget(browse);
            connect(browse, &QToolButton::clicked, this, [this] { promptForFile(); });
        }
        if (schema().type != ValueType::Enum) {
            enableEditing();
        }
        connect(spec.suggestions, &FormSuggestions::changed, this, [this] { populateSuggestions(); });
        populateSuggestions();
    }

private:
    bool isOptional() const { return !schema().isRequired && !schema().key.empty(); }

    void enableEditing() {
        m_comboBox->setEditable(true);
        m_comboBox->setFocusPolicy(Qt::StrongFocus);
        m_comboBox->setInsertPolicy(QComboBox::NoInsert);
        m_comboBox->completer()->setCompletionMode(QCompleter::PopupCompletion);
        m_comboBox->completer()->setFilterMode(Qt::MatchContains);
        connect(m_comboBox->lineEdit(), &QLineEdit::editingFinished, this, [this] {
            if (!m_comboBox->view()->isVisible() && !m_comboBox->completer()->popup()->isVisible()) {
                const int itemIndex = m_comboBox->findText(m_comboBox->currentText().trimmed());
                commitText(itemIndex >= 0 ? m_comboBox->itemData(itemIndex).toString() : m_comboBox->currentText());
            }
        });
        for (QLineEdit* line : {m_lineEdit, m_comboBox->lineEdit()}) {
            line->setPlaceholderText(isOptional() ? tr("None") : tr("Required"));
        }
    }

    void populateSuggestions() {
        const QStringList texts = spec().suggestions->getTexts(schema());
        m_comboBox->setVisible(!texts.isEmpty());
        m_lineEdit->setVisible(texts.isEmpty());
        m_comboBox->clear();
        if (schema().type == ValueType::Enum && isOptional() && !schema().defaultValue) {
            m_comboBox->addItem(tr("Not set"), QString(""));
        }
        for (const QString& text : texts) {
            m_comboBox->addItem(formatChoice(schema(), text), text);
        }
        refresh();
    }

    void promptForFile() {
        const QString path = QFileDialog::getOpenFileName(this, toQString(schema().label), toText(value()));
        if (!path.isEmpty()) {
            commitText(path);
        }
    }

    void commitText(const QString& input) {
        const QString text = input.trimmed();
        if (text != toText(value()).trimmed()) {
            requestEdit(text.isEmpty() && isOptional() ? Json() : Json(text.toStdString()));
            refresh();  // Restores the default text in a cleared line edit.
        }
    }

    void refresh() override {
        m_comboBox->setCurrentIndex(m_comboBox->findData(toText(value())));
        m_comboBox->setEditText(formatChoice(schema(), toText(value())));
        m_lineEdit->setText(toText(value()));
    }

    QComboBox* m_comboBox;
    QLineEdit* m_lineEdit;
};

}  // namespace

FormField* createBooleanField(const FieldSpec& spec) {
    return new BooleanField(spec);
}

FormField* createTextField(const FieldSpec& spec) {
    return new TextField(spec);
}

}  // namespace rigtailor::ui::widgets
