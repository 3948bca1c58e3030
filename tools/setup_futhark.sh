#!/bin/sh
# Unpack Debian 13's Futhark compiler, with the libraries that it needs, into
# .toolkit/futhark. Debian 12 has no such package, and the system is not touched.
set -eu
home=$PWD/.toolkit/futhark
keys=/usr/share/keyrings/debian-archive-keyring.gpg

# shellcheck disable=SC2016 # apt expands this
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
if [ -z "$mirror" ] || [ ! -f $keys ]; then
    echo "error: apt knows no Debian mirror (try apt-get update)." \
        "Otherwise install futhark by hand and put it on the PATH." >&2
    exit 2
fi

rm -rf "$home"
mkdir -p "$home/apt/lists/partial" "$home/apt/archives/partial" "$home/bin"
cd "$home/apt"
echo "deb [signed-by=$keys] $mirror trixie main" >sources.list
: >status

private_apt() {
    apt-get -qq -o Dir::Etc::sourcelist="$PWD/sources.list" \
        -o Dir::Etc::sourceparts=- -o Dir::State::lists="$PWD/lists" \
        -o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

private_apt update
private_apt download futhark libc6 libcmark-gfm0.29.0.gfm.13 \
    libcmark-gfm-extensions0.29.0.gfm.13 libgmp10 libnuma1 libffi8 libtinfo6 zlib1g
for package in ./*.deb; do
    dpkg-deb -x "$package" "$home/root"
done
cd "$home"
rm -rf apt

cat >bin/futhark <<'WRAPPER'
#!/bin/sh
root=$(dirname "$0")/../root
libraries=$root/usr/lib/$(uname -m)-linux-gnu
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries" \
    "$root/usr/bin/futhark" "$@"
WRAPPER
chmod +x bin/futhark
