import org.jspecify.annotations.NullMarked;

/** Fast keyed hashes, and hash maps that cannot be flooded. Start at {@link dev.siphash.HashKey}. */
@NullMarked
module dev.siphash {
    requires static org.jspecify;

    exports dev.siphash;
}
