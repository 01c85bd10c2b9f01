#pragma once

#include "core/humanoid/Matcher.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

inline humanoid::HumanoidMap getExpectedMap(const LabeledRig& rig) {
    humanoid::HumanoidMap map;
    for (const auto& [role, bone] : rig.roles) {
        map[humanoid::parseRole(role).value()] = bone;
    }
    return map;
}

enum class RoleSet { All, Required };

/// Returns "role=bone" for each incorrectly matched role; empty if all are correct.
inline std::string findMismatches(const LabeledRig& rig, RoleSet roleSet = RoleSet::All) {
    const humanoid::HumanoidMatch match = humanoid::matchHumanoid(rig.model);
    const humanoid::HumanoidMap expected = getExpectedMap(rig);
    std::string text = match.failureReason;
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (match.isHumanoid && match.map[role] != expected[role] &&
            (roleSet == RoleSet::All || humanoid::isRequired(role, humanoid::MapProfile::Vrm))) {
            const std::string bone = match.map.hasRole(role) ? rig.model.skeleton.bones[match.map[role]].name : "";
            text += std::format("{}={} ", humanoid::getRoleName(role), bone);
        }
    }
    return text;
}

#define RT_VERIFY_MATCH(...) RT_COMPARE_TEXT(findMismatches(__VA_ARGS__), "")

/// Adds one data row per rig family.
inline void addFamilyRows() {
    QTest::addColumn<QString>("family");
    for (const std::string& family : getHumanoidFamilies()) {
        QTest::newRow(family.c_str()) << QString::fromStdString(family);
    }
}

inline LabeledRig fetchFamilyRig() {
    QFETCH(QString, family);
    return buildFamilyRig(family.toStdString());
}

}  // namespace rigtailor::test
