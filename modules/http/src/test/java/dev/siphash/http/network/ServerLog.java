package dev.siphash.http.network;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what the filter logs at the default level, and keeps it off the console. */
public final class ServerLog extends Handler implements AutoCloseable {
    private final Logger logger = Logger.getLogger("dev.siphash.http");
    private final StringBuffer lines = new StringBuffer();

    public ServerLog() {
        logger.addHandler(this);
        logger.setUseParentHandlers(false);
    }

    @Override
    public void publish(LogRecord record) {
        lines.append(record.getMessage() + "\n");
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setUseParentHandlers(true);
    }

    @Override
    public String toString() {
        return lines.toString();
    }
}
