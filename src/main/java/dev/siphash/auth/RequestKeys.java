package dev.siphash.auth;

/** The keys that one secret gives a request, and all that follows from it. Immutable. */
final class RequestKeys {
    final int id;
    final MacKey request;
    final MacKey reply;
    final MacKey clientFrames;
    final MacKey serverFrames;

    RequestKeys(RootKey root) {
        id = root.id;
        request = new MacKey(root.requestSecret());
        reply = new MacKey(root.replySecret());
        clientFrames = new MacKey(root.clientStreamSecret());
        serverFrames = new MacKey(root.serverStreamSecret());
    }
}
