package keys;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.siphash.Funnel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Each generated class, and how to make its keys. */
enum Generated {
    LOMBOK(LombokUser.class, LombokUser::getName, LombokUser::getRoles),
    LOMBOK_WITH_AN_EXCLUDED_FIELD(LombokVisitor.class, LombokVisitor::getName, LombokVisitor::getRoles),
    AUTO_VALUE(AutoUser.class, AutoUser::name, AutoUser::roles),
    KOTLIN_DATA_CLASS(KotlinUser.class, KotlinUser::getName, KotlinUser::getRoles),
    KOTLIN_RECORD(KotlinRecordUser.class, KotlinRecordUser::name, KotlinRecordUser::roles),
    PROTOBUF(ProtoUser.class, ProtoUser::getName, ProtoUser::getRolesList);

    final Class<?> type;
    final Funnel<Object> fields;

    <T> Generated(Class<T> type, Function<T, ?> name, Function<T, ?> roles) {
        this.type = type;
        this.fields = Funnel.builder().addFields(type, name, roles).build();
    }

    Object key(String name) {
        List<String> roles = List.of("reader");
        return switch (this) {
            case LOMBOK -> new LombokUser(name, roles);
            case LOMBOK_WITH_AN_EXCLUDED_FIELD -> new LombokVisitor(name, roles, 0);
            case AUTO_VALUE -> AutoUser.of(name, roles);
            case KOTLIN_DATA_CLASS -> new KotlinUser(name, roles);
            case KOTLIN_RECORD -> new KotlinRecordUser(name, roles);
            case PROTOBUF ->
                ProtoUser.newBuilder().setName(name).addAllRoles(roles).build();
        };
    }

    /** Equals {@link #key}'s result, and differs from it in all that {@code equals} ignores. */
    Object equalKey(String name) {
        List<String> roles = new ArrayList<>(List.of("reader"));
        return switch (this) {
            case LOMBOK -> new LombokUser(name, roles);
            case LOMBOK_WITH_AN_EXCLUDED_FIELD -> new LombokVisitor(name, roles, 7);
            case AUTO_VALUE -> AutoUser.of(name, roles);
            case KOTLIN_DATA_CLASS -> withVisits(new KotlinUser(name, roles));
            case KOTLIN_RECORD -> new KotlinRecordUser(name, roles);
            case PROTOBUF -> parsed((ProtoUser) key(name));
        };
    }

    private static KotlinUser withVisits(KotlinUser user) {
        user.setVisits(7);
        return user;
    }

    private static ProtoUser parsed(ProtoUser user) {
        try {
            return ProtoUser.parseFrom(user.toByteString());
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(e);
        }
    }
}
