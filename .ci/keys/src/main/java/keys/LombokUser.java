package keys;

import java.util.List;
import lombok.Value;

@Value
public class LombokUser {
    String name;
    List<String> roles;
}
