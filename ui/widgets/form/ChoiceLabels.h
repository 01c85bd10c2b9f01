#pragma once

#include "core/base/Schema.h"

#include <QString>

namespace rigtailor::ui::widgets {

/// Returns the label for `choice`: "Top hat" for "top_hat", "+X" for "+x". Text that is not an enumerated value of
/// `schema`, such as a file or bone name, is returned unchanged.
QString formatChoice(const Schema& schema, const QString& choice);

}  // namespace rigtailor::ui::widgets
