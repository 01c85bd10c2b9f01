#pragma once

#include "core/base/Schema.h"
#include "core/math/Transform.h"

#include <variant>

namespace rigtailor::test {

/// Settings with a member of each type that a form can edit.
struct SampleSettings {
    struct Link {
        std::string bone;
        float share = 0.5F;
        static const Schema& getSchema();
    };
    struct Look {
        double yaw = 70;
        std::vector<Link> chain;
        static const Schema& getSchema();
    };
    struct Sound {
        fs::path file;
        static const Schema& getSchema();
    };
    enum class Mask { Full, Upper };

    float weight = 1;
    double smoothing = 12;
    int count = 3;
    bool stretches = false;
    Mask mask = Mask::Full;
    Vector3f offset{0, 0.123456F, 0};
    std::optional<Vector3f> pole;
    std::string clip;
    std::variant<Vector3f, std::string> target = "camera";
    Look look;
    std::vector<Sound> sounds;
    std::optional<std::optional<int>> other;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

}  // namespace rigtailor::test
