# Sourced by run, after conformance.sh. A program still works when ProGuard has been through it and the library.

step "Record keys and a stored funnel survive ProGuard's shrinking, optimizing and renaming"
shrink=$(mktemp -d -p "$scratch")
mvn -q -f .ci/shrink/pom.xml org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath \
  -Dmdep.outputFile="$shrink/proguard"
"$JDK17/bin/javac" -cp "$jar" -d "$shrink/classes" .ci/shrink/Shrunk.java
unzip -p "$jar" 'META-INF/proguard/*' >"$shrink/rules.pro"

"$JDK17/bin/java" -cp "$(cat "$shrink/proguard")" proguard.ProGuard \
  -injars "$shrink/classes" -injars "$jar(!module-info.class)" -outjars "$shrink/shrunk.jar" \
  -libraryjars "$JDK17/jmods/java.base.jmod(!**.jar;!module-info.class)" \
  -include "$shrink/rules.pro" -repackageclasses -allowaccessmodification -optimizationpasses 3 \
  -keep 'class Shrunk { public static void main(java.lang.String[]); }' >"$shrink/log" 2>&1 ||
  { cat "$shrink/log"; fail "ProGuard"; }

for jdk in "$JDK17" "$JDK25"; do
  before=("$jdk/bin/java" -cp "$jar:$shrink/classes" Shrunk)
  after=("$jdk/bin/java" -cp "$shrink/shrunk.jar" Shrunk)
  "${after[@]}" records || fail "record keys after ProGuard"
  "${before[@]}" write "$shrink/before.ser"
  "${after[@]}" read "$shrink/before.ser" || fail "reading a stored funnel after ProGuard"
  "${after[@]}" write "$shrink/after.ser"
  cmp "$shrink/before.ser" "$shrink/after.ser" || fail "storing a funnel after ProGuard"
done
