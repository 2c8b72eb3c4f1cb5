package dev.siphash.bench.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Rectangle;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.StandardChartTheme;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;
import org.jfree.svg.SVGGraphics2D;

/** The charts, as SVG. Ours are blue and say so, and the other colours are Okabe and Ito's, for the colour-blind. */
final class Charts {
    private static final int WIDTH = 900;
    private static final int HEIGHT = 440;

    /** Every one computes SipHash-2-4. */
    static final List<Series> HASHES = List.of(
            new Series("ArrayBenchmark.sip24 size=%d", "this library", true, 0x0072b2),
            new Series("Native.sodium24 size=%d", "libsodium (C)", false, 0x555555),
            new Series("ArrayBenchmark.whitfin size=%d", "io.whitfin:siphash", false, 0x009e73),
            new Series("ArrayBenchmark.bouncyCastle size=%d", "Bouncy Castle", false, 0xcc79a7),
            new Series("ArrayBenchmark.guava size=%d", "Guava", false, 0xd55e00));

    static final List<Series> MAPS = List.of(
            flood("HashMap", 0xd55e00),
            flood("ConcurrentHashMap", 0xe69f00),
            flood("SipHashMap", 0x0072b2),
            flood("ConcurrentSipHashMap", 0x56b4e9));

    record Series(String idFormat, String label, boolean isOurs, int colour) {
        String id(int x) {
            return String.format(Locale.ROOT, idFormat, x);
        }
    }

    private Charts() {}

    private static Series flood(String map, int colour) {
        boolean isOurs = map.contains("Sip");
        return new Series(
                "FloodBenchmark.fill entries=%d map=" + map,
                map + (isOurs ? " (this library)" : " (JDK)"),
                isOurs,
                colour);
    }

    /** By name, those for which the run has figures. */
    static Map<String, String> all(Results results) {
        Map<String, String> charts = new LinkedHashMap<>();
        int[] sizes = values(results, "ArrayBenchmark.guava", "size");
        int[] entries = values(results, "FloodBenchmark.fill", "entries");
        if (sizes.length > 0) {
            charts.put("speed", speedOverGuava(results, sizes));
            XYPlot plot = new XYPlot(
                    null,
                    logAxis("bytes in the message", 2),
                    new NumberAxis("ns for each byte (lower is better)"),
                    null);
            charts.put(
                    "time",
                    lines("SipHash-2-4: time for each byte", plot, results, HASHES, sizes, (ns, size) -> ns / size));
        }
        if (entries.length > 0) {
            XYPlot plot = new XYPlot(
                    null, logAxis("records with one hashCode", 2), logAxis("ms (lower is better)", 10), null);
            charts.put(
                    "flood",
                    lines("Time to fill a map under a flood", plot, results, MAPS, entries, (ns, count) -> ns / 1e6));
        }
        return charts;
    }

    private static int[] values(Results results, String name, String param) {
        return results.contenders().stream()
                .filter(contender -> contender.name().equals(name))
                .mapToInt(contender -> Integer.parseInt(contender.params().get(param)))
                .filter(value -> value > 0)
                .distinct()
                .sorted()
                .toArray();
    }

    private static String lines(
            String title, XYPlot plot, Results results, List<Series> all, int[] xs, DoubleBinaryOperator y) {
        XYSeriesCollection data = new XYSeriesCollection();
        for (Series series : all) {
            XYSeries points = new XYSeries(series.label());
            for (int x : xs) {
                results.figure(series.id(x), Sample::best)
                        .ifPresent(ns -> points.add(x, y.applyAsDouble(ns.median(), x)));
            }
            data.addSeries(points);
        }
        XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
        plot.setDataset(data);
        plot.setRenderer(renderer);
        JFreeChart chart = styled(new JFreeChart(title + ", JDK " + results.jdk(), plot));
        for (int i = 0; i < all.size(); i++) {
            renderer.setSeriesPaint(i, new Color(all.get(i).colour()));
            renderer.setSeriesStroke(i, new BasicStroke(all.get(i).isOurs() ? 3.5f : 1.2f));
            renderer.setSeriesVisible(i, !data.getSeries(i).isEmpty());
        }
        return svg(chart);
    }

    private static String speedOverGuava(Results results, int[] sizes) {
        DefaultCategoryDataset data = new DefaultCategoryDataset();
        Series guava = HASHES.get(HASHES.size() - 1);
        for (Series series : HASHES) {
            for (int size : sizes) {
                results.ratio(guava.id(size), series.id(size))
                        .ifPresent(ratio -> data.addValue(ratio.median(), series.label(), Format.whole(size) + " B"));
            }
        }
        JFreeChart chart = styled(ChartFactory.createBarChart(
                "SipHash-2-4: speed over Guava's, JDK " + results.jdk(),
                "message size",
                "times as fast (higher is better)",
                data));
        BarRenderer renderer = (BarRenderer) chart.getCategoryPlot().getRenderer();
        renderer.setItemMargin(0.05);
        renderer.setDefaultItemLabelGenerator(new StandardCategoryItemLabelGenerator("{2}", decimal("0.00")));
        renderer.setDefaultItemLabelsVisible(true);
        renderer.setDefaultItemLabelFont(new Font(Font.SANS_SERIF, Font.PLAIN, 10));
        chart.getCategoryPlot().getDomainAxis().setCategoryMargin(0.12);
        chart.getCategoryPlot().getRangeAxis().setUpperMargin(0.1);
        HASHES.stream()
                .filter(series -> data.getRowIndex(series.label()) >= 0)
                .forEach(series ->
                        renderer.setSeriesPaint(data.getRowIndex(series.label()), new Color(series.colour())));
        return svg(chart);
    }

    private static LogAxis logAxis(String label, int base) {
        LogAxis axis = new LogAxis(label);
        axis.setBase(base);
        axis.setTickUnit(new NumberTickUnit(1));
        axis.setNumberFormatOverride(decimal("#,##0.##"));
        return axis;
    }

    private static DecimalFormat decimal(String pattern) {
        return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
    }

    private static JFreeChart styled(JFreeChart chart) {
        StandardChartTheme theme = new StandardChartTheme("plain");
        theme.setExtraLargeFont(new Font(Font.SANS_SERIF, Font.BOLD, 17));
        theme.setLargeFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        theme.setRegularFont(new Font(Font.SANS_SERIF, Font.PLAIN, 12));
        theme.setPlotBackgroundPaint(Color.WHITE);
        theme.setDomainGridlinePaint(Color.LIGHT_GRAY);
        theme.setRangeGridlinePaint(Color.LIGHT_GRAY);
        theme.setBarPainter(new StandardBarPainter());
        theme.apply(chart);
        return chart;
    }

    private static String svg(JFreeChart chart) {
        SVGGraphics2D graphics = new SVGGraphics2D(WIDTH, HEIGHT);
        graphics.setDefsKeyPrefix("chart");
        graphics.setGeomDoubleConverter(decimal("0.#")::format);
        chart.draw(graphics, new Rectangle(WIDTH, HEIGHT));
        return graphics.getSVGElement() + "\n";
    }
}
