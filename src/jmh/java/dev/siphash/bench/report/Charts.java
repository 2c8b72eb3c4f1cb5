package dev.siphash.bench.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Rectangle;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.StandardChartTheme;
import org.jfree.chart.axis.LogAxis;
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

/** The array benchmarks as SVG. */
final class Charts {
    private static final int WIDTH = 900;
    private static final int HEIGHT = 440;

    /** Okabe and Ito's colours, which people with any common colour blindness can tell apart. */
    private static final List<Line> LINES = List.of(
            new Line("ArrayBenchmark.sip13", 0x56b4e9),
            new Line("ArrayBenchmark.sip24", 0x0072b2),
            new Line("Native.sodium24", 0x000000),
            new Line("ArrayBenchmark.whitfin", 0x009e73),
            new Line("ArrayBenchmark.bouncyCastle", 0xcc79a7),
            new Line("ArrayBenchmark.guava", 0xd55e00),
            new Line("ArrayBenchmark.hmac", 0xe69f00));

    private record Line(String name, int colour) {}

    private Charts() {}

    static String timeAgainstSize(Results results) {
        XYSeriesCollection data = new XYSeriesCollection();
        List<Line> lines = measured(results, LINES);
        for (Line line : lines) {
            List<Measurement> points = results.select(line.name());
            XYSeries series = new XYSeries(points.get(0).label());
            points.stream().filter(point -> size(point) > 0).forEach(point -> series.add(size(point), point.value()));
            data.addSeries(series);
        }
        XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
        XYPlot plot = new XYPlot(data, logAxis("message bytes", 8), logAxis("ns (lower is better)", 10), renderer);
        JFreeChart chart = styled(new JFreeChart("Time for one hash, JDK " + results.jdk(), plot));
        for (int i = 0; i < lines.size(); i++) {
            renderer.setSeriesPaint(i, new Color(lines.get(i).colour()));
            renderer.setSeriesStroke(i, new BasicStroke(1.5f));
        }
        return svg(chart);
    }

    static String speedOverGuava(Results results) {
        DefaultCategoryDataset data = new DefaultCategoryDataset();
        List<Line> lines = measured(results, LINES.subList(0, 5));
        for (Line line : lines) {
            for (Measurement point : results.select(line.name())) {
                double guava = results.least(Measurement::value, "ArrayBenchmark.guava", "size=" + size(point));
                data.addValue(guava / point.value(), point.label(), Format.size(size(point)));
            }
        }
        JFreeChart chart = styled(ChartFactory.createBarChart(
                "Speed over Guava's sipHash24, JDK " + results.jdk(), "message size", "times as fast", data));
        BarRenderer renderer = (BarRenderer) chart.getCategoryPlot().getRenderer();
        renderer.setItemMargin(0.05);
        renderer.setDefaultItemLabelGenerator(new StandardCategoryItemLabelGenerator("{2}", decimal("0.0")));
        renderer.setDefaultItemLabelsVisible(true);
        chart.getCategoryPlot().getRangeAxis().setUpperMargin(0.1);
        for (int i = 0; i < lines.size(); i++) {
            renderer.setSeriesPaint(i, new Color(lines.get(i).colour()));
        }
        return svg(chart);
    }

    private static List<Line> measured(Results results, List<Line> lines) {
        return lines.stream()
                .filter(line -> !results.select(line.name()).isEmpty())
                .toList();
    }

    private static long size(Measurement point) {
        return Long.parseLong(point.params().get("size"));
    }

    private static LogAxis logAxis(String label, int base) {
        LogAxis axis = new LogAxis(label);
        axis.setBase(base);
        axis.setTickUnit(new NumberTickUnit(1));
        axis.setNumberFormatOverride(decimal("#,##0"));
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
