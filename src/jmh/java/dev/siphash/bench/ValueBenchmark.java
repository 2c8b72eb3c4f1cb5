package dev.siphash.bench;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import dev.siphash.collect.SafeKey;
import dev.siphash.collect.SipHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A value in parts: a string of 9 letters and a long, whose framing is 21 bytes. It uses only the API of 1.1. */
@State(Scope.Thread)
public class ValueBenchmark {
    private static final int VALUES = 1024;
    private static final Funnel<Account> BY_HAND =
            (account, into) -> into.putString(account.name()).putLong(account.id());
    private static final Funnel<Object> FIELDS = Funnel.builder()
            .addFields(PlainAccount.class, account -> account.name, account -> account.id)
            .build();

    /** Whether {@link Application} runs first. */
    @Param({"clean", "mixed"})
    public String jvm;

    private final SipHashKey key = Inputs.sipKey();
    private final byte[] message = Inputs.bytes(21);
    private final Account account = account(0);
    private final PlainAccount plain = new PlainAccount(account.name(), account.id());

    private record Account(String name, long id) {}

    private static final class PlainAccount {
        final String name;
        final long id;

        PlainAccount(String name, long id) {
            this.name = name;
            this.id = id;
        }
    }

    /** Maps of records, and equal copies to look up. */
    @State(Scope.Thread)
    public static class Tables {
        private final Map<Object, Object> keyed = new SipHashMap<>();
        private final Map<Object, Object> wrapped = new HashMap<>();
        private final Function<Account, SafeKey<Account>> wrapper = SafeKey.wrapper();
        private final Account[] copies = new Account[VALUES];
        private int next;

        @Setup
        public void fill(BenchmarkParams params) {
            // A table that a flood has turned keyed stays so.
            Arrays.stream(Maps.keys("colliding", 100)).forEach(colliding -> keyed.put(colliding, colliding));
            keyed.clear();
            boolean wraps = params.getBenchmark().endsWith("safeKey");
            for (int i = 0; i < VALUES; i++) {
                copies[i] = account(i);
                (wraps ? wrapped : keyed).put(wraps ? wrapper.apply(account(i)) : account(i), Boolean.TRUE);
            }
            Inputs.requireEqual(true, wraps ? wrapped.get(wrapper.apply(next())) : keyed.get(next()));
        }

        Account next() {
            return copies[next++ & (VALUES - 1)];
        }
    }

    private static Account account(int number) {
        return new Account(new StringBuilder("telephone").toString(), 1_000_000_007L * (number + 1));
    }

    @Setup
    public void setUp() {
        Application.runIf(jvm);
    }

    @Benchmark
    @Label(value = "one call on 21 bytes", row = 1)
    public long array() {
        return key.hash(message);
    }

    @Benchmark
    @Label(value = "a funnel written by hand", row = 2, versus = "array")
    public long byHand() {
        return key.hash(account, BY_HAND);
    }

    @Benchmark
    @Label(value = "the standard funnel, on a record", row = 3, versus = "array")
    public long standard() {
        return key.hash(account, Funnel.standard());
    }

    @Benchmark
    @Label(value = "addFields, on a class", row = 4, versus = "array")
    public long fields() {
        return key.hash(plain, FIELDS);
    }

    @Benchmark
    @Label(value = "get of a record in a keyed table", row = 5)
    public Object keyedGet(Tables tables) {
        return tables.keyed.get(tables.next());
    }

    @Benchmark
    @Label(value = "wrap it in a SafeKey, and get from a HashMap", row = 6)
    public Object safeKey(Tables tables) {
        return tables.wrapped.get(tables.wrapper.apply(tables.next()));
    }
}
