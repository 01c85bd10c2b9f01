#include "core/base/Schema.h"

#include "tests/support/SampleSettings.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {

class SchemaTest : public QObject {
    Q_OBJECT
private slots:
    void rejectsInvalidValueWithKeyAndRange_data() {
        QTest::addColumn<QString>("json");
        QTest::addColumn<QString>("message");
        QTest::newRow("range") << R"({"look": {"yaw": -1}})"
                               << "'look.yaw' must be a number from 0 to 180 degrees, not -1.";
        QTest::newRow("unknown") << R"({"look": {"yew": 1}})" << "no setting 'look.yew'";
        QTest::newRow("in a list") << R"({"look": {"chain": [{"bone": "a"}, {"bone": "b", "share": 2}]}})"
                                   << "'look.chain[1].share'";
        QTest::newRow("missing") << R"({"look": {"chain": [{}]}})" << "'look.chain[0].bone' is missing";
        QTest::newRow("long list") << R"({"look": {"chain": [1, 2, 3]}})" << "a list of length from 0 to 2";
        QTest::newRow("no alternative") << R"({"target": [1, 2]})" << "three numbers, or a string, not [1,2]";
        QTest::newRow("huge") << R"({"target": [1, 2, 1e300]})" << "'target'";
        QTest::newRow("fraction") << R"({"count": 2.5})" << "an integer from 2 to 64";
        QTest::newRow("no object") << "[]" << "one JSON object";
    }

    void rejectsInvalidValueWithKeyAndRange() {
        QFETCH(QString, json);
        QFETCH(QString, message);
        const auto settings = parseSettings<SampleSettings>(Json::parse(json.toStdString()));
        QVERIFY(!settings);
        QVERIFY2(contains(settings.error().message, message.toStdString()), settings.error().message.c_str());
    }

    void readsMembersAndKeepsDefaults() {
        const auto settings = unwrap(parseSettings<SampleSettings>(
            Json::parse(R"({"mask": "upper", "look": {"chain": [{"bone": "head"}]}, "count": null, "other": null})")));
        QCOMPARE(settings.mask, SampleSettings::Mask::Upper);
        QCOMPARE(settings.count, 3);
        QCOMPARE(settings.look.chain.at(0).share, 0.5F);
        QCOMPARE(settings.other, std::make_optional(std::optional<int>()));
    }

    void serializesOnlyChangedAndExplicitKeys() {
        RT_COMPARE_TEXT(serialize(SampleSettings{.weight = 0.45F}).dump(), R"({"weight":0.45})");
        const std::string text =
            R"({"count":3,"pole":[0.0,1.5,0.1],"target":[1.0,2.0,3.0],"look":{"yaw":5.0},"other":null})";
        RT_COMPARE_TEXT(serialize(deserialize<SampleSettings>(Json::parse(text))).dump(), text);
    }

    void transformsOnlyPaths() {
        Json settings = Json::parse(R"({"clip": "a", "sounds": [{"file": "a"}]})");
        transformPaths(SampleSettings::getSchema(), settings, [](const auto& path) { return "base" / path; });
        RT_COMPARE_TEXT(settings.dump(), R"({"clip":"a","sounds":[{"file":"base/a"}]})");
    }

    void listsEveryKeyInTheTable() {
        const std::string table = formatSchemaTable(SampleSettings::getSchema().children);
        QVERIFY2(contains(table, "| `weight` | The blend factor | `1.0` | a number from 0 to 1 |"), table.c_str());
        QVERIFY2(contains(table, "| `look.chain[].bone` | Bone | required |"), table.c_str());
    }
};

RT_TEST_CLASS(SchemaTest);

}  // namespace rigtailor::test

#include "SchemaTest.moc"
