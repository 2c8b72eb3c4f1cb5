package dev.siphash.bench;

import dev.siphash.Funnel;
import dev.siphash.HalfSipHashKey;
import dev.siphash.HashKey;
import dev.siphash.Hasher;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import dev.siphash.SipTreeHashKey;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs every variant, every input form and many funnels, to mix C2's profiles as in a large program. */
final class Application {
    private static final long RUN_NANOS = 700_000_000L;

    static volatile long sink;

    private record Pair(String name, long id) {}

    private Application() {}

    static void runIf(String jvm) {
        if (!jvm.equals("mixed")) {
            return;
        }
        List<HashKey> keys = keys();
        List<byte[]> messages = IntStream.of(0, 3, 7, 8, 15, 32, 43, 300)
                .mapToObj(Inputs::bytes)
                .toList();
        List<ByteBuffer> buffers = messages.stream()
                .flatMap(m -> Stream.of(ByteBuffer.wrap(m), Inputs.direct(m)))
                .flatMap(buffer -> Stream.of(buffer, buffer.asReadOnlyBuffer()))
                .toList();
        List<CharSequence> texts = Stream.of(
                        "", "id", "user", "user:4242", "caf\u00e9", "\u65e5\u672c\ud83d\udcb0\ud800")
                .flatMap(text -> Stream.of(text, text.repeat(9)))
                .<CharSequence>flatMap(text -> Stream.of(text, new StringBuilder(text), CharBuffer.wrap(text)))
                .toList();
        List<Object> values = List.of("a", 1, 2L, new Pair("b", 3), List.of(4, "c"), new UUID(5, 6));
        Pair pair = new Pair("a name", 7);
        List<Funnel<? super Pair>> funnels = funnels();
        for (long end = System.nanoTime() + RUN_NANOS; System.nanoTime() < end; ) {
            for (HashKey key : keys) {
                Hasher hasher = key.newHasher();
                messages.forEach(message -> useBytes(key, hasher, message));
                buffers.forEach(buffer -> useBuffer(key, hasher, buffer));
                texts.forEach(text -> useText(key, hasher, text));
                values.forEach(value -> sink += key.hash(value, Funnel.standard()));
                funnels.forEach(funnel -> sink += key.hash(pair, funnel));
            }
        }
    }

    private static List<Funnel<? super Pair>> funnels() {
        return List.of(
                (pair, into) -> into.putLong(pair.id()),
                (pair, into) -> into.putString(pair.name()),
                (pair, into) -> into.putInt((int) pair.id()).putString(pair.name()),
                (pair, into) -> into.putBoolean(pair.id() > 0).putDouble(pair.id()),
                (pair, into) -> into.put(pair.name(), Funnel.standard()),
                Funnel.builder().addFields(Pair.class, Pair::name).build(),
                Funnel.builder()
                        .addFields(Pair.class, Pair::id, Pair::name, Pair::id)
                        .build());
    }

    private static List<HashKey> keys() {
        List<HashKey> keys = new ArrayList<>();
        for (int c : new int[] {1, 2, 4}) {
            SipHashKey key = SipHashKey.random().withRounds(c, c == 1 ? 3 : 2 * c);
            keys.addAll(List.of(key, key.withTagBits(128)));
        }
        keys.addAll(List.of(HalfSipHashKey.random(), HalfSipHashKey.random().withTagBits(64)));
        keys.addAll(List.of(SipTreeHashKey.random(), SipTreeHashKey.random().withRounds(1, 3)));
        keys.addAll(List.of(HighwayHashKey.random(), HighwayHashKey.random().withTagBits(256)));
        return keys;
    }

    private static void useBytes(HashKey key, Hasher hasher, byte[] message) {
        sink += key.hash(message) + key.hashLong(sink) + key.hashInt(message.length);
        sink += key.verify(message, key.tag(message)) ? 1 : 0;
        sink += hasher.update(message)
                .updateLong(1)
                .updateInt(2)
                .updateByte((byte) 3)
                .hash();
    }

    private static void useBuffer(HashKey key, Hasher hasher, ByteBuffer buffer) {
        ByteBuffer tag = ByteBuffer.allocate(key.tagLength());
        key.tag(buffer, tag);
        sink += key.hash(buffer) + (key.verify(buffer, tag.flip()) ? 1 : 0);
        hasher.update(buffer.duplicate());
    }

    private static void useText(HashKey key, Hasher hasher, CharSequence text) {
        sink += key.hashUtf8(text) + key.hashUtf16(text);
        hasher.updateUtf8(text).updateUtf16(text);
    }
}
