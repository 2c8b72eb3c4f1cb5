# Sourced by run. Holds the jar to each release, which it builds from the history.

# Each release's commit, and the program in .ci/programs that uses what it had. The last is the latest.
for release in e13ba03:Release10 68bc702:Release11; do
  commit=${release%:*} program=${release#*:}
  old=$scratch/$commit
  step "A program compiled against $commit runs unchanged, and each build reads what the other stored"
  git cat-file -e "$commit" || fail "this clone lacks $commit: run git fetch --unshallow"
  mkdir "$old"
  git archive "$commit" src/main | tar -x -C "$old"
  find "$old/src/main/java" -name '*.java' ! -name module-info.java >"$old/sources"
  quietly "$JDK17/bin/javac" -proc:none --add-modules jdk.incubator.vector -cp "$tools" -d "$old/classes" "@$old/sources"
  "$JDK17/bin/jar" -cf "$old/siphash.jar" -C "$old/classes" . -C "$old/src/main/resources" .
  "$JDK17/bin/javac" -cp "$old/siphash.jar" -sourcepath .ci/programs -d "$old/program" ".ci/programs/$program.java"
  read_each_other "$program" "$old/siphash.jar:$old/program" "$jar:$old/program"

  "$JDK17/bin/java" -cp "$tools" japicmp.JApiCmp --old "$old/siphash.jar" --new "$jar" \
    --old-classpath "$old/siphash.jar" --new-classpath "$jar" \
    --include "$(public_packages | paste -sd ';')" --include-exclusively --only-modified --no-annotations \
    --error-on-binary-incompatibility --error-on-source-incompatibility >"$scratch/api" ||
    fail "the public API breaks users of $commit"
done

step "Public since the latest release, and for good once it is released"
cat "$scratch/api"
