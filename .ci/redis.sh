# Sourced by run, once the tests are built. RedisTest starts redis-server on a free loopback port, and stops it.

step "Two HTTP servers that share a replay store in Redis"
mvn -q surefire:test -Dtest=RedisTest -Dsiphash.redis=redis-server -Djacoco.skip
# The tests are skipped, and Maven succeeds, if the property does not reach them.
grep -Eq 'Tests run: [1-9][0-9]*, Failures: 0, Errors: 0, Skipped: 0' target/surefire-reports/http.RedisTest.txt ||
  fail "RedisTest did not run"
