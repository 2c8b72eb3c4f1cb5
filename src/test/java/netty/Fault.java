package netty;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;

/** What a relay does to one message. */
enum Fault {
    NONE,
    DROP,
    REPEAT,
    /** Holds it back until another has passed. */
    REORDER,
    CORRUPT;

    /** One direction of a relay. Turns each message that arrives into those to send on. */
    static Function<byte[], List<byte[]>> lane(IntFunction<Fault> faultOfNumber) {
        AtomicInteger count = new AtomicInteger();
        List<byte[]> held = new ArrayList<>();
        return message -> {
            int number = count.getAndIncrement();
            List<byte[]> out = new ArrayList<>();
            switch (faultOfNumber.apply(number)) {
                case NONE -> out.add(message);
                case DROP -> {}
                case REPEAT -> out.addAll(List.of(message, message));
                case REORDER -> held.add(message);
                case CORRUPT -> {
                    message[message.length - 1 - number % message.length] ^= 0x10;
                    out.add(message);
                }
            }
            if (!out.isEmpty()) {
                out.addAll(held);
                held.clear();
            }
            return out;
        };
    }
}
