package dev.siphash.internal.funnel;

import dev.siphash.Funnel;
import dev.siphash.internal.Bytes;
import dev.siphash.internal.Kernel;
import dev.siphash.internal.Output;
import dev.siphash.internal.buffer.Accumulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the elements of unordered collections in the order of their bytes. It stands where a kernel would, and keeps
 * the bytes that a kernel would hash, so elements are encoded by the same code as everything else.
 */
final class Sorter extends Kernel {
    /** A larger buffer is let go once its collection has been put. */
    static final int KEPT_CAPACITY = 4096;

    /** How many bytes one value may have held back by the standard funnel. */
    static final int LIMIT = 32 << 20;

    private static final long[] NO_STATE = {};
    private static final byte[] NO_BYTES = {};

    /** Feeds this sorter while any group is open. */
    private final Accumulator input;

    /** Meanwhile this keeps the message that it had. */
    private final Accumulator interrupted = new Accumulator();

    /** The unfinished element of each open group, outermost first. */
    byte[] buffer = NO_BYTES;

    private int size;

    /** The bytes of the buffer and of the finished elements of every open group. */
    private long held;

    private long ceiling = Long.MAX_VALUE;
    private @Nullable Group innermost;

    Sorter(Accumulator input) {
        super(0);
        this.input = input;
    }

    /** Opens a group, which holds back what is appended to the input until it is finished. */
    Group start(Object collection, Funnel<?> funnel) {
        if (innermost == null) {
            interrupted.copyFrom(input);
            input.start(this, NO_STATE);
        }
        innermost = new Group(collection, funnel);
        return innermost;
    }

    boolean isSorting() {
        return innermost != null;
    }

    /** Allows at most {@link #LIMIT} more bytes, and returns what to give to {@link #restore}. */
    long restrict() {
        long old = ceiling;
        ceiling = Math.min(old, held + LIMIT);
        return old;
    }

    void restore(long oldCeiling) {
        ceiling = oldCeiling;
    }

    @Override
    public String algorithm() {
        return "none";
    }

    @Override
    public void absorb(long[] state, Object in, int offset, int length) {
        held += length;
        if (held > ceiling) {
            throw new UnsupportedValueException(
                    "Cannot hash a set or map whose contents take more than " + (LIMIT >> 20)
                            + " MiB. A shared part counts each time, and a value that contains itself has no end");
        }
        int end = Math.addExact(size, length);
        if (end > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(end, 2 * buffer.length));
        }
        Bytes.copy(in, offset, buffer, size, length);
        size = end;
    }

    @Override
    public long finish(long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        absorb(state, in, offset, length);
        return 0;
    }

    /** Moves what the input holds to the buffer, and returns where it ends. */
    private int flush() {
        input.finish(Output.FIRST_WORD, Output.NO_TAG, 0);
        input.start(this, NO_STATE);
        return size;
    }

    /** The elements of one collection. */
    final class Group {
        private final @Nullable Group outer = innermost;
        private final int start = flush();
        private final long outerCeiling = ceiling;
        private final List<byte[]> elements = new ArrayList<>();
        private final Object collection;
        private final Funnel<?> funnel;

        private Group(Object collection, Funnel<?> funnel) {
            this.collection = collection;
            this.funnel = funnel;
        }

        /** Whether the same funnel is already part of the way through the same collection. */
        boolean isInsideItself() {
            for (Group group = outer; group != null; group = group.outer) {
                if (group.collection == collection && group.funnel == funnel) {
                    return true;
                }
            }
            return false;
        }

        void endElement() {
            int end = flush();
            elements.add(Arrays.copyOfRange(buffer, start, end));
            size = start;
        }

        /** Appends the elements, in order, to the enclosing element or else to the message. */
        void finish() {
            if (outer == null) {
                input.copyFrom(interrupted);
                buffer = buffer.length > KEPT_CAPACITY ? NO_BYTES : buffer;
            }
            elements.sort(Arrays::compareUnsigned);
            for (byte[] element : elements) {
                held -= element.length;
                input.appendBytes(element, 0, element.length);
            }
            restore(outerCeiling);
            innermost = outer;
        }
    }
}
