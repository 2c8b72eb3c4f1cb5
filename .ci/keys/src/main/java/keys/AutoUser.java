package keys;

import com.google.auto.value.AutoValue;
import java.util.List;

@AutoValue
public abstract class AutoUser {
    public static AutoUser of(String name, List<String> roles) {
        return new AutoValue_AutoUser(name, roles);
    }

    public abstract String name();

    public abstract List<String> roles();
}
