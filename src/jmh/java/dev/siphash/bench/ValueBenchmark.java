package dev.siphash.bench;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A value in parts: a string of 9 letters and a long, whose framing is 21 bytes. */
public class ValueBenchmark extends Timed {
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
    private final Account account = new Account("telephone", 1_000_000_007L);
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

    @Setup
    public void setUp() {
        Application.runIf(jvm);
    }

    @Benchmark
    public long array() {
        return key.hash(message);
    }

    @Benchmark
    public long byHand() {
        return key.hash(account, BY_HAND);
    }

    @Benchmark
    public long standard() {
        return key.hash(account, Funnel.standard());
    }

    @Benchmark
    public long fields() {
        return key.hash(plain, FIELDS);
    }
}
