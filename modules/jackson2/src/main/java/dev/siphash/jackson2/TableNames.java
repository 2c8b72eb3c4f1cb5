package dev.siphash.jackson2;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the names of the JDK's hash tables as ours, and writes ours under the JDK's names. So the validator, stored
 * JSON and other readers see no change.
 */
record TableNames(TypeIdResolver usual, JavaType declared) implements TypeIdResolver {
    @Override
    public @Nullable JavaType typeFromId(DatabindContext context, String id) throws IOException {
        JavaType named = usual.typeFromId(context, id);
        Table table = named == null ? null : Table.FOR_CONCRETE.get(named.getRawClass());
        if (table == null || !declared.isTypeOrSuperTypeOf(table.ours)) {
            return named;
        }
        JavaType ours = table.replace(named, context.getTypeFactory());
        return ours == null ? named : ours;
    }

    @Override
    public String idFromValue(Object value) {
        for (Table table : Table.values()) {
            // A user's subclass keeps its name, as one of the JDK's table does.
            if (table.ours.isInstance(value)
                    && value.getClass().getPackageName().equals(table.ours.getPackageName())) {
                return usual.idFromValueAndType(value, table.jdk);
            }
        }
        return usual.idFromValue(value);
    }

    @Override
    public String idFromValueAndType(Object value, Class<?> type) {
        return usual.idFromValueAndType(value, type);
    }

    @Override
    public String idFromBaseType() {
        return usual.idFromBaseType();
    }

    @Override
    public void init(JavaType baseType) {
        usual.init(baseType);
    }

    @Override
    public String getDescForKnownTypeIds() {
        return usual.getDescForKnownTypeIds();
    }

    @Override
    public JsonTypeInfo.Id getMechanism() {
        return usual.getMechanism();
    }
}
