/** What a program does on its own release, where it needs none of the changelog's steps. */
final class Upgrade {
    private Upgrade() {}

    static <T> T ringText(T text) {
        return text;
    }

    static <T> T ring(T ring) {
        return ring;
    }

    static <T> T server(T builder) {
        return builder;
    }
}
