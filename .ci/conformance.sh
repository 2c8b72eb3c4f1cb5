# Sourced by run. The conformance suite on one jar: two JDKs, with and without vectors, on both paths.

jar=$(ls "$PWD"/target/siphash-*[0-9].jar)
mvn -q dependency:build-classpath -Dmdep.outputFile="$scratch/dependencies" -DexcludeGroupIds=org.jspecify,net.jqwik
mvn -q dependency:copy -DoutputDirectory="$scratch" -Dmdep.stripVersion \
  -Dartifact=org.junit.platform:junit-platform-console-standalone:1.14.4
tests=$scratch/junit-platform-console-standalone.jar:target/test-classes:$(cat "$scratch/dependencies")

# The suite fails unless Simd.status() reports this path for every function.
with_flag=scalar
if grep -qw avx2 /proc/cpuinfo; then with_flag=vector; fi

for jdk in "$JDK17" "$JDK25"; do
  for flag in no yes; do
    for path in class module; do
      step "Conformance: $("$jdk/bin/javac" -version), vector flag: $flag, $path path"
      options=(-Dsiphash.vectors="$vectors")
      selection=(--select-package dev.siphash.conformance)
      if [ $flag = yes ]; then
        options+=(--add-modules jdk.incubator.vector -Dsiphash.expect=$with_flag)
      else
        options+=(-Dsiphash.expect=scalar)
      fi
      if [ $path = module ]; then
        options+=(--module-path "$jar" --add-modules dev.siphash -cp "$tests")
      else
        options+=(-cp "$jar:$tests")
        selection+=(--select-class dev.siphash.internal.gate.VectorGateTest)
      fi
      "$jdk/bin/java" "${options[@]}" org.junit.platform.console.ConsoleLauncher execute "${selection[@]}" \
        --include-engine junit-jupiter --fail-if-no-tests --disable-banner --details=summary >"$scratch/log" ||
        { cat "$scratch/log"; fail "conformance"; }
      grep 'tests successful' "$scratch/log"
    done
  done
done
