#pragma once

#include "core/formats/vmt/Vmt.h"

namespace rigtailor::vmt {

/// The inverse of `parseVmt`. VMT has no escape sequences, so no string in `vmt` may contain a quote.
std::string serializeVmt(const Vmt& vmt);

}  // namespace rigtailor::vmt
