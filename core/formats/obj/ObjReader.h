#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

namespace rigtailor::obj {

bool hasObjHeader(std::string_view text);

/// Returns one mesh per distinct `o` or `g` name. Coordinates are interpreted as meters, Y up.
Result<Model> readObj(std::string_view text, const fs::path& path, ReadContext& context);

/// An OBJ with its point indices, for formats that refer to `v` lines by index.
struct NumberedObj {
    Model model;
    std::vector<Vector3f> points;                           ///< One per `v` line, including unused points.
    std::vector<std::vector<std::uint32_t>> pointOfVertex;  ///< Indexed by mesh, then vertex.
};
Result<NumberedObj> readNumberedObj(std::string_view text, const fs::path& path, ReadContext& context);

}  // namespace rigtailor::obj
