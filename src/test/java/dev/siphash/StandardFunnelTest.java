package dev.siphash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.hash.Hashing;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StandardFunnelTest {
    private record Box(Object value) {}

    private record Crate(Object value) {}

    private record Empty() {}

    private record Primitives(boolean z, byte b, short s, char c, int i, long j, float f, double d) {}

    private record Masked(String value) {
        @Override
        public String value() {
            return "***";
        }
    }

    private record Loose(String value) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Loose loose && value.equalsIgnoreCase(loose.value);
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private record OwnHashCode(int value) {
        @Override
        public final boolean equals(Object other) {
            return other instanceof OwnHashCode;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    /** Keeps Map.Entry's contract, so it must hash as any other entry does. */
    private record Pair(Object getKey, Object getValue) implements Map.Entry<Object, Object> {
        @Override
        public Object setValue(Object value) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean equals(Object other) {
            return Map.entry(getKey, getValue).equals(other);
        }

        @Override
        public int hashCode() {
            return Map.entry(getKey, getValue).hashCode();
        }
    }

    private enum Light {
        RED,
        GREEN {}
    }

    private enum Paint {
        RED
    }

    private static long hash(Object value) {
        return Keys.PAPER.hash(value, Funnel.standard());
    }

    // spotless:off
    private static List<Object> values() throws IOException {
        InetAddress v4 = InetAddress.getByAddress(new byte[4]);
        byte[] v6 = Keys.counting(1, 16);
        return Arrays.asList(
                null, "", "0", "a", "\ud800", "\ud801", "?", false, true,
                0, 1, 0L, 1L, (short) 0, (short) 1, (byte) 0, (byte) 1, '\0', '\1',
                0f, -0f, Float.NaN, Float.intBitsToFloat(0x7fc00001),
                0d, -0d, Double.NaN, Double.longBitsToDouble(0x7ff8000000000001L),
                new UUID(0, 0), new UUID(0, 1), new UUID(1, 0), Light.RED, Light.GREEN, Paint.RED,
                BigInteger.ZERO, BigInteger.ONE, BigInteger.valueOf(-1), BigInteger.valueOf(255),
                BigDecimal.ZERO, BigDecimal.ONE, new BigDecimal("1.0"), new BigDecimal("0.1"), new BigDecimal("10"),
                ByteBuffer.allocate(0), ByteBuffer.allocate(1), ByteBuffer.allocateDirect(5).position(1),
                ByteBuffer.allocate(4), v4, InetAddress.getByAddress("name", new byte[4]),
                InetAddress.getByAddress(v6), Inet6Address.getByAddress(null, v6, 3),
                new InetSocketAddress(v4, 1), new InetSocketAddress(v4, 2),
                new InetSocketAddress(InetAddress.getByAddress("name", new byte[4]), 1),
                new InetSocketAddress(InetAddress.getByAddress(v6), 1),
                unresolved("0.0.0.0"), unresolved("his"), unresolved("HIS"), unresolved("h\u0130\u017f"),
                unresolved("h\u0131s"), unresolved("\ud801\udc00"), unresolved("\ud801\udc28"),
                Optional.empty(), Optional.of(0), Optional.of(Optional.empty()), Optional.of(List.of()),
                List.of(), new LinkedList<>(), List.of(0), List.of(0L), Arrays.asList((Object) null),
                List.of(0, 1), new LinkedList<>(List.of(0, 1)), List.of(1, 0), List.of(List.of(0), 1),
                List.of(List.of(0, 1)), List.of(0, List.of(1)), List.of("foo", "bar"), List.of("", "foobar"),
                List.of(new Box(0), 1), List.of(new Box(List.of(0, 1))),
                Map.entry(0, 1), new AbstractMap.SimpleEntry<>(0, 1), new Pair(0, 1), Map.entry(1, 1), Map.entry(0, 0),
                new AbstractMap.SimpleEntry<>(null, null),
                new Box(0), new Box(0L), new Box(null), new Crate(0), new Box(new Box(0)), new Empty(),
                Set.of(), Map.of(), Set.of(0), Set.of(0, 1), new TreeSet<>(Set.of(0, 1)).descendingSet(),
                Map.of(0, 1), Map.of(1, 0), Map.of(0, 1).entrySet(), Set.of(Set.of(0), 1), Set.of(Set.of(0, 1)),
                new Masked("a"), new Masked("b"),
                new Primitives(false, (byte) 0, (short) 0, '\0', 0, 0, 0, 0),
                new Primitives(true, (byte) 0, (short) 0, '\0', 0, 0, 0, 0),
                new Primitives(false, (byte) -1, (short) 0, '\0', 0, 0, 0, 0),
                new Primitives(false, (byte) 0, (short) 256, '\0', 0, 0, 0, 0),
                new Primitives(false, (byte) 0, (short) 0, '\uff00', 0, 0, 0, 0),
                new Primitives(false, (byte) 0, (short) 0, '\0', 1 << 31, 0, 0, 0),
                new Primitives(false, (byte) 0, (short) 0, '\0', 0, 1L << 63, 0, 0),
                new Primitives(false, (byte) 0, (short) 0, '\0', 0, 0, -0f, 0),
                new Primitives(false, (byte) 0, (short) 0, '\0', 0, 0, Float.NaN, 0),
                new Primitives(false, (byte) 0, (short) 0, '\0', 0, 0, Float.intBitsToFloat(0x7fc00001), 0),
                new Primitives(false, (byte) 0, (short) 0, '\0', 0, 0, 0, -0d));
    }
    // spotless:on

    private static InetSocketAddress unresolved(String host) {
        return InetSocketAddress.createUnresolved(host, 1);
    }

    @Test
    void hashesAreEqualExactlyWhenValuesAre() throws IOException {
        List<Object> twins = values();
        for (Object a : values()) {
            for (Object b : twins) {
                assertEquals(Objects.equals(a, b), hash(a) == hash(b), a + " and " + b);
                assertEquals(Objects.equals(a, b), hash(Arrays.asList(a, b)) == hash(Arrays.asList(b, a)));
            }
        }
    }

    static Stream<Object[]> unsupported() throws IOException {
        return Stream.of(
                new Object[] {new Object(), "java.lang.Object"},
                new Object[] {new int[0], "int[]: an array equals only itself"},
                new Object[] {new Box(new byte[1]), "byte[]"},
                new Object[] {new AtomicInteger(), "AtomicInteger: Funnel.standard() does not know"},
                new Object[] {List.of(new ArrayDeque<>()), "java.util.ArrayDeque"},
                new Object[] {Map.of(1, Set.of(URI.create("file:/a").toURL())), "so use a URI"},
                new Object[] {Path.of("a"), "use the path's toString()"},
                new Object[] {new IdentityHashMap<>(), "IdentityHashMap: it compares its keys and values by identity"},
                new Object[] {new StringBuilder(), "StringBuilder"},
                new Object[] {new Loose("a"), "Loose: the record's equals or hashCode is not final"},
                new Object[] {new OwnHashCode(1), "OwnHashCode: the record's equals or hashCode is not final"});
    }

    @ParameterizedTest
    @MethodSource("unsupported")
    void otherTypesAreNamedWithTheWayOut(Object value, String expected) {
        String message =
                assertThrows(IllegalArgumentException.class, () -> hash(value)).getMessage();
        assertTrue(message.contains(expected), message);
        boolean noFunnelFitsItsEquals = expected.matches(".*(\\[]|URI|path|identity).*");
        assertEquals(!noFunnelFitsItsEquals, message.matches(".*Pass a Funnel that.*addFields"), message);
    }

    @Test
    void nestingHasAStatedLimit() {
        List<UnaryOperator<Object>> wrappers = List.of(
                List::of, Optional::of, Box::new, value -> Map.entry(1, value), Set::of, value -> Map.of(1, value));
        for (UnaryOperator<Object> wrapper : wrappers) {
            List<Object> nested = Stream.iterate((Object) 0, wrapper).limit(258).toList();
            assertNotEquals(hash(nested.get(255)), hash(nested.get(256)));
            var refusal = assertThrows(IllegalArgumentException.class, () -> hash(nested.get(257)));
            assertTrue(refusal.getMessage().contains("more than 256 deep"));
        }
    }

    @Test
    void aListThatContainsItselfIsRefused() {
        List<Object> list = new ArrayList<>();
        list.add(list);
        list.add(list);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> hash(list))
                .getMessage()
                .contains("itself"));
    }

    @Test
    void aSetOrMapThatContainsItselfIsRefusedAtItsFirstReturn() {
        AtomicInteger walks = new AtomicInteger();
        Map<Object, Object> map = new HashMap<>();
        Set<Object> set = new AbstractSet<>() {
            @Override
            public Iterator<Object> iterator() {
                walks.incrementAndGet();
                return List.<Object>of("other", map).iterator();
            }

            @Override
            public int size() {
                return 2;
            }
        };
        map.put("set", set);
        for (Object cycle : List.of(set, map)) {
            var refusal = assertThrows(IllegalArgumentException.class, () -> hash(cycle));
            assertTrue(refusal.getMessage().contains("itself"));
            assertEquals(1, walks.getAndSet(0));
        }
        assertEquals(hash(List.of(Set.of(1), Set.of(1))), hash(Collections.nCopies(2, Set.of(1))));
    }

    @Test
    void aFunnelMayCallTheStandardOneForPartOfItsValue() {
        Funnel<Object> delegating = (value, sink) -> Funnel.standard().funnel(value, sink);
        assertEquals(hash(new Box(Set.of(1, 2))), Keys.PAPER.hash(new Box(Set.of(1, 2)), delegating));
    }

    /** Users are told not to store these bytes, but they should not change by accident. */
    @Test
    void theBytesAreAsTheyWere() {
        String box = HexFormat.of()
                .formatHex(Hashing.sipHash24(0, 0)
                        .hashString(Box.class.getName(), UTF_8)
                        .asBytes());
        Map.of(
                        "1e 03" + box + "10 09",
                        new Box(null),
                        "1c 0561ff 11ffffffff 1b 0101 09 09",
                        List.of("a", (byte) -1, Optional.of(true)),
                        "34 0201000000 0561ff 09",
                        Set.of("a", 1),
                        "35 0561ff 0202000000 0562ff 0201000000 09",
                        Map.of("b", 1, "a", 2),
                        "20 14 06 dc070000",
                        LocalDate.of(2012, 6, 20))
                .forEach((hex, value) -> assertEquals(Model.paperHash(Keys.hex(hex + "09")), hash(value), hex));
    }
}
