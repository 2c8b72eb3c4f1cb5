package dev.siphash.http;

import static java.lang.System.Logger.Level.DEBUG;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/** Sends the held reply when the application calls {@link #complete}, after which no filter runs. */
record SigningAsyncContext(AsyncContext container, HeldReply reply) implements AsyncContext {
    static AsyncContext start(AsyncContext container, HeldReply reply) {
        reply.suspend(container);
        container.addListener(new Ending(reply));
        return new SigningAsyncContext(container, reply);
    }

    @Override
    public void complete() {
        try {
            reply.send();
        } catch (IOException e) {
            SignedRequestFilter.LOG.log(DEBUG, "The client left before its reply was sent", e);
        } finally {
            leave(container::complete);
        }
    }

    @Override
    public void addListener(AsyncListener listener) {
        container.addListener(new Relay(listener, this));
    }

    @Override
    public void addListener(AsyncListener listener, ServletRequest request, ServletResponse response) {
        container.addListener(new Relay(listener, this), request, response);
    }

    @Override
    public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
        return container.createListener(type);
    }

    @Override
    public ServletRequest getRequest() {
        return container.getRequest();
    }

    @Override
    public ServletResponse getResponse() {
        return container.getResponse();
    }

    @Override
    public boolean hasOriginalRequestAndResponse() {
        return container.hasOriginalRequestAndResponse();
    }

    @Override
    public void dispatch() {
        leave(container::dispatch);
    }

    @Override
    public void dispatch(String path) {
        leave(() -> container.dispatch(path));
    }

    @Override
    public void dispatch(ServletContext context, String path) {
        leave(() -> container.dispatch(context, path));
    }

    /** A request is ended once. Tomcat can apply a second ending to the next request that its processor serves. */
    private void leave(Runnable ending) {
        if (!reply.isTakenOver()) {
            ending.run();
        }
    }

    @Override
    public void start(Runnable task) {
        container.start(task);
    }

    @Override
    public void setTimeout(long millis) {
        container.setTimeout(millis);
    }

    @Override
    public long getTimeout() {
        return container.getTimeout();
    }

    /** Gives a listener the signing context, since it may complete the reply when the time is up. */
    private record Relay(AsyncListener listener, AsyncContext signing) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) throws IOException {
            listener.onComplete(withSigning(event));
        }

        @Override
        public void onTimeout(AsyncEvent event) throws IOException {
            listener.onTimeout(withSigning(event));
        }

        @Override
        public void onError(AsyncEvent event) throws IOException {
            listener.onError(withSigning(event));
        }

        @Override
        public void onStartAsync(AsyncEvent event) throws IOException {
            listener.onStartAsync(withSigning(event));
        }

        private AsyncEvent withSigning(AsyncEvent event) {
            return new AsyncEvent(
                    signing, event.getSuppliedRequest(), event.getSuppliedResponse(), event.getThrowable());
        }
    }

    /** Keeps a thread that is still writing away from a response that the container has taken back. */
    private record Ending(HeldReply reply) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {
            reply.end();
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
