#pragma once

#include "ui/session/AsyncValue.h"

namespace rigtailor::ui {

/// Runs `checkModel` on each model whenever its file is loaded, or its edit stack or humanoid map changes.
class ModelDiagnostics : public QObject {
    Q_OBJECT
public:
    explicit ModelDiagnostics(Document& document);

    /// Returns the load error, reader diagnostics and check results of `model`, possibly with duplicates.
    Diagnostics getDiagnostics(AssetId model) const;

signals:
    void changed();

private:
    struct CacheKey {
        AssetId id = 0;
        std::shared_ptr<const Asset> asset;
        std::string reference;
        std::optional<StoredMap> map;

        bool operator==(const CacheKey&) const = default;
    };

    static Status runCheck(operations::Context& context, const CacheKey& key);
    void checkNewAssets();

    Document& m_document;
    std::map<AssetId, AsyncValue<CacheKey, void>> m_checks;
};

/// Identifies a diagnostic. It omits the severity, because a check reports errors where Generate reports warnings.
using DiagnosticKey = std::tuple<std::string, fs::path, int, std::string, std::string>;
DiagnosticKey getDiagnosticKey(const Diagnostic& diagnostic);

/// Returns `diagnostics` without duplicates, sorted by descending severity.
Diagnostics deduplicateDiagnostics(const Diagnostics& diagnostics);

}  // namespace rigtailor::ui
