#pragma once

#include <format>

// In C++23 mode libstdc++ 16 instantiates its formatting engine in every translation unit that calls std::format,
// which takes seconds each. The precompiled headers include this declaration, so that only FormatInstantiation.cpp
// instantiates it. The function is internal to that release, and any other builds without the declaration.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 16
#define RT_FORMAT_ENGINE                                                                                               \
    std::__format::_Sink_iter<char> std::__format::__do_vformat_to<char, 1>(std::__format::_Sink_iter<char>,           \
                                                                            std::string_view, std::format_context&)
extern template RT_FORMAT_ENGINE;
#endif
