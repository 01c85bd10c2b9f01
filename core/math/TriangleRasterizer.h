#pragma once

#include "core/math/Transform.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rigtailor::inline math {

struct RasterState {
    bool drawsFrontFaces = true;
    bool drawsBackFaces = false;
    bool isMirrored = false;  ///< If true, front faces wind clockwise.
    bool isWireframe = false;
    bool writesDepth = true;
};

/// Scan conversion with a depth buffer. The caller owns the pixels, which are indexed by row from the top left.
class TriangleRasterizer {
public:
    TriangleRasterizer(int width, int height)
        : m_width(width), m_height(height), m_depths(static_cast<size_t>(width) * height, 1.0F) {}

    /// `a`, `b` and `c` are in OpenGL's clip space, in front of the near plane. Calls `shade(pixelIndex, barycentrics,
    /// isFront)` for each pixel that passes the depth test. The barycentric coordinates are perspective-correct.
    /// `shade` returns false to discard the fragment.
    void drawTriangle(const Vector4f& a, const Vector4f& b, const Vector4f& c, const RasterState& state,
                      const auto& shade) {
        // Each vector holds one coordinate of the three corners.
        const Vector3f inverseW = Vector3f(a.w(), b.w(), c.w()).cwiseInverse();
        const auto divideByW = [&](int axis) -> Vector3f {
            return Vector3f(a[axis], b[axis], c[axis]).cwiseProduct(inverseW);
        };
        const auto width = static_cast<float>(m_width);
        const auto height = static_cast<float>(m_height);
        const Vector3f x = (1 + divideByW(0).array()) * (width / 2) - 0.5F;
        const Vector3f y = (1 - divideByW(1).array()) * (height / 2) - 0.5F;
        const float area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        const bool isFront = (area < 0) != state.isMirrored;
        if (!std::isnormal(area) || !(isFront ? state.drawsFrontFaces : state.drawsBackFaces)) {
            return;
        }
        const int left = static_cast<int>(std::ceil(std::clamp(x.minCoeff(), 0.0F, width)));
        const int right = static_cast<int>(std::floor(std::clamp(x.maxCoeff(), -1.0F, width - 1)));
        const int top = static_cast<int>(std::ceil(std::clamp(y.minCoeff(), 0.0F, height)));
        const int bottom = static_cast<int>(std::floor(std::clamp(y.maxCoeff(), -1.0F, height - 1)));
        const Vector3f depths = divideByW(2);
        const Vector3f weightsPerX = Vector3f(y[1] - y[2], y[2] - y[0], y[0] - y[1]) / area;
        const Vector3f weightsPerY = Vector3f(x[2] - x[1], x[0] - x[2], x[1] - x[0]) / area;
        const Vector3f edgeWidths = 0.6F * weightsPerX.cwiseAbs().cwiseMax(weightsPerY.cwiseAbs());

        for (int row = top; row <= bottom; ++row) {
            const Vector3f rowWeights = Vector3f::UnitX() + (static_cast<float>(row) - y[0]) * weightsPerY;
            for (int column = left; column <= right; ++column) {
                const Vector3f weights = rowWeights + (static_cast<float>(column) - x[0]) * weightsPerX;
                if (weights.minCoeff() < -1e-5F || (state.isWireframe && (weights - edgeWidths).minCoeff() > 0)) {
                    continue;
                }
                const size_t pixelIndex = static_cast<size_t>(row) * m_width + column;
                const float depth =
                    depths[0] + weights[1] * (depths[1] - depths[0]) + weights[2] * (depths[2] - depths[0]);
                if (depth > m_depths[pixelIndex]) {
                    continue;
                }
                Vector3f barycentrics = weights.cwiseProduct(inverseW);
                barycentrics /= barycentrics.sum();
                if (shade(pixelIndex, barycentrics, isFront) && state.writesDepth) {
                    m_depths[pixelIndex] = depth;
                }
            }
        }
    }

private:
    int m_width;
    int m_height;
    std::vector<float> m_depths;
};

}  // namespace rigtailor::inline math
