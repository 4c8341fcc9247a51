#!/usr/bin/env bash
# Unpacks Debian testing's Godot 4, its release template and graphics drivers into the folder $1,
# and writes the launcher $1/bin/godot last. Debian 12 itself has only Godot 3. It needs no root
# and leaves the host's packages alone. With $2, it only adds that program to such a folder.
set -euo pipefail

prefix=$1
root=$prefix/root
apt=$prefix/apt
launcher=$prefix/bin/godot
extra=${2:-}

mkdir -p "$prefix/bin"
exec 9>"$prefix/lock"
flock 9
if [[ -n $extra ]]; then goal=$root/usr/bin/$extra; else goal=$launcher; fi
[[ ! -x $goal ]] || exit 0

# shellcheck disable=SC2016  # $(REPO_URI) is apt's own placeholder.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    grep -m1 -E '/debian(\.list)?/$' || true)
[[ -n $mirror ]] || { echo "apt has no Debian mirror configured" >&2; exit 1; }

rm -rf "$apt"
[[ -n $extra ]] || rm -rf "$root"
mkdir -p "$apt"/{lists/partial,cache/archives/partial,none} "$root"
: >"$apt/status"
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [signed-by=$keyring target=Packages] ${mirror%/} testing main" >"$apt/sources.list"
private=(-qq -o "Dir::Etc::sourcelist=$apt/sources.list" -o "Dir::Etc::sourceparts=$apt/none"
    -o "Dir::State::lists=$apt/lists" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt/cache"
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true)
apt-get "${private[@]}" update
if [[ -n $extra ]]; then
    (cd "$apt" && apt-get "${private[@]}" download "$extra" && dpkg-deb -x ./*.deb unpacked)
    programs=("$apt/unpacked/usr/bin/$extra")
else
    apt-get "${private[@]}" install -y --download-only --no-install-recommends \
        godot godot-template-release libgl1 libegl1 libgl1-mesa-dri mesa-vulkan-drivers patchelf
    for deb in "$apt"/cache/archives/*.deb; do dpkg-deb -x "$deb" "$root"; done
    programs=("$root/usr/bin/godot" "$root/usr/bin/godot-template-release")
fi
trap 'rm -rf "$apt"' EXIT

lib=$root/usr/lib/$(uname -m)-linux-gnu
loader=$(find "$lib" -maxdepth 1 -name 'ld-linux*.so.*' -print -quit)
patch_elf() { "$loader" --library-path "$lib" "$root/usr/bin/patchelf" "$@"; }

# The programs name the unpacked C library themselves, so they also run when Godot restarts itself.
for program in "${programs[@]}"; do
    patch_elf --set-interpreter "$loader" "$program"
    patch_elf --force-rpath --set-rpath "$lib:$lib/pulseaudio" "$program"
done
if [[ -n $extra ]]; then
    mv "${programs[0]}" "$goal"
    exit
fi
# A library with a search path of its own would look on the host instead of inheriting that one.
for library in "$lib"/*.so.* "$lib"/pulseaudio/*.so; do
    if [[ ! -L $library && -n $(patch_elf --print-rpath "$library" 2>/dev/null) ]]; then
        patch_elf --remove-rpath "$library"
    fi
done

cat >"$launcher.part" <<LAUNCHER
#!/bin/sh
export LIBGL_DRIVERS_PATH="$lib/dri" __EGL_VENDOR_LIBRARY_DIRS="$root/usr/share/glvnd/egl_vendor.d"
# Mixing with the host's Mesa crashes: through Vulkan, which the editor always probes, or its cache.
export VK_DRIVER_FILES="$root/usr/share/vulkan/icd.d" MESA_SHADER_CACHE_DIR="$prefix/shaders"
exec "$root/usr/bin/godot" "\$@"
LAUNCHER
chmod +x "$launcher.part"
"$launcher.part" --version
mv "$launcher.part" "$launcher"
