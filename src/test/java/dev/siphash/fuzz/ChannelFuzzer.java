package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Buffers;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plays the network: a channel must take exactly the messages that its peer made and its delivery allows. */
public final class ChannelFuzzer {
    private static final KeyRing RING = KeyRing.of(1, Keys.random(16, 1)).with(2, Keys.random(16, 2));

    private ChannelFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws BadMessageException {
        Script script = new Script(input);
        Delivery delivery = Delivery.values()[script.below(2)];
        MacChannel client = MacChannel.client(RING, delivery);
        MacChannel server = MacChannel.server(RING, delivery);
        client.start(server.greeting());
        byte[] badGreeting = damage(client.greeting(), script);
        assertThrows(BadMessageException.class, () -> server.start(badGreeting));
        server.start(client.greeting());

        List<byte[]> frames = new ArrayList<>(List.of(client.seal(payload(0))));
        Set<Integer> opened = new HashSet<>();
        int highest = -1;
        for (int steps = 0; steps < 200 && script.hasMore(); steps++) {
            int wanted = script.below(2) == 0 ? highest + script.below(3) : frames.size() - 1 - script.below(1100);
            int number = Math.max(0, Math.min(wanted, frames.size() - 1));
            byte[] frame = frames.get(number);
            switch (script.below(6)) {
                case 0 -> {
                    for (int count = script.below(8) == 7 ? script.below(1100) : 1; count > 0; count--) {
                        frames.add(client.seal(payload(frames.size())));
                    }
                }
                case 1 -> (script.below(2) == 0 ? client : server).rekey(RING.withCurrent(1 + script.below(2)));
                case 2 -> {
                    byte[] forgery = damage(frame, script);
                    assertThrows(BadMessageException.class, () -> open(server, forgery, script));
                    assertFalse(RING.verify(frame, forgery));
                }
                default -> {
                    boolean inReach = delivery == Delivery.IN_ORDER ? number == highest + 1 : number > highest - 1024;
                    if (inReach && opened.add(number)) {
                        assertArrayEquals(payload(number), open(server, frame, script));
                        highest = Math.max(highest, number);
                    } else {
                        assertThrows(BadMessageException.class, () -> open(server, frame, script));
                    }
                }
            }
        }
    }

    private static byte[] payload(int number) {
        return Keys.random(number % 40, number);
    }

    private static byte[] open(MacChannel channel, byte[] frame, Script script) throws BadMessageException {
        return script.below(2) == 0
                ? channel.open(frame)
                : Buffers.remaining(channel.open(Buffers.values()[script.below(4)].holding(frame)));
    }

    /** Always differs from the message. */
    private static byte[] damage(byte[] message, Script script) {
        byte[] damaged = message.clone();
        damaged[script.below(message.length)] ^= (byte) (1 + script.below(255));
        return switch (script.below(4)) {
            case 0 -> Arrays.copyOf(message, script.below(message.length));
            case 1 -> Model.join(message, new byte[1], script.data());
            case 2 -> script.data();
            default -> damaged;
        };
    }
}
