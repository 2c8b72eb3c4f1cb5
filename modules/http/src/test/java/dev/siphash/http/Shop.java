package dev.siphash.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** An application that knows nothing of signing. Each path uses the servlet API in another way. */
final class Shop extends HttpServlet {
    static final AtomicInteger SERVED = new AtomicInteger();
    static final Semaphore COMPLETED = new Semaphore(0);

    /** The context of each request whose writer has been told that the reply failed. */
    static final BlockingQueue<AsyncContext> STOPPED = new LinkedBlockingQueue<>();

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        SERVED.incrementAndGet();
        switch (request.getPathInfo()) {
            case "/echo" -> {
                response.setContentType(request.getContentType());
                request.getInputStream().transferTo(response.getOutputStream());
            }
            case "/line" -> write(response, request.getReader().readLine());
            case "/header" -> write(response, request.getHeader(request.getQueryString()));
            case "/tenant" -> response.setHeader("X-Tenant", "green");
            case "/form" -> form(request, response);
            case "/parts" -> parts(request, response);
            case "/forward" -> request.getRequestDispatcher("/form?added=1").forward(request, response);
            case "/second-thoughts" -> {
                write(response, "draft");
                request.getRequestDispatcher("/a").forward(request, response);
            }
            case "/named" -> getServletContext().getNamedDispatcher("named").forward(request, response);
            case "/include" -> {
                write(response, "before ");
                getServletContext().getNamedDispatcher("named").include(request, response);
                response.getWriter().print(" after");
            }
            case "/status" -> {
                response.setStatus(Integer.parseInt(request.getQueryString()));
                write(response, "status");
            }
            case "/redirect" -> {
                int status = Integer.parseInt(request.getParameter("status"));
                response.sendRedirect(request.getParameter("to"), status);
                write(response, "dropped");
            }
            case "/loop" -> response.sendRedirect("/loop");
            case "/size" -> write(response, "x".repeat(Integer.parseInt(request.getQueryString())));
            case "/declared" -> response.setContentLength(1234);
            case "/missing" -> response.sendError(404);
            case "/throws" -> {
                write(response, "half");
                response.flushBuffer();
                throw new IllegalStateException("a secret of the application");
            }
            case "/error" -> write(response, "page " + request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE));
            case "/rewrite" -> rewrite(response);
            case "/bytes" -> {
                response.getOutputStream().print("draft");
                response.reset();
                response.getOutputStream().write('o');
                response.getOutputStream().write('k');
            }
            case "/drafted" -> {
                write(response, "draft");
                response.getWriter().flush();
                if (request.getQueryString() == null) {
                    response.sendRedirect("/a");
                } else {
                    response.setHeader("X-Draft", "yes");
                    throw new IllegalStateException("a secret of the application");
                }
            }
            case "/events", "/open/events" -> events(request, response);
            default -> serveLater(request, response);
        }
    }

    private static void serveLater(HttpServletRequest request, HttpServletResponse response) throws IOException {
        switch (request.getPathInfo()) {
            case "/complete" -> {
                AsyncContext context = request.startAsync();
                later(() -> {
                    write((HttpServletResponse) context.getResponse(), "completed");
                    request.getAsyncContext().complete();
                });
            }
            case "/dispatch" -> {
                if (request.getDispatcherType() == DispatcherType.ASYNC) {
                    response.getWriter().print(" and after");
                } else {
                    write(response, "before");
                    request.startAsync().dispatch();
                }
            }
            case "/elsewhere" -> request.startAsync().dispatch("/a");
            case "/listened" -> {
                AsyncContext context = request.startAsync();
                context.addListener(new AnswerOnTimeout() {
                    @Override
                    public void onComplete(AsyncEvent event) {
                        COMPLETED.release();
                    }
                });
                context.complete();
            }
            case "/endless" -> {
                AsyncContext context = request.startAsync();
                later(() -> writeUntilStopped(context));
            }
            case "/timeout" -> request.startAsync().setTimeout(250);
            case "/timeout-listener" -> {
                AsyncContext context = request.startAsync();
                context.addListener(new AnswerOnTimeout(), request, response);
                context.setTimeout(250);
            }
            case "/non-blocking" -> new NonBlockingEcho(request.startAsync()).start();
            default -> write(response, request.getMethod() + " " + request.getRequestURI());
        }
    }

    private static void form(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getHeader("Charset") != null) {
            request.setCharacterEncoding(request.getHeader("Charset"));
        }
        write(response, "a=" + request.getParameter("a"));
        for (String name :
                Collections.list(request.getParameterNames()).stream().sorted().toList()) {
            response.getWriter().print(" " + name + List.of(request.getParameterValues(name)));
        }
    }

    private static void parts(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        Part file = request.getPart("file");
        file.write("upload");
        File folder = (File) request.getServletContext().getAttribute(ServletContext.TEMPDIR);
        List<Object> seen = List.of(
                request.getParts().size(),
                request.getParameter("note"),
                file.getSubmittedFileName(),
                file.getContentType(),
                file.getHeaderNames().size(),
                file.getSize(),
                new String(file.getInputStream().readAllBytes(), UTF_8),
                Files.readString(folder.toPath().resolve("upload")));
        write(response, seen.toString());
    }

    private static void rewrite(HttpServletResponse response) throws IOException {
        response.setStatus(418);
        response.getOutputStream().write('x');
        response.reset();
        write(response, "first");
        response.resetBuffer();
        response.getWriter().print("thé");
        response.setContentType("text/html; charset=ISO-8859-1");
        response.getWriter().close();
        response.getOutputStream().write('y');
    }

    /** One event, or none if there is a query, and then silence with no end. */
    private static void events(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.startAsync().setTimeout(0);
        response.setContentType("text/event-stream");
        if (request.getQueryString() == null) {
            response.getOutputStream().print("data: tea\n\n");
            response.flushBuffer();
        }
    }

    private static void writeUntilStopped(AsyncContext context) {
        try {
            while (true) {
                context.getResponse().getOutputStream().write(new byte[1000]);
            }
        } catch (IOException stopped) {
            STOPPED.add(context);
        }
    }

    private static void write(HttpServletResponse response, String text) throws IOException {
        response.setContentType("text/plain; charset=utf-8");
        response.getWriter().print(text);
    }

    static final class Named extends HttpServlet {
        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
            write(response, "named");
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    private static void later(Task task) {
        CompletableFuture.runAsync(() -> {
            try {
                task.run();
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    private static class AnswerOnTimeout implements AsyncListener {
        @Override
        public void onTimeout(AsyncEvent event) throws IOException {
            write((HttpServletResponse) event.getSuppliedResponse(), "too late");
            event.getAsyncContext().complete();
        }

        @Override
        public void onComplete(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }

    private record NonBlockingEcho(AsyncContext context, ByteArrayOutputStream body)
            implements ReadListener, WriteListener {
        NonBlockingEcho(AsyncContext context) {
            this(context, new ByteArrayOutputStream());
        }

        void start() throws IOException {
            context.getRequest().getInputStream().setReadListener(this);
        }

        @Override
        public void onDataAvailable() throws IOException {
            var in = context.getRequest().getInputStream();
            while (in.isReady() && !in.isFinished()) {
                body.write(in.read());
            }
        }

        @Override
        public void onAllDataRead() throws IOException {
            context.getResponse().getOutputStream().setWriteListener(this);
        }

        @Override
        public void onWritePossible() throws IOException {
            body.writeTo(context.getResponse().getOutputStream());
            context.complete();
        }

        @Override
        public void onError(Throwable failure) {
            context.complete();
        }
    }
}
