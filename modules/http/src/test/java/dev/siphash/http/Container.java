package dev.siphash.http;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.tomcat.util.descriptor.web.ErrorPage;
import org.eclipse.jetty.ee11.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Runs the {@link Shop} on loopback, with /error as its default error page. */
enum Container {
    TOMCAT,
    JETTY,
    /** The JDK's client asks for HTTP/2 in its first request, and uses it from then on. */
    TOMCAT_HTTP2,
    JETTY_HTTP2;

    private static final Logger TOMCAT_LOG = Logger.getLogger("org.apache");

    Running start(Path folder, ServletContainerInitializer application) throws Exception {
        return this == TOMCAT || this == TOMCAT_HTTP2
                ? startTomcat(folder, application)
                : startJetty(folder, application);
    }

    Running serve(Path folder, Consumer<ServletContext> filters) throws Exception {
        TOMCAT_LOG.setUseParentHandlers(false);
        return start(folder, (types, context) -> {
            filters.accept(context);
            ServletRegistration.Dynamic shop = context.addServlet("shop", new Shop());
            shop.setAsyncSupported(true);
            shop.setMultipartConfig(new MultipartConfigElement(""));
            shop.addMapping("/*");
            context.addServlet("named", new Shop.Named());
        });
    }

    private Running startTomcat(Path folder, ServletContainerInitializer application) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(folder.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        StandardContext context = (StandardContext) tomcat.addContext("", null);
        context.setUnloadDelay(100); // Tomcat waits a twentieth of it at a time, and a wait of 0 ms never ends.
        context.addServletContainerInitializer(application, null);
        ErrorPage page = new ErrorPage();
        page.setLocation("/error");
        context.addErrorPage(page);
        tomcat.getConnector().setProperty("compression", "on");
        if (this == TOMCAT_HTTP2) {
            tomcat.getConnector().addUpgradeProtocol(new Http2Protocol());
        }
        tomcat.start();
        return new Running(tomcat.getConnector().getLocalPort(), () -> {
            tomcat.stop();
            tomcat.destroy();
            // Or the next Tomcat would make this folder again.
            System.clearProperty("catalina.home");
        });
    }

    private Running startJetty(Path folder, ServletContainerInitializer application) throws Exception {
        Server jetty = new Server(new InetSocketAddress("127.0.0.1", 0));
        ServerConnector connector = (ServerConnector) jetty.getConnectors()[0];
        HttpConfiguration http =
                connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration();
        http.setUriCompliance(UriCompliance.LEGACY); // By default Jetty itself refuses //a/b.
        if (this == JETTY_HTTP2) {
            connector.addConnectionFactory(new HTTP2CServerConnectionFactory(http));
        }
        ServletContextHandler context = new ServletContextHandler();
        context.getServletHandler().setDecodeAmbiguousURIs(true);
        context.setTempDirectory(folder.resolve("jetty").toFile());
        context.addServletContainerInitializer(application);
        ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
        pages.addErrorPage(ErrorPageErrorHandler.GLOBAL_ERROR_PAGE, "/error");
        context.setErrorHandler(pages);
        jetty.setHandler(context);
        jetty.start();
        return new Running(jetty.getURI().getPort(), jetty::stop);
    }

    record Running(int port, AutoCloseable server) implements AutoCloseable {
        URI uri() {
            return URI.create("http://127.0.0.1:" + port);
        }

        @Override
        public void close() throws Exception {
            server.close();
        }
    }
}
