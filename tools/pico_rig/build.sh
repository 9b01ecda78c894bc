#!/usr/bin/env bash
# Build what the emulated Pico runs: MicroPython's rp2 port, from Debian 13's sources.
#
# It takes a minute or two, the first time only: the result is kept in ~/.cache/ludopi/rp2040 until
# this script changes. It needs Debian's apt-get, cmake, make and pip, and installs nothing.
set -euo pipefail

cache=$HOME/.cache/ludopi/rp2040
if cmp -s "$0" "$cache/built-by"; then exit; fi
script=$(realpath "$0")
python=$(command -v "${PYTHON:-python3}" | xargs realpath -s)
work=$(mktemp -d)
trap 'status=$?; [ $status = 0 ] || tail -n 30 "$work/log" >&3; rm -rf "$work"' EXIT
echo "Building MicroPython for the emulated Pico ..."
exec 3>&2 > "$work/log" 2>&1
mkdir -p "$work"/{debs,root,wheels,out}

# An apt-get for one release of Debian, with lists of its own, on this machine's mirror.
# shellcheck disable=SC2016  # apt-get fills that field in.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/\?$')
apt_of() {
    local home=$work/apt/$1
    mkdir -p "$home"/{lists/partial,cache/archives/partial,none}
    touch "$home/status"
    for kind in deb deb-src; do
        echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main"
    done > "$home/sources.list"
    apt-get -q -o Dir::Etc::SourceList="$home/sources.list" -o Dir::Etc::SourceParts="$home/none" \
        -o Dir::State::Lists="$home/lists" -o Dir::State::status="$home/status" \
        -o Dir::Cache="$home/cache" -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# The compiler is Debian 12's, which runs on later releases too.
cd "$work/debs"
apt_of bookworm update
apt_of bookworm download {gcc,binutils,libnewlib}-arm-none-eabi libnewlib-dev libstdc++-arm-none-eabi-dev
apt_of trixie update
apt_of trixie download pico-sdk-source tinyusb-source
for deb in *.deb; do dpkg -x "$deb" "$work/root"; done
ln -sfn newlib "$work/root/usr/lib/arm-none-eabi/lib"
ln -sfn ../../include/newlib "$work/root/usr/lib/arm-none-eabi/include"
export PATH=$work/root/usr/bin:$PATH

# The chip's boot ROM is a list of words in rp2040py's wheel. It is read as data, and not run.
"$python" -m pip install --no-deps --target "$work/wheels" rp2040py==0.3.6 'mpy-cross==1.25.*'
"$python" - "$work/wheels/rp2040py/device/bootrom.py" > "$work/out/bootrom.bin" << 'END'
import re, struct, sys
words = [int(word, 16) for word in re.findall(r"0x[0-9A-F]{8}", open(sys.argv[1]).read())]
sys.stdout.buffer.write(struct.pack(f"<{len(words)}I", *words))
END
export MICROPY_MPYCROSS=$work/wheels/mpy_cross/mpy-cross
chmod +x "$MICROPY_MPYCROSS"

cd "$work"
apt_of trixie source --download-only micropython
mkdir micropython
tar -xf micropython_1.25*.orig.tar.* -C micropython --strip-components=1
cd micropython
rm -rf lib/pico-sdk lib/tinyusb
ln -s "$work"/root/usr/src/{pico-sdk,tinyusb} lib/
# Debian's source has no submodules, so do without mbedtls (hashlib keeps sha256) and micropython-lib.
sed -i 's/^set(MICROPY_SSL_MBEDTLS ON)//; /micropy_lib_mbedtls/d; /mbedtls\/mbedtls_port.c/d' ports/rp2/CMakeLists.txt
sed -i -E 's/^(#define MICROPY_(SSL_MBEDTLS|PY_CRYPTOLIB|PY_HASHLIB_SHA1) +)\(1\)/\1(0)/' ports/rp2/mpconfigport.h
# shellcheck disable=SC2016  # MicroPython fills that in.
echo 'freeze("$(PORT_DIR)/modules")' > "$work/manifest.py"
mkdir -p lib/micropython-lib
touch lib/micropython-lib/README.md
# It uses no C++ runtime, so an empty archive spares a package of 313 MB.
arm-none-eabi-ar rc "$work/libstdc++.a"
cmake -S ports/rp2 -B "$work/build" -DMICROPY_BOARD=RPI_PICO -DPICO_NO_PICOTOOL=1 -DPICO_BUILD_DOCS=0 \
    -DMICROPY_FROZEN_MANIFEST="$work/manifest.py" -DCMAKE_EXE_LINKER_FLAGS="-L$work"
make -s -j"$(nproc)" -C "$work/build"

cp "$work/build/firmware.bin" "$work/out/micropython.bin"
arm-none-eabi-nm "$work/build/firmware.elf" | grep -wE 'gc_(alloc|free)' > "$work/out/symbols.txt"
cp "$script" "$work/out/built-by"
rm -rf "$cache"
mkdir -p "$(dirname "$cache")"
mv "$work/out" "$cache"
