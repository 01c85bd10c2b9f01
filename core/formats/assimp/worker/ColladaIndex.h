#pragma once

#include "core/formats/assimp/worker/ColladaDocument.h"

#include <pugixml.hpp>

namespace rigtailor::assimp {

using XmlNode = pugi::xml_node;

/// The references within a COLLADA document, by the IDs that the file uses.
struct ColladaIndex {
    XmlNode root;
    std::map<std::string, XmlNode, std::less<>> elementsById;
    std::map<XmlNode, std::string> geometryOfMorphWeights;  ///< By weight source, by its array, and by controller.

    /// `url` is an ID, with or without a leading '#'. Returns an empty node if there is no such element.
    XmlNode findElement(std::string_view url) const;

    /// Returns the source that the `<input>` child of `parent` with `semantic` refers to, or an empty node.
    XmlNode findInputSource(XmlNode parent, const char* semantic) const;
};

/// Returns the elements named `name` below `parent`, in document order.
std::vector<XmlNode> listDescendants(XmlNode parent, std::string_view name);

/// Returns the array of names or of IDs in `source`.
XmlNode findNameArray(XmlNode source);

std::vector<std::string> readTokens(XmlNode element);

/// A token that is not a finite number becomes NaN.
std::vector<double> readNumbers(XmlNode element);

/// Returns the element's name, or else its ID.
std::string getDisplayName(XmlNode element);

void setAttribute(XmlNode element, const char* name, const std::string& value);
void appendInput(XmlNode parent, const char* semantic, const std::string& sourceId);

/// Replaces the animation libraries with one animation per clip. The nodes must already have their new IDs.
Status normalizeColladaClips(const ColladaIndex& index, ColladaAnnotations& annotations);

}  // namespace rigtailor::assimp
