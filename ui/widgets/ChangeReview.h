#pragma once

#include "ui/session/EditorContext.h"

#include <QWidget>

namespace rigtailor::ui::widgets {

/// Runs `patch` as a dry run and shows its diff. If that fails with "patch.unsafe", it is repeated with `isForced`, and
/// the dialog shows the risks. If the user confirms, `accepted` must run the patch with the same `isForced`.
void reviewChange(EditorContext& context, QWidget* parent, AssetId model, const operations::PatchOperation& patch,
                  const std::function<void(bool isForced)>& accepted, bool isForced = false);

}  // namespace rigtailor::ui::widgets
