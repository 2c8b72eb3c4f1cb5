package dev.siphash.bench.report;

import dev.siphash.bench.report.Table.Cell;
import java.awt.Color;
import java.awt.Rectangle;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.svg.SVGGraphics2D;

/** The charts, as SVG. Ours are blue, and the other colours are Okabe and Ito's, for the colour-blind. */
final class Charts {
    private static final Rectangle SIZE = new Rectangle(900, 440);
    private static final String CHARTED = "SipHash-2-4, ";
    private static final int[] OURS = {0x0072b2, 0x56b4e9};
    private static final int[] OTHERS = {0x555555, 0x009e73, 0xd55e00, 0xcc79a7, 0xe69f00};

    private Charts() {}

    /** The section's chart by its name, if it has one. It is drawn from the first table. */
    static Map<String, String> of(Results results, Section section) {
        Table table = section.tables().get(0);
        List<Cell> cells = table.cells(results);
        String jdk = ", JDK " + results.run().jdk();
        DefaultCategoryDataset data = new DefaultCategoryDataset();
        if (section.name().equals("flood")) {
            cells.forEach(cell -> data.addValue(cell.value(), cell.heads().get("map"), cell.column()));
            String title = "Time to fill a map under a flood" + jdk;
            JFreeChart chart = ChartFactory.createBarChart(title, "records with one hashCode", null, data);
            LogAxis axis = new LogAxis("ms (lower is better)");
            axis.setTickUnit(new NumberTickUnit(1));
            axis.setSmallestValue(0.01);
            axis.setNumberFormatOverride(decimal("#,##0.##"));
            chart.getCategoryPlot().setRangeAxis(axis);
            return Map.of("flood", svg(chart));
        }
        for (Cell cell : section.name().equals("headline") ? cells : List.<Cell>of()) {
            String label = cell.contender().label();
            for (Cell guava : label.startsWith(CHARTED) ? cells : List.<Cell>of()) {
                if (guava.contender().label().equals(CHARTED + "Guava")
                        && guava.column().equals(cell.column())) {
                    data.addValue(guava.value() / cell.value(), label.replace(CHARTED, ""), cell.column());
                }
            }
        }
        String title = "SipHash-2-4: speed over Guava's" + jdk;
        return data.getRowCount() == 0
                ? Map.of()
                : Map.of("speed", svg(ChartFactory.createBarChart(title, "message size", "times as fast", data)));
    }

    private static String svg(JFreeChart chart) {
        CategoryPlot plot = chart.getCategoryPlot();
        plot.setBackgroundPaint(Color.WHITE);
        plot.setRangeGridlinePaint(Color.LIGHT_GRAY);
        plot.getRangeAxis().setUpperMargin(0.1);
        BarRenderer bars = (BarRenderer) plot.getRenderer();
        bars.setBarPainter(new StandardBarPainter());
        bars.setItemMargin(0.05);
        bars.setDefaultItemLabelGenerator(new StandardCategoryItemLabelGenerator("{2}", decimal("#,##0.00")));
        bars.setDefaultItemLabelsVisible(true);
        for (int row = 0, ours = 0; row < plot.getDataset().getRowCount(); row++) {
            boolean isOurs = plot.getDataset().getRowKey(row).toString().matches("this library|.*SipHashMap");
            bars.setSeriesPaint(
                    row, new Color(isOurs ? OURS[ours++ % OURS.length] : OTHERS[(row - ours) % OTHERS.length]));
        }
        SVGGraphics2D graphics = new SVGGraphics2D(SIZE.width, SIZE.height);
        graphics.setDefsKeyPrefix("chart");
        graphics.setGeomDoubleConverter(decimal("0.#")::format);
        chart.draw(graphics, SIZE);
        return graphics.getSVGElement() + "\n";
    }

    private static DecimalFormat decimal(String pattern) {
        return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
    }
}
