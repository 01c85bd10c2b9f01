#include "core/formats/mhclo/MhcloReader.h"

#include "core/base/TextEncoding.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace mhclo;

constexpr std::string_view capBinding = "# A cap\n"
                                        "basemesh hm08\n"
                                        "name flat cap\n"
                                        "obj_file meshes\\Cap.obj\n"
                                        "y_scale 791 881 2.5\n"
                                        "verts 0\n"
                                        "material cap.mhmat\n"
                                        "19157\n"
                                        "  7 8 9 0.5 0.3 0.2\n"
                                        "1 2 3 1.2 -0.5 0.3 0.2 0.1 -0.3\n"
                                        "4 5 6 1 0 0 0 0 2\n"
                                        "delete_verts\n"
                                        "10 - 12 31\n"
                                        "40-41\n";

struct CapDirectory : TemporaryDirectory {
    CapDirectory() {
        writeFile("meshes/cap.obj",
                  "v 0 0 0\nv 10 0 0\nv 0 10 0\nv 10 10 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 2/2 4/1 3/1\n");
    }

    Result<MhcloGarment> openGarment(std::string_view bytes) const {
        FileSource files;
        files.addOverlay(getPath("cap.mhclo"), std::string(bytes));
        Diagnostics diagnostics;
        ReadContext context{files, diagnostics};
        return readMhclo(getPath("cap.mhclo"), context);
    }
};

std::string editCapBinding(std::string_view old, std::string_view replacement) {
    std::string text(capBinding);
    return text.replace(text.find(old), old.size(), replacement);
}

bool hasSameRows(const MhcloGarment& a, const MhcloGarment& b) {
    return std::ranges::equal(a.binding.rows, b.binding.rows, [](const SurfaceAnchor& x, const SurfaceAnchor& y) {
        return x.corners == y.corners && x.barycentrics == y.barycentrics && x.offsetInModel == y.offsetInModel;
    });
}

}  // namespace

class MhcloReaderTest : public QObject {
    Q_OBJECT
private slots:
    void readsEveryRowTypeInMeters() {
        const auto [model, binding] = unwrap(CapDirectory().openGarment(capBinding));
        RT_COMPARE_TEXT(model.meshes.at(0).name, "flat cap");
        QCOMPARE(model.meshes[0].positions.at(1).x(), 1.0F);
        // The second OBJ point has two UVs, so two vertices share its row.
        QCOMPARE(binding.rows.size(), size_t{5});
        QCOMPARE(binding.rows[0].corners[2], 19157U);
        QCOMPARE(binding.rows[1].corners[0], 7U);
        QCOMPARE(binding.rows[2].corners[0], 7U);
        QCOMPARE(binding.rows[3].barycentrics.y(), -0.5F);
        QCOMPARE(binding.rows[3].offsetInModel.z(), -0.03F);
        QVERIFY(!binding.scaleReferences[0]);
        QCOMPARE(binding.scaleReferences[1].value().meters, 0.25F);
        QCOMPARE(std::count(binding.isHidden.begin(), binding.isHidden.end(), true), 6);
    }

    void readsAllTextEncodings() {
        const CapDirectory directory;
        const std::string crlfText = QByteArrayView(capBinding).toByteArray().replace("\n", " \r\n\r\n").toStdString();
        for (const std::string& bytes : {crlfText, "\xEF\xBB\xBF" + crlfText, editCapBinding("verts 0", "VERTS\t0"),
                                         encodeText(crlfText, {TextEncoding::Units::Utf16LittleEndian, true})}) {
            QVERIFY(hasSameRows(unwrap(directory.openGarment(bytes)), unwrap(directory.openGarment(capBinding))));
        }
    }

    void reportsErrorLineNumber() {
        const CapDirectory directory;
        for (const auto& [old, invalid, line] : {std::tuple{"19157", "19158", 8},
                                                 {"0.5 0.3", "0,5 0,3", 9},
                                                 {"0.5 0.3", "0.9 0.3", 9},
                                                 {"0.3 0.2\n", "0.3\n", 9},
                                                 {"881 2.5", "881 0", 5},
                                                 {"10 - 12", "12 - 10", 13},
                                                 {"verts 0", "", 8}}) {
            const Result<MhcloGarment> result = directory.openGarment(editCapBinding(old, invalid));
            RT_COMPARE_TEXT(getErrorCode(result), "mhclo.damaged");
            QCOMPARE(result.error().location.line, line);
        }
        RT_COMPARE_TEXT(getErrorCode(directory.openGarment(editCapBinding("hm08", "alpha7"))), "mhclo.other-base-mesh");
        RT_COMPARE_TEXT(getErrorCode(directory.openGarment(editCapBinding("19157\n", ""))), "mhclo.row-count");
        RT_COMPARE_TEXT(getErrorCode(directory.openGarment(editCapBinding("Cap.obj", "hat.obj"))), "file.missing");
    }

    /// MHCLO has no end marker, so truncation in `delete_verts` may parse. It must not change any row.
    void rejectsTruncationThatChangesRows() {
        const CapDirectory directory;
        const MhcloGarment complete = unwrap(directory.openGarment(capBinding));
        for (size_t length = 0; length < capBinding.size(); ++length) {
            const Result<MhcloGarment> truncated = directory.openGarment(capBinding.substr(0, length));
            QVERIFY2(!truncated || hasSameRows(*truncated, complete), qPrintable(QString::number(length)));
        }
    }

    void keepsValuesInRangeWhenFuzzed() {
        QVERIFY(rc::check([] {
            std::string text(capBinding);
            for (int change = 0; change < 2; ++change) {
                const size_t offset = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, text.size()));
                text.insert(offset,
                            *rc::gen::element<std::string>("9", "-", " ", "\n", "e99", "nan", "#", "\xFF", " 1"));
            }
            Diagnostics diagnostics;
            const Result<MhcloText> parsed = parseMhclo(text, "cap.mhclo", diagnostics);
            RC_ASSERT(getErrorCode(parsed) == "ok" || getErrorCode(parsed).starts_with("mhclo."));
            for (const SurfaceAnchor& row : parsed ? parsed->rows : std::vector<SurfaceAnchor>()) {
                RC_ASSERT(std::ranges::max(row.corners) < makeHumanPointCount);
                RC_ASSERT(row.offsetInModel.allFinite() && std::abs(row.barycentrics.sum() - 1) < 0.06F);
            }
        }));
    }
};

RT_TEST_CLASS(MhcloReaderTest);

}  // namespace rigtailor::test

#include "MhcloReaderTest.moc"
