#pragma once

#include "core/model/Model.h"

namespace rigtailor::builtin {

/// Builds the tall mannequin, with the clips "aim" and "reload" first.
Model buildPoseSampleModel();

}  // namespace rigtailor::builtin
