package netty;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.MacChannel;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.UnsupportedMessageTypeException;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * What both ends on UDP share. A datagram is one byte for its kind, and then a greeting, a frame, or nothing if it
 * says that a frame found no session. One that is refused is dropped, and its {@link BadMessageException} goes to the
 * later handlers as a user event.
 */
abstract class UdpCodec extends MessageToMessageCodec<DatagramPacket, DatagramPacket> {
    /** Netty cuts a received datagram to 2,048 bytes. To raise this, give both ends a larger receive allocator. */
    public static final int MAX_PAYLOAD = 2048 - 1 - MacChannel.OVERHEAD;

    private static final byte GREETING = 'G';
    private static final byte FRAME = 'F';
    private static final byte NO_SESSION = 'N';

    abstract void greeted(ChannelHandlerContext context, InetSocketAddress peer, ByteBuf greeting)
            throws BadMessageException;

    /** The payload, or null if there is no session with the peer. */
    abstract ByteBuf open(ChannelHandlerContext context, InetSocketAddress peer, ByteBuf frame)
            throws BadMessageException;

    abstract Session sessionWith(InetSocketAddress peer);

    /** The peer says that it had no session for a frame. Only a client heeds that. */
    void toldOfNoSession(ChannelHandlerContext context) {}

    /** It is shorter than any frame, so it amplifies no flood, and is never answered. */
    static void tellOfNoSession(ChannelHandlerContext context, InetSocketAddress peer) {
        context.writeAndFlush(datagram(NO_SESSION, Unpooled.EMPTY_BUFFER, peer));
    }

    static void greet(ChannelHandlerContext context, InetSocketAddress peer, byte[] greeting) {
        context.writeAndFlush(datagram(GREETING, Unpooled.wrappedBuffer(greeting), peer));
    }

    /** Netty would pass any other type of message on, unsealed. */
    @Override
    public boolean acceptOutboundMessage(Object message) {
        if (message instanceof DatagramPacket) {
            return true;
        }
        ReferenceCountUtil.release(message);
        throw new UnsupportedMessageTypeException(message, DatagramPacket.class);
    }

    @Override
    protected void encode(ChannelHandlerContext context, DatagramPacket packet, List<Object> out) {
        if (packet.content().readableBytes() > MAX_PAYLOAD) {
            throw new IllegalArgumentException("The payload has more than " + MAX_PAYLOAD + " bytes");
        }
        ByteBuf frame = sessionWith(packet.recipient()).seal(context.alloc(), packet.content());
        out.add(datagram(FRAME, frame, packet.recipient()));
    }

    @Override
    protected void decode(ChannelHandlerContext context, DatagramPacket packet, List<Object> out) {
        ByteBuf message = packet.content();
        byte kind = message.isReadable() ? message.readByte() : 0;
        try {
            if (kind == GREETING) {
                greeted(context, packet.sender(), message);
            } else if (kind == FRAME) {
                ByteBuf payload = open(context, packet.sender(), message);
                if (payload != null) {
                    out.add(packet.replace(payload));
                }
            } else if (kind == NO_SESSION) {
                toldOfNoSession(context);
            }
        } catch (BadMessageException refusal) {
            context.fireUserEventTriggered(refusal);
        }
    }

    private static DatagramPacket datagram(byte kind, ByteBuf message, InetSocketAddress peer) {
        return new DatagramPacket(Unpooled.wrappedBuffer(Unpooled.wrappedBuffer(new byte[] {kind}), message), peer);
    }
}
