module consumer {
    requires dev.siphash;

    uses java.security.Provider;

    opens consumer to
            dev.siphash;
}
