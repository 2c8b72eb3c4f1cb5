package dev.siphash.collect;

import dev.siphash.Funnel;
import dev.siphash.Sink;
import org.jspecify.annotations.Nullable;

/** The funnel of a collection that ignores ASCII case. It also marks such a collection, so a copy stays one. */
final class AsciiCase implements Funnel<Object> {
    static final Funnel<Object> FUNNEL = new AsciiCase();

    private static final int CHARS_IN_A_LONG = Long.SIZE / Character.SIZE;

    private AsciiCase() {}

    /** Whether two unequal objects are one key under a funnel. */
    static boolean joins(Funnel<Object> funnel, Object wanted, @Nullable Object stored) {
        return funnel == FUNNEL && wanted instanceof String a && stored instanceof String b && differOnlyInCase(a, b);
    }

    /** Packs the chars itself, so as not to allocate a lower-case string. */
    @Override
    public void funnel(Object key, Sink sink) {
        String text = (String) key;
        sink.putInt(text.length());
        long chars = 0;
        for (int i = text.length() - 1; i >= 0; i--) {
            chars = (chars << Character.SIZE) | lower(text.charAt(i));
            if (i % CHARS_IN_A_LONG == 0) {
                sink.putLong(chars);
            }
        }
    }

    /** Not {@code equalsIgnoreCase}, for which the Kelvin sign is a K. */
    private static boolean differOnlyInCase(String a, String b) {
        boolean same = a.length() == b.length();
        for (int i = 0; same && i < a.length(); i++) {
            same = lower(a.charAt(i)) == lower(b.charAt(i));
        }
        return same;
    }

    private static int lower(char c) {
        return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
    }
}
