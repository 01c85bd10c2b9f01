#include "core/base/FormatInstantiation.h"

#ifdef RT_FORMAT_ENGINE
template RT_FORMAT_ENGINE;
#endif
