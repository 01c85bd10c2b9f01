#include "ui/widgets/form/ChoiceLabels.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace rigtailor::ui::widgets {
namespace {

class ChoiceText {
    Q_DECLARE_TR_FUNCTIONS(Choices)
};

/// Returns the explicit labels, keyed by "key=choice", or by the choice alone for all settings.
const std::map<QString, QString>& getChoiceLabels() {
    static const std::map<QString, QString> labels{
        {"auto", ChoiceText::tr("Automatic")},
        {"bone_length=parametric", ChoiceText::tr("Uniform parameter")},
        {"bone_length=equal", ChoiceText::tr("Uniform arc length")},
        {"bone_length=cvs", ChoiceText::tr("Match FK controls")},
        {"fk_easing=in", ChoiceText::tr("At the base")},
        {"fk_easing=out", ChoiceText::tr("At the tip")},
        {"fk_easing=in-out", ChoiceText::tr("At both ends")},
        {"mask=full", ChoiceText::tr("Full body")},
        {"mask=upper", ChoiceText::tr("Upper body")},
        {"orient=auto", ChoiceText::tr("Along the chain")},
        {"orient=copy", ChoiceText::tr("Match template")},
    };
    return labels;
}

}  // namespace

QString formatChoice(const Schema& schema, const QString& choice) {
    // Free-text settings are not relabeled, because "Camera" could be a node name.
    const bool isEnumerated = schema.type == ValueType::Enum || schema.type == ValueType::Path;
    if (!isEnumerated || std::ranges::count(schema.allowedValues, choice.toStdString()) == 0) {
        return choice;
    }
    for (const QString& key : {QString(QString::fromStdString(schema.key) + '=' + choice), choice}) {
        if (const auto label = getChoiceLabels().find(key); label != getChoiceLabels().end()) {
            return label->second;
        }
    }
    static const QRegularExpression axes("^[+-]?[xyz]+$");
    return axes.match(choice).hasMatch() ? choice.toUpper()
                                         : choice.left(1).toUpper() + choice.mid(1).replace('_', ' ');
}

}  // namespace rigtailor::ui::widgets
