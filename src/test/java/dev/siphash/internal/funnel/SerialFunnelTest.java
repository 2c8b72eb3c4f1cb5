package dev.siphash.internal.funnel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.Funnel;
import dev.siphash.Sink;
import dev.siphash.testing.Keys;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SerialFunnelTest {
    /** Written out from the Java Object Serialization Specification. Users have stored it, so it may never change. */
    private static final byte[] STANDARD = Keys.hex("aced0005 73 72" + utf("dev.siphash.internal.funnel.SerialFunnel")
            + "0000000000000001 02 0002"
            + "5b" + utf("descriptions") + "74" + utf("[Ljava/lang/Object;")
            + "5b" + utf("types") + "74" + utf("[Ljava/lang/Class;")
            + "78 70 70 70");

    private enum AsText implements Funnel<Object> {
        INSTANCE;

        @Override
        public void funnel(Object value, Sink sink) {
            sink.putString(value.toString());
        }
    }

    private static final Function<Date, Object> MILLIS = (Function<Date, Object> & Serializable) Date::getTime;

    private static String utf(String text) {
        return "%04x".formatted(text.length()) + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] write(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    private static Funnel<Object> read(byte[] stream) throws IOException, ClassNotFoundException {
        return (Funnel<Object>) new ObjectInputStream(new ByteArrayInputStream(stream)).readObject();
    }

    @Test
    void theStandardFunnelHasOneStreamAndReadsBackAsItself() throws Exception {
        assertArrayEquals(STANDARD, write(Funnel.standard()));
        assertSame(Funnel.standard(), read(STANDARD));
    }

    @Test
    void aBuiltFunnelIsItsClassesWithAFunnelOrFieldsForEach() throws Exception {
        Funnel<Object> built = Funnel.builder()
                .add(StringBuilder.class, AsText.INSTANCE)
                .addFields(Date.class, MILLIS)
                .build();
        Object form = new SerialFunnel(
                new Class<?>[] {StringBuilder.class, Date.class},
                new Object[] {AsText.INSTANCE, new Function<?, ?>[] {MILLIS}});
        assertArrayEquals(write(form), write(built));
        Object value = List.of(new StringBuilder("a"), new Date(5));
        assertEquals(Keys.PAPER.hash(value, built), Keys.PAPER.hash(value, read(write(built))));
        assertThrows(
                NotSerializableException.class,
                () -> write(
                        Funnel.builder().addFields(Date.class, Date::getTime).build()));
    }

    @Test
    void aStreamCanMakeNoFunnelThatTheBuilderWouldRefuse() {
        Class<?>[] one = {String.class};
        for (SerialFunnel form : List.of(
                new SerialFunnel(one, null),
                new SerialFunnel(null, new Object[0]),
                new SerialFunnel(one, new Object[] {AsText.INSTANCE, AsText.INSTANCE}),
                new SerialFunnel(one, new Object[] {null}),
                new SerialFunnel(one, new Object[] {"no funnel"}),
                new SerialFunnel(one, new Object[] {new Function<?, ?>[0]}),
                new SerialFunnel(new Class<?>[1], new Object[] {AsText.INSTANCE}))) {
            assertThrows(InvalidObjectException.class, () -> read(write(form)));
        }
        byte[] direct =
                Keys.hex("aced0005 73 72" + utf(StandardFunnel.class.getName()) + "0000000000000001 02 0000 78 70");
        assertThrows(InvalidObjectException.class, () -> read(direct));
    }
}
