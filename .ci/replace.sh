# Sourced by run. A real library gives the same output once search and replace has swapped its hash tables for ours.

step "ANTLR, with our tables in place of the JDK's"
antlr=$(mktemp -d -p "$scratch")
quietly mvn -q -f .ci/replace/pom.xml org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies \
  -DoutputDirectory="$antlr/jars"
for sources in "$antlr"/jars/*-sources.jar; do
  unzip -qo "$sources" '*.java' -d "$antlr/source"
  rm "$sources"
done

mapfile -t replaced < <(grep -rlE '\b(Linked|Concurrent)?Hash(Map|Set)\b' "$antlr/source")
[ ${#replaced[@]} -gt 50 ] || fail "only ${#replaced[@]} of ANTLR's files name a hash table"
sed -i -E '
  s/\bjava\.util\.(concurrent\.)?((Linked|Concurrent)?Hash(Map|Set))\b/dev.siphash.collect.\2/g
  s/\b(Linked)?Hash(Map|Set)\b/SipHash\2/g
  s/\bConcurrentHashMap\b/ConcurrentSipHashMap/g
  s/^import java\.util\.\*;/& import dev.siphash.collect.*;/' "${replaced[@]}"
find "$antlr/source" -name '*.java' >"$antlr/files"
quietly "$JDK17/bin/javac" -J-XX:TieredStopAtLevel=1 -nowarn -proc:none -encoding UTF-8 -cp "$jar:$antlr/jars/*" \
  -d "$antlr/classes" "@$antlr/files"

# Takes the folder to write, and what comes before ANTLR's own jars, which also hold its templates.
run_antlr() {
  local java=("$JDK17/bin/java" -XX:TieredStopAtLevel=1 -cp "$2$antlr/jars/*")
  "${java[@]}" -Xlog:class+load:file="$1.loaded" org.antlr.v4.Tool -Werror -visitor -o "$1" .ci/replace/Script.g4
  "${java[@]}" org.antlr.v4.gui.Interpreter .ci/replace/Script.g4 script -tokens -tree .ci/replace/input.txt >"$1/tree"
}
run_antlr "$antlr/theirs" ""
run_antlr "$antlr/ours" "$antlr/classes:$jar:"
grep -q 'dev.siphash.collect.SipHashSet' "$antlr/ours.loaded" || fail "ANTLR did not use our tables"
grep -q '(script' "$antlr/ours/tree" || fail "ANTLR parsed nothing"
diff -r "$antlr/theirs" "$antlr/ours" || fail "ANTLR's output changed"
