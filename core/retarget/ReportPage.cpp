#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/retarget/Report.h"

#include <format>

namespace rigtailor::retarget {
namespace {

constexpr std::string_view pageStyle = R"(
body{font:15px/1.45 system-ui,sans-serif;color:#1c2026;background:#fff;max-width:72em;margin:2em auto;padding:0 1em}
h1{font-size:1.5em;overflow-wrap:anywhere}h2{font-size:1.15em;margin-top:2em;overflow-wrap:anywhere}a{color:#0b5cad}
table{border-collapse:collapse;width:100%}th,td{padding:.3em .7em;border-bottom:1px solid #dde1e6;text-align:right}
td+td{white-space:nowrap}
th:nth-child(-n+2),td:nth-child(-n+2){text-align:left}small{color:#5a626c;font-weight:400}
.good,.check,.bad{padding:.05em .55em;border-radius:.7em;font-weight:600}
.good{background:#d7f0dd;color:#14532d}.check{background:#fdeec2;color:#6b4700}.bad{background:#fbd9d6;color:#8a1c12}
.plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(21em,1fr));gap:1.2em}figure{margin:0}
svg{width:100%}svg text{font-size:11px;fill:#5a626c}path{fill:none;stroke-width:1.6;stroke-linecap:round}
.key{font-size:12px;margin-right:.8em;white-space:nowrap;display:inline-block}
)";

constexpr std::array<std::string_view, 8> lineColors{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#56b4e9", "#e69f00", "#6a3d9a", "#444444"};
constexpr float plotLeft = 36;
constexpr float plotWidth = 316;
constexpr float plotTop = 8;
constexpr float plotHeight = 110;
constexpr size_t maxPlotPoints = 400;

std::string escapeHtml(std::string_view bytes) {
    std::string html;
    for (const char character : toValidUtf8(bytes)) {
        const bool isControl = static_cast<unsigned char>(character) < ' ';
        if (std::string_view("&<>\"'").contains(character)) {
            html += std::format("&#{};", static_cast<int>(character));
        } else {
            html += isControl ? ' ' : character;
        }
    }
    return html;
}

std::string renderBadge(Rating rating) {
    return std::format(R"(<span class="{}">{}</span>)", getRatingName(rating), getRatingLabel(rating));
}

std::string renderDiagnostics(std::span<const RetargetDiagnostic> diagnostics) {
    std::string html;
    for (const RetargetDiagnostic& diagnostic : diagnostics) {
        html += std::format("<li><b>{}</b>: {}</li>\n", getSeverityName(diagnostic.diagnostic.severity),
                            escapeHtml(diagnostic.diagnostic.message));
    }
    return html.empty() ? html : "<ul>\n" + html + "</ul>\n";
}

struct PlotRange {
    float low = 0;
    float high = 0;

    float toPixelY(float value) const { return plotTop + plotHeight * (high - value) / (high - low); }
};

/// Renders `series`. A long series is downsampled to the largest magnitude per stride, which preserves peaks.
std::string renderSeries(const Series& series, const PlotRange& range, std::string_view color, bool isDashed) {
    std::string path;
    const std::vector<float>& values = series.values;
    const size_t stride = values.size() / maxPlotPoints + 1;
    bool isOpen = false;
    for (size_t first = 0; first < values.size(); first += stride) {
        const float value =
            std::ranges::max(std::span(values).subspan(first, std::min(stride, values.size() - first)), {},
                             [](float sample) { return std::isnan(sample) ? -1 : std::abs(sample); });
        if (std::isfinite(value)) {
            const float x = plotLeft + plotWidth * static_cast<float>(first) / std::max<float>(values.size() - 1, 1);
            path += std::format("{}{:.1f} {:.1f}{}", isOpen ? 'L' : 'M', x, range.toPixelY(value), isOpen ? "" : "h0");
        }
        isOpen = std::isfinite(value);
    }
    const char* dash = isDashed ? R"( stroke-dasharray="2 4")" : "";
    return path.empty() ? path : std::format(R"(<path d="{}" stroke="{}"{}/>)", path, color, dash);
}

std::string renderPlotAxes(const PlotRange& range, float limit, float displayScale, size_t frameCount) {
    std::string svg;
    const auto addGridLine = [&](float value, bool isLimit) {
        svg += std::format(R"(<path d="M{0} {1:.1f}h{2}" stroke="{3}" style="stroke-width:1"{7}/>)"
                           R"(<text x="{4}" y="{5:.1f}" text-anchor="end">{6}</text>)",
                           plotLeft, range.toPixelY(value), plotWidth, isLimit ? "#5a626c" : "#dde1e6", plotLeft - 4,
                           range.toPixelY(value) + 4, formatFixed(value * displayScale, 1),
                           isLimit ? R"( stroke-dasharray="6 4")" : "");
    };
    float lastPixel = std::numeric_limits<float>::max();
    for (const float value : {range.low, 0.0F, limit, range.high}) {
        const bool isLimit = limit > 0 && value == limit;
        if (isLimit || lastPixel - range.toPixelY(value) > 11) {
            addGridLine(value, isLimit);
            lastPixel = range.toPixelY(value);
        }
    }
    return svg + std::format(R"(<text x="{}" y="134">frame 0</text><text x="{}" y="134" text-anchor="end">{}</text>)",
                             plotLeft, plotLeft + plotWidth, frameCount - 1);
}

std::string renderPlot(const ClipEvaluation& clip, Metric metric) {
    const MetricLabels& labels = getMetricLabels(metric);
    const float limit = clip.getWorstCurve(metric).limit;
    PlotRange range{0, std::max(1.25F * limit, 2 / labels.displayScale)};
    std::vector<const MetricCurve*> curves;
    for (const MetricCurve& curve : clip.curves) {
        if (curve.metric == metric && curve.series.measuredFrameCount > 0) {
            curves.push_back(&curve);
            range = {std::min({range.low, curve.series.minimum, curve.sourceSeries.minimum}),
                     std::max({range.high, curve.series.maximum, curve.sourceSeries.maximum})};
        }
    }
    if (curves.empty()) {
        return {};
    }
    std::string svg = renderPlotAxes(range, limit, labels.displayScale, clip.times.size());
    std::string legend;
    for (size_t index = 0; index < curves.size(); ++index) {
        const MetricCurve& curve = *curves[index];
        const std::string_view color = lineColors[index % lineColors.size()];
        svg += renderSeries(curve.sourceSeries, range, color, true) + renderSeries(curve.series, range, color, false);
        legend += std::format(R"(<span class="key"><b style="color:{}">&#9632;</b> {} {}</span>)", color,
                              metric == Metric::HandDistance ? "Hands" : humanoid::getRoleLabel(curve.role),
                              formatFixed(curve.series.mean * labels.displayScale, 1));
    }
    return std::format(R"(<figure><figcaption><b>{0}</b> <small>{1}; {2}</small></figcaption>)"
                       R"(<svg viewBox="0 0 360 140" role="img" aria-label="{0} by frame">{3}</svg>{4}</figure>)"
                       "\n",
                       labels.label, labels.unit, limit > 0 ? "dashed is the limit" : "dotted is the source", svg,
                       legend);
}

std::string renderClipTable(const RetargetReport& report, std::span<const size_t> order) {
    std::string html = "<table>\n<tr><th>Clip</th><th>Result</th><th>Frames</th>";
    for (const MetricLabels& labels : std::views::transform(allMetrics, getMetricLabels)) {
        html += std::format("<th>{}<br><small>{}</small></th>", labels.label, labels.unit);
    }
    for (const size_t index : order) {
        const ClipEvaluation& clip = report.clips[index];
        html += std::format("</tr>\n<tr><td><a href=\"#clip{}\">{}</a></td><td>{}</td><td>{}</td>", index,
                            escapeHtml(clip.name), renderBadge(clip.rating), clip.times.size());
        for (const Metric metric : allMetrics) {
            html += std::format("<td>{}</td>", formatWorstMean(clip, metric));
        }
    }
    return html + "</tr>\n</table>\n<p><small>Each value is the mean over the clip, for the worst limb. Foot slide, "
                  "floor and hand distance never change the result; the source's value is in parentheses. A dash means "
                  "that no frame applies, as when a clip walks in place and no foot is stationary.</small></p>\n";
}

}  // namespace

std::string renderReportPage(const RetargetReport& report) {
    auto order = std::views::iota(0UZ, report.clips.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(order, std::greater{}, [&](size_t index) { return report.clips[index].rating; });
    const std::string title = std::format("{} onto {}", escapeHtml(report.sourceName), escapeHtml(report.targetName));
    std::string html = std::format("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                                   "<meta name=\"viewport\" content=\"width=device-width\">\n"
                                   "<title>{0}</title>\n<style>{1}</style>\n<h1>{0} {2}</h1>\n",
                                   title, pageStyle, renderBadge(report.getRating()));
    html += renderDiagnostics(report.rigDiagnostics) + renderClipTable(report, order);
    for (const size_t index : order) {
        const ClipEvaluation& clip = report.clips[index];
        html += std::format("<h2 id=\"clip{}\">{} {}</h2>\n{}<div class=\"plots\">\n", index, escapeHtml(clip.name),
                            renderBadge(clip.rating), renderDiagnostics(clip.diagnostics));
        for (const Metric metric : allMetrics) {
            html += renderPlot(clip, metric);
        }
        html += "</div>\n";
    }
    return html + "</html>\n";
}

}  // namespace rigtailor::retarget
