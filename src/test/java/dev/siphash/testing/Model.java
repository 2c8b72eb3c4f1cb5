package dev.siphash.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bouncycastle.crypto.macs.SipHash;
import org.bouncycastle.crypto.macs.SipHash128;
import org.bouncycastle.crypto.params.KeyParameter;

/** Slow and plain versions of what the library does, sharing no code with it. */
public final class Model {
    private Model() {}

    /** Bouncy Castle's SipHash. */
    public static byte[] sipHash(byte[] secret, int c, int d, int bits, byte[] message) {
        SipHash mac = bits == 128 ? new SipHash128(c, d) : new SipHash(c, d);
        mac.init(new KeyParameter(secret));
        mac.update(message, 0, message.length);
        byte[] tag = new byte[bits / 8];
        mac.doFinal(tag, 0);
        return tag;
    }

    /** Guava's SipHash-2-4, whose default key is {@link Keys#PAPER}. */
    public static long paperHash(byte[] message) {
        return Hashing.sipHash24().hashBytes(message).asLong();
    }

    public static long firstWord(byte[] tag) {
        return ByteBuffer.wrap(Arrays.copyOf(tag, 8)).order(LITTLE_ENDIAN).getLong();
    }

    public static byte[] littleEndian(long value, int length) {
        return Arrays.copyOf(
                ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(value).array(), length);
    }

    /** The JDK's UTF-8, but for lone surrogates. */
    public static byte[] wtf8(String text) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        text.codePoints()
                .forEach(c -> out.writeBytes(
                        c >= 0xd800 && c <= 0xdfff
                                ? new byte[] {(byte) 0xed, (byte) (0x80 + c / 64 % 64), (byte) (0x80 + c % 64)}
                                : Character.toString(c).getBytes(UTF_8)));
        return out.toByteArray();
    }

    public static byte[] utf16(String text) {
        ByteBuffer out = ByteBuffer.allocate(2 * text.length()).order(LITTLE_ENDIAN);
        out.asCharBuffer().put(text);
        return out.array();
    }

    public static byte[] join(byte[]... parts) {
        return com.google.common.primitives.Bytes.concat(parts);
    }
}
