package keys;

import java.util.List;
import lombok.AllArgsConstructor;
import lombok.Data;
import lombok.EqualsAndHashCode;

/** Nothing at run time shows that a field is excluded. */
@Data
@AllArgsConstructor
public class LombokVisitor {
    private String name;
    private List<String> roles;

    @EqualsAndHashCode.Exclude
    private int visits;
}
