# Sourced by run. Installs what is missing, finds the JDKs, and defines the helpers.

step() { printf '\n=== %s\n' "$*"; }
fail() { echo "FAILED: $*" >&2; exit 1; }
mvn() { command mvn --batch-mode --no-transfer-progress "$@"; }

packages=(openssl g++ libsodium-dev libhighwayhash-dev fontconfig fonts-dejavu-core unzip gnupg python3)
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)" != ${#packages[@]} ]; then
  step "Installing ${packages[*]}"
  as_root=()
  if [ "$(id -u)" != 0 ]; then as_root=(sudo); fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y "${packages[@]}" >/dev/null
fi

find_jdk() {
  local home prefix=${XDG_CACHE_HOME:-$HOME/.cache}/siphash-ci/jdk$1
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* "$prefix/lib/jvm"; do
    if [ -x "$home/bin/javac" ] && grep -qs "^JAVA_VERSION=\"$1[.\"]" "$home/release"; then
      echo "$home"
      return
    fi
  done
  micromamba create -q -y -p "$prefix" -c conda-forge "openjdk=$1" >&2 || fail "no JDK $1: set JDK$1 to one"
  echo "$prefix/lib/jvm"
}
JDK17=${JDK17:-$(find_jdk 17)}
JDK25=${JDK25:-$(find_jdk 25)}
