package netty;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The server's end, with a session for each client's address.
 *
 * <p>Anyone can replay a greeting, from any address. So a greeting makes only a <i>pending</i> session, which takes the
 * place of an established one once it has opened a frame. Each kind is limited in number, and the least recently used
 * is forgotten first. A frame that finds no session is reported to its sender, and to the later handlers.
 */
public final class UdpServerCodec extends UdpCodec {
    private static final int MAX_SESSIONS = 1024;

    /** The user event for a frame that was dropped because its sender is unknown, or has been forgotten. */
    public record NoSession(InetSocketAddress client) {}

    private record Pending(byte[] greeting, Session session) {}

    private final Supplier<KeyRing> rings;
    private final Map<InetSocketAddress, Pending> pending = bounded();
    private final Map<InetSocketAddress, Session> established = bounded();

    /** To rotate, let {@code rings} give a new ring. */
    public UdpServerCodec(Supplier<KeyRing> rings) {
        this.rings = rings;
    }

    @Override
    void greeted(ChannelHandlerContext context, InetSocketAddress client, ByteBuf greeting) throws BadMessageException {
        byte[] bytes = ByteBufUtil.getBytes(greeting);
        Pending known = pending.get(client);
        if (known == null || !MessageDigest.isEqual(known.greeting(), bytes)) {
            Session session = new Session(false, rings, Delivery.ANY_ORDER);
            session.start(greeting);
            known = new Pending(bytes, session);
            pending.put(client, known);
        }
        greet(context, client, known.session().greeting());
    }

    @Override
    ByteBuf open(ChannelHandlerContext context, InetSocketAddress client, ByteBuf frame) throws BadMessageException {
        Session current = established.get(client);
        Pending next = pending.get(client);
        try {
            if (current != null) {
                return current.open(frame);
            }
        } catch (BadMessageException refusal) {
            if (next == null || refusal.reason() != Reason.WRONG_TAG) {
                throw refusal;
            }
        }
        if (next == null) {
            if (frame.readableBytes() >= MacChannel.OVERHEAD) {
                context.fireUserEventTriggered(new NoSession(client));
                tellOfNoSession(context, client);
            }
            return null;
        }
        ByteBuf payload = next.session().open(frame);
        established.put(client, pending.remove(client).session());
        return payload;
    }

    @Override
    Session sessionWith(InetSocketAddress client) {
        Session session = established.get(client);
        if (session == null) {
            throw new IllegalStateException("There is no session with " + client);
        }
        return session;
    }

    private static <V> Map<InetSocketAddress, V> bounded() {
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<InetSocketAddress, V> eldest) {
                return size() > MAX_SESSIONS;
            }
        };
    }
}
