# Sourced by run, once the library is installed. The tables take the classes that real generators make.

step "Keys compiled by Lombok, AutoValue, kotlinc and protoc"
cp -r .ci/keys "$scratch/keys"
keys=(mvn -q -f "$scratch/keys/pom.xml" -Dsiphash.version="$(basename "${jar##*/siphash-}" .jar)")
JAVA_HOME=$JDK17 "${keys[@]}" test || fail "generated keys on JDK 17"
JAVA_HOME=$JDK25 "${keys[@]}" surefire:test || fail "generated keys on JDK 25"
