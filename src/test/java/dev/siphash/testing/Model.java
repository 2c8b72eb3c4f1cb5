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

    /** HalfSipHash from its definition, since the known answers cover only 1-3 and 2-4. */
    public static byte[] halfSipHash(byte[] secret, int c, int d, int bits, byte[] message) {
        ByteBuffer key = ByteBuffer.wrap(secret).order(LITTLE_ENDIAN);
        int[] v = {key.getInt(0), key.getInt(4), key.getInt(0) ^ 0x6c796765, key.getInt(4) ^ 0x74656462};
        v[1] ^= bits == 64 ? 0xee : 0;
        byte[] padded = Arrays.copyOf(message, message.length / 4 * 4 + 4);
        padded[padded.length - 1] = (byte) message.length;
        for (ByteBuffer words = ByteBuffer.wrap(padded).order(LITTLE_ENDIAN); words.hasRemaining(); ) {
            int word = words.getInt();
            v[3] ^= word;
            halfRounds(v, c);
            v[0] ^= word;
        }
        ByteBuffer tag = ByteBuffer.allocate(bits / 8).order(LITTLE_ENDIAN);
        v[2] ^= bits == 64 ? 0xee : 0xff;
        while (tag.hasRemaining()) {
            halfRounds(v, d);
            tag.putInt(v[1] ^ v[3]);
            v[1] ^= 0xdd;
        }
        return tag.array();
    }

    private static void halfRounds(int[] v, int rounds) {
        for (int round = 0; round < rounds; round++) {
            addRotateXor(v, 0, 1, 5);
            addRotateXor(v, 2, 3, 8);
            v[0] = Integer.rotateLeft(v[0], 16);
            addRotateXor(v, 2, 1, 13);
            addRotateXor(v, 0, 3, 7);
            v[2] = Integer.rotateLeft(v[2], 16);
        }
    }

    private static void addRotateXor(int[] v, int sum, int rotated, int distance) {
        v[sum] += v[rotated];
        v[rotated] = Integer.rotateLeft(v[rotated], distance) ^ v[sum];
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
