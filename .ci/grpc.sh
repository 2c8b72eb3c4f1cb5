# Sourced by run, once the library is installed. Leaves the three jars of siphash-grpc, from JDK 17, in modules/grpc/target.

step "siphash-grpc on JDK 25, with its example and a short run of its benchmark"
JAVA_HOME=$JDK25 mvn -q -f modules/grpc/pom.xml clean test -Pexample | tee "$scratch/grpc-example"
grep -q 'A signed call: SERVING' "$scratch/grpc-example" || fail "the gRPC example's signed call"
[ "$(grep -c ': UNAUTHENTICATED' "$scratch/grpc-example")" = 2 ] || fail "the gRPC example's bad calls"
grep -q 'The same stream after rotation: NOT_SERVING' "$scratch/grpc-example" || fail "the gRPC example's stream"
JAVA_HOME=$JDK25 mvn -q -f modules/grpc/pom.xml -Pbenchmark test-compile -Drounds=1 -Dbench='-wi 0 -i 1 -r 100ms' >"$scratch/grpc-jmh"
[ "$(grep -cE '^\| (PLAINTEXT|SIGNED|TLS) \| [0-9]' "$scratch/grpc-jmh")" = 3 ] || { cat "$scratch/grpc-jmh"; fail "the gRPC benchmark"; }

step "siphash-grpc on JDK 17, with a Python client"
JAVA_HOME=$JDK17 mvn -q -f modules/grpc/pom.xml clean verify -Dsiphash.python=/usr/bin/python3
grep -q 'Tests run: 1, Failures: 0, Errors: 0, Skipped: 0' modules/grpc/target/surefire-reports/*PythonClientTest.txt ||
  fail "the Python client did not run"
