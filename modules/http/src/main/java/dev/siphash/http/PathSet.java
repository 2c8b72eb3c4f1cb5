package dev.siphash.http;

import java.util.List;
import java.util.regex.Pattern;

/** Exact paths, and trees written as {@code /path/**}. */
record PathSet(List<String> patterns) {
    static final PathSet EMPTY = new PathSet(List.of());

    private static final String TREE = "/**";
    // Only characters that are the same escaped and decoded, since a request must match both ways.
    private static final Pattern PLAIN_PATH = Pattern.compile("/[-\\w/.~!$&'()+=:@]*");
    private static final Pattern PARENT = Pattern.compile("(?i)(/|%2f)(\\.|%2e){2}(/|%2f|;|$)");

    static PathSet of(String... patterns) {
        for (String pattern : patterns) {
            String root = pattern.endsWith(TREE) ? pattern.substring(0, pattern.length() - 2) : pattern;
            if (!PLAIN_PATH.matcher(root).matches()) {
                throw new IllegalArgumentException("\"" + pattern + "\" is neither a plain path, such as /health,"
                        + " nor a tree of paths, such as /public/**");
            }
        }
        return new PathSet(List.of(patterns));
    }

    /** A path with a ".." segment is in no set, since it may lead anywhere. */
    boolean contains(String path) {
        for (String pattern : patterns) {
            if (pattern.endsWith(TREE) ? isInTree(path, pattern) : path.equals(pattern)) {
                return !PARENT.matcher(path).find();
            }
        }
        return false;
    }

    private static boolean isInTree(String path, String pattern) {
        int root = pattern.length() - TREE.length();
        return path.regionMatches(0, pattern, 0, root) && (path.length() == root || path.charAt(root) == '/');
    }
}
