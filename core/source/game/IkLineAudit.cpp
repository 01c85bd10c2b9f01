#include "core/source/game/IkLineAudit.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/StockChains.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::source {
namespace {

void auditLock(const QcDescription& qc, const QcIkLock& lock, Severity unknownChainSeverity, Diagnostics& diagnostics) {
    const SourceLocation location = qc.script.getLocation(qc.script.commands[lock.command]);
    const auto isLocked = [&](const QcIkChain& chain) { return equalsIgnoringCase(chain.name, lock.chain); };
    if (qc.script.missingIncludes.empty() && std::ranges::none_of(qc.ikChains, isLocked)) {
        const auto names = qc.ikChains | std::views::transform(&QcIkChain::name) | std::ranges::to<std::vector>();
        const std::string hint =
            names.empty() ? "Add the chain, or remove the lock."
                          : std::format("The nearest name is '{}'.", findNearestNames(lock.chain, names, 1).front());
        diagnostics.push_back(
            DiagnosticFactory{unknownChainSeverity}("lock.unknown-chain", location,
                                                    "$ikautoplaylock names the chain '{}', but no $ikchain has that "
                                                    "name. studiomdl stops here, and the preview omits the lock. {}",
                                                    lock.chain, hint));
    }
    for (const double weight : {lock.weights.position, lock.weights.rotation}) {
        if (weight < 0 || weight > 1) {
            diagnostics.push_back(makeWarning("lock.weight", location,
                                              "The lock on '{}' has the weight {}, so the limb overshoots. Give a "
                                              "weight from 0 to 1, such as 0.5 0.1.",
                                              lock.chain, formatShortest(weight)));
        }
    }
}

void auditKnee(const QcDescription& qc, const QcIkChain& chain, Diagnostics& diagnostics) {
    const auto isEndBone = std::bind_front(equalsIgnoringCase, qc.resolveBoneName(chain.endBone));
    const auto* stock = std::ranges::find_if(stockChains, isEndBone, &StockChain::endBone);
    if (stock == stockChains.end()) {
        return;
    }
    // The limb extends along X, so the sign of Y determines the bend direction.
    const double stockBend = stock->name.ends_with("hand") ? 1 : -1;
    if (chain.knee.y() * stockBend < -0.3 * chain.knee.norm()) {
        diagnostics.push_back(makeWarning("chain.knee", qc.script.getLocation(qc.script.commands[chain.command]),
                                          "The knee direction of '{}' points against the stock one, so "
                                          "IK will bend the limb backward. Write 'knee {}'.",
                                          chain.name, stock->knee)
                                  .attachBone(std::string(stock->endBone)));
    }
}

}  // namespace

Diagnostics auditIkLines(const QcDescription& qc, Severity unknownChainSeverity) {
    Diagnostics diagnostics;
    for (const QcIkChain& chain : qc.ikChains) {
        auditKnee(qc, chain, diagnostics);
    }
    for (const QcIkLock& lock : qc.ikLocks) {
        auditLock(qc, lock, unknownChainSeverity, diagnostics);
    }
    return diagnostics;
}

}  // namespace rigtailor::source
