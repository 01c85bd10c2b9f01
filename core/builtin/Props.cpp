#include "core/builtin/Props.h"

#include "core/builtin/SkinnedMeshBuilder.h"
#include "core/pose/HandLayer.h"

#include <ranges>

namespace rigtailor::builtin {
namespace {

using PropNodes = std::map<std::string, Affine3f>;

/// The center of the right fist relative to the wrist, in meters.
constexpr float fistOffsetX = 0.03F;
constexpr float fistOffsetZ = 0.075F;

/// Returns a bar shape from `start` to `end`. Its depth direction is +Y, or +Z if the bar is vertical.
LoftShape makeBarShape(const Vector3f& start, const Vector3f& end, MannequinMaterial material, float squareness = 2) {
    const bool isVertical = std::abs((end - start).normalized().y()) > 0.7F;
    return {start, end, isVertical ? Vector3f::UnitZ() : Vector3f::UnitY(), {0}, material, 20, squareness};
}

/// `width` and `depth` are half extents.
void addBar(SkinnedMeshBuilder& builder, const LoftShape& shape, float width, float depth) {
    builder.addLoft(shape, {{0, width, depth}, {0.05F, width, depth}, {0.95F, width, depth}, {1, width, depth}});
}

void buildRifle(SkinnedMeshBuilder& builder, PropNodes& nodes) {
    const auto makePart = [](const Vector2f& start, const Vector2f& end, MannequinMaterial material, float squareness) {
        return makeBarShape({fistOffsetX, start.y(), start.x()}, {fistOffsetX, end.y(), end.x()}, material, squareness);
    };
    addBar(builder, makePart({0.02F, 0.085F}, {0.24F, 0.085F}, Joint, 5), 0.019F, 0.034F);
    addBar(builder, makePart({0.23F, 0.082F}, {0.43F, 0.082F}, Accent, 3), 0.023F, 0.029F);
    addBar(builder, makePart({0.42F, 0.09F}, {0.64F, 0.09F}, Joint, 2), 0.01F, 0.01F);
    addBar(builder, makePart({0.58F, 0.09F}, {0.58F, 0.135F}, Joint, 4), 0.004F, 0.008F);
    addBar(builder, makePart({0.06F, 0.135F}, {0.19F, 0.135F}, Joint, 2), 0.015F, 0.015F);
    addBar(builder, makePart({0.085F, 0.06F}, {0.06F, -0.055F}, Accent, 3), 0.015F, 0.02F);
    addBar(builder, makePart({0.175F, 0.06F}, {0.195F, -0.07F}, Joint, 6), 0.012F, 0.028F);
    builder.addLoft(
        makePart({0.03F, 0.085F}, {-0.19F, 0.085F}, Accent, 4),
        {{0, 0.015F, 0.024F}, {0.35F, 0.015F, 0.024F}, {0.95F, 0.018F, 0.055F, -0.025F}, {1, 0.018F, 0.055F, -0.025F}});
    nodes["grip_right"] = Affine3f::Identity();
    nodes["grip_left"] = Transform{pose::getSupportHandRotation(), {0.085F, 0.025F, 0.25F}}.matrix();
    nodes["muzzle"] = Eigen::Translation3f(fistOffsetX, 0.09F, 0.64F);
}

void buildBat(SkinnedMeshBuilder& builder, PropNodes& nodes) {
    const auto getAxisPoint = [](float height) { return Vector3f(fistOffsetX, height, fistOffsetZ); };
    builder.addLoft(makeBarShape(getAxisPoint(0.05F), getAxisPoint(0.68F), Shell),
                    {{0, 0.014F, 0.014F}, {0.2F, 0.015F, 0.015F}, {0.65F, 0.033F, 0.033F}, {1, 0.034F, 0.034F}});
    addBar(builder, makeBarShape(getAxisPoint(-0.16F), getAxisPoint(0.09F), Accent), 0.015F, 0.015F);
    builder.addSphere(getAxisPoint(-0.165F), 0.022F, 0);
    nodes["grip_right"] = Affine3f::Identity();
    nodes["grip_left"] = Eigen::Translation3f(2 * fistOffsetX, -0.095F, 0);
}

void buildCap(SkinnedMeshBuilder& builder, PropNodes& /*nodes*/) {
    builder.addLoft(makeBarShape({0, -0.1F, 0}, {0, 0.03F, 0}, Accent),
                    {{0, 0.135F, 0.155F}, {0.1F, 0.135F, 0.155F}, {0.65F, 0.13F, 0.15F}, {1, 0.07F, 0.08F}});
    builder.addEllipsoid(makeBarShape({0, -0.085F, 0.03F}, {0, -0.1F, 0.27F}, Joint), 0.115F, 0.008F);
    builder.addSphere({0, 0.03F, 0}, 0.012F, 0);
}

void buildTopHat(SkinnedMeshBuilder& builder, PropNodes& /*nodes*/) {
    addBar(builder, makeBarShape({0, -0.07F, 0}, {0, 0.16F, 0}, Joint), 0.122F, 0.138F);
    addBar(builder, makeBarShape({0, -0.07F, 0}, {0, -0.025F, 0}, Accent), 0.126F, 0.142F);
    addBar(builder, makeBarShape({0, -0.08F, 0}, {0, -0.068F, 0}, Joint), 0.19F, 0.215F);
}

void buildGlasses(SkinnedMeshBuilder& builder, PropNodes& /*nodes*/) {
    const auto addWire = [&](const Vector3f& start, const Vector3f& end) {
        builder.addCapsule(makeBarShape(start, end, Accent), 0.003F, 0.003F);
    };
    addWire({-0.01F, 0.008F, 0.008F}, {0.01F, 0.008F, 0.008F});
    for (const float side : {-1.0F, 1.0F}) {
        addBar(builder, makeBarShape({0.034F * side, 0, 0.005F}, {0.034F * side, 0, 0.01F}, Joint, 3), 0.027F, 0.02F);
        addWire({0.058F * side, 0.008F, 0.008F}, {0.08F * side, 0.008F, -0.01F});
        addWire({0.08F * side, 0.008F, -0.01F}, {0.084F * side, 0.004F, -0.11F});
    }
}

void buildShoe(SkinnedMeshBuilder& builder, PropNodes& /*nodes*/) {
    builder.addLoft(makeBarShape({0, 0, -0.155F}, {0, 0, 0.16F}, Accent, 3), {{0, 0.05F, 0.055F, 0.055F},
                                                                              {0.4F, 0.058F, 0.062F, 0.062F},
                                                                              {0.7F, 0.066F, 0.04F, 0.04F},
                                                                              {1, 0.055F, 0.028F, 0.028F}});
    addBar(builder, makeBarShape({0, -0.004F, 0}, {0, 0.016F, 0}, Joint, 3.5F), 0.066F, 0.163F);
}

void buildBoot(SkinnedMeshBuilder& builder, PropNodes& nodes) {
    buildShoe(builder, nodes);
    addBar(builder, makeBarShape({0, 0.04F, -0.08F}, {0, 0.21F, -0.08F}, Accent), 0.06F, 0.068F);
}

const auto& getPropBuilders() {
    static const std::map<std::string_view, void (*)(SkinnedMeshBuilder&, PropNodes&)> builders{
        {"rifle", buildRifle},     {"bat", buildBat},   {"cap", buildCap},  {"top_hat", buildTopHat},
        {"glasses", buildGlasses}, {"shoe", buildShoe}, {"boot", buildBoot}};
    return builders;
}

}  // namespace

bool isBuiltInProp(std::string_view name) {
    return getPropBuilders().contains(name);
}

std::vector<std::string> getBuiltInPropNames() {
    return getPropBuilders() | std::views::keys | std::ranges::to<std::vector<std::string>>();
}

std::optional<pose::PropModel> createBuiltInProp(std::string_view name) {
    if (!isBuiltInProp(name)) {
        return std::nullopt;
    }
    Model model{.format = FileFormat::Sample};
    model.skeleton.add({std::string(name)}, {});
    pose::PropModel prop{.isBuiltIn = true};
    SkinnedMeshBuilder builder(model.skeleton, model.skeleton.bindPose, 1);
    getPropBuilders().at(name)(builder, prop.propFromNode);
    std::move(builder).appendToModel(std::string(name), model);
    prop.model = std::make_shared<const Model>(std::move(model));
    return prop;
}

}  // namespace rigtailor::builtin
