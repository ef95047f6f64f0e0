//! The plugins that draw a dashboard's panels.

use super::query;
use crate::shape::{Field, Shape, choice, flag, list, map, number, precision, record, text, union, whole};

/// The kind of a chart decides, and how it looks does not.
pub fn chart() -> Shape {
    let time_series = record([
        visualization([("fillSpans", flag())]),
        formatting(("unit", text())),
        ("chartAppearance", lines(choice("none solid gradient").assumed("none"))),
        axes(),
        legend(),
        ("thresholds", list(threshold().and_texts("label"))),
    ]);
    let bars = record([
        visualization([("fillSpans", flag()), ("stackedBarChart", flag())]),
        formatting(("unit", text())),
        axes(),
        legend(),
        ("thresholds", list(threshold().and_texts("label"))),
    ]);
    let single = record([visualization([]), formatting(("unit", text())), ("thresholds", list(comparison()))]);
    let pie = record([visualization([]), formatting(("unit", text())), legend()]);
    let table = record([
        visualization([]),
        formatting(("columnUnits", map(text()))),
        ("thresholds", list(comparison().and([("columnName", text().required())]))),
    ]);
    let buckets = record([
        ("bucketCount", number().zero_counts()),
        ("bucketWidth", number().zero_counts()),
        ("mergeAllActiveQueries", flag()),
    ]);
    let charts = [
        ("signoz/TimeSeriesPanel", time_series),
        ("signoz/BarChartPanel", bars),
        ("signoz/NumberPanel", single),
        ("signoz/PieChartPanel", pie),
        ("signoz/TablePanel", table),
        ("signoz/HistogramPanel", record([("histogramBuckets", buckets), legend()])),
        ("signoz/ListPanel", record([("selectFields", list(query::field_key()))])),
        ("signoz/AreaChartPanel", area().recent()),
        ("signoz/HeatmapPanel", heatmap().recent()),
        ("signoz/ScatterPlotPanel", scatter_plot().recent()),
        ("signoz/TextPanel", note().recent()),
    ];
    union("kind", charts.map(|(kind, settings)| (kind, settings.cosmetic()))).deciding()
}

fn area() -> Shape {
    let opacity = number().zero_counts().doc("From 0, transparent, to 1.");
    record([
        visualization([("fillSpans", flag()), ("stack", choice("none normal percent").assumed("none"))]),
        formatting(("unit", text())),
        ("chartAppearance", lines(choice("solid gradient").assumed("solid")).and([("fillOpacity", opacity)])),
        axes(),
        legend(),
        ("thresholds", list(threshold().and_texts("label"))),
    ])
}

fn heatmap() -> Shape {
    let palette = choice("lava beacon ember graphite ice lagoon moss orchid rust verdant");
    let colors = record([
        ("mode", choice("palette opacity").assumed("palette")),
        ("palette", palette.assumed("lava")),
        ("fill", text().doc("The colour in `opacity` mode.")),
        ("scale", choice("log sqrt linear").assumed("log")),
        ("steps", whole()),
        ("minCount", number().zero_counts()),
        ("maxCount", number().zero_counts()),
    ]);
    record([
        visualization([]),
        formatting(("unit", text())),
        ("chartAppearance", record([("colors", colors)])),
        ("axes", record([("y", record([axis_scale()]))])),
        legend(),
    ])
}

fn scatter_plot() -> Shape {
    let set = || number().zero_counts();
    let axis = record([axis_scale(), ("softMin", set()), ("softMax", set()), ("label", text())]);
    let points = record(["size", "minSize", "maxSize", "opacity"].map(|name| (name, set())));
    let dimensions = record([("colorBy", list(text()))]).and_texts("x y sizeBy");
    record([
        visualization([]),
        ("dimensions", dimensions.doc("The columns of the result that place, size and colour each point.")),
        formatting(("columnUnits", map(text()))),
        ("chartAppearance", record([("points", points)])),
        ("axes", record([("x", axis.clone()), ("y", axis)])),
        legend(),
        ("thresholds", list(threshold().and_texts("label"))),
    ])
}

fn note() -> Shape {
    let presentation = record([
        ("textAlign", choice("left center right").assumed("left")),
        ("verticalAlign", choice("top center bottom").assumed("top")),
        ("background", text()),
    ]);
    record([
        ("mode", choice("markdown").assumed("markdown")),
        // SigNoz can do without, but a panel that lacks it was most likely pruned by an earlier CRD.
        ("text", text().required().deciding().doc("What a text panel shows.")),
        ("presentation", presentation),
        ("headerOptions", record([("hide", flag())])),
    ])
}

fn axis_scale() -> Field {
    ("scale", choice("auto linear log symlog").assumed("auto"))
}

fn visualization(more: impl Into<Vec<Field>>) -> Field {
    let range = choice(
        "global_time last_5_min last_15_min last_30_min last_1_hr last_6_hr last_1_day \
         last_3_days last_1_week last_1_month",
    );
    ("visualization", record([("timePreference", range.assumed("global_time"))]).and(more))
}

fn formatting(unit: Field) -> Field {
    ("formatting", record([unit, ("decimalPrecision", precision().assumed("2"))]))
}

fn lines(fill: Shape) -> Shape {
    record([
        ("lineInterpolation", choice("spline linear step_before step_after").assumed("spline")),
        ("lineStyle", choice("solid dashed").assumed("solid")),
        ("fillMode", fill),
        ("showPoints", flag()),
        ("spanGaps", record([("fillOnlyBelow", flag()), ("fillLessThan", text())])),
    ])
}

fn axes() -> Field {
    let bound = number().zero_counts();
    ("axes", record([("softMin", bound.clone()), ("softMax", bound), ("isLogScale", flag())]))
}

fn legend() -> Field {
    let legend = record([
        ("position", choice("bottom right").assumed("bottom")),
        ("mode", choice("list table").assumed("list")),
        ("customColors", map(text()).doc("A colour for each series, by its legend.")),
    ]);
    ("legend", legend)
}

fn threshold() -> Shape {
    record([("value", number().required()), ("color", text().required()), ("unit", text())])
}

fn comparison() -> Shape {
    let operator = choice("above above_or_equal below below_or_equal equal not_equal");
    threshold().and([("operator", operator.assumed("above")), ("format", choice("text background").assumed("text"))])
}
