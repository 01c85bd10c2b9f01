#include "ui/shell/FlatStyle.h"

#include "ui/widgets/Icons.h"
#include "ui/widgets/ThemeColors.h"

#include <QAbstractItemView>
#include <QPainter>
#include <QStyleOption>

namespace rigtailor::ui::shell {
namespace {

void paintControlBackground(QPainter& painter, const QStyleOption& option, const QColor& fill) {
    const bool showsFocus = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(showsFocus ? widgets::getThemeColors().accent : fill);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 3.5, 3.5);
    painter.restore();
}

}  // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const widgets::ThemeColors colors = widgets::getThemeColors();
    const QColor fillColor = option->state.testFlag(State_MouseOver) ? colors.hover : colors.control;
    if (element == PE_PanelButtonCommand) {
        paintControlBackground(*painter, *option, fillColor);
    } else if (element == PE_FrameMenu) {
        painter->save();
        painter->setPen(colors.secondaryText);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    } else if (element == PE_IndicatorCheckBox) {
        const bool isOn = option->state.testFlag(State_On);
        paintControlBackground(*painter, *option, isOn ? colors.accent : colors.hover);
        if (isOn) {
            widgets::createIcon(widgets::IconId::Check, Qt::white).paint(painter, option->rect);
        }
    } else if (element != PE_FrameFocusRect || qobject_cast<const QAbstractItemView*>(widget) == nullptr) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
    QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    if (type == CT_ItemViewItem) {
        size = {size.width() + 10, std::max(size.height(), 16) + 5};
    } else if (type == CT_ComboBox) {
        size.setHeight(std::max(size.height(), option->fontMetrics.height() + 11));
    }
    return size;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_ToolBarIconSize:
        return 16;
    case PM_MenuPanelWidth:
        return 1;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returnData) const {
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
        return 0;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    default:
        return QProxyStyle::styleHint(hint, option, widget, returnData);
    }
}

}  // namespace rigtailor::ui::shell
