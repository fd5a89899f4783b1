#!/usr/bin/env bash
# Usage: tools/shader-stats.sh [BUILD_FOLDER]
# Compiles every shader for the Steam Deck's GPU with Mesa's RADV, which needs no GPU for that.
# Prints their instructions and registers. Fails if a shader spills or outgrows its budget.
# Current Mesa needs its DRM shim (Debian's mesa-drm-shim) to stand in for the GPU. For a Mesa that
# is not installed, set VKMR_AS_DECK to a program that runs its arguments on that one.
# Exits with 77 if there is no RADV, or it shows no Deck.
set -euo pipefail

compiler=${1:-$(dirname "$0")/../build}/tools/compile_shaders

skip() {
  echo "$1" >&2
  exit 77
}

first_of() { for file; do [[ -f $file ]] && echo "$file" && return; done; }

if [[ -n ${VKMR_AS_DECK-} ]]; then
  as_deck=("$VKMR_AS_DECK")
else
  driver=$(first_of /usr/share/vulkan/icd.d/radeon_icd{".$(uname -m)",}.json) ||
    skip "RADV is not installed"
  as_deck=(env "VK_ICD_FILENAMES=$driver")
  if shim=$(first_of /usr/lib{"/$(uname -m)-linux-gnu",64,}/libamdgpu_noop_drm_shim.so); then
    as_deck+=("LD_PRELOAD=$shim" AMDGPU_GPU_ID=vangogh)
  else
    as_deck+=(RADV_FORCE_FAMILY=vangogh) # Mesa 26 no longer has this.
  fi
fi

# With a cache the compiler would not run.
statistics() {
  RADV_DEBUG=shaderstats RADV_PERFTEST=$1 MESA_SHADER_CACHE_DISABLE=true NODEVICE_SELECT=1 \
    XDG_CACHE_HOME=/dev/null "${as_deck[@]}" "$compiler" 2>&1
}

status=0
wave64=$(statistics "") || status=$?
if ! grep -qiE '^Device: .*(vangogh|null)' <<<"$wave64"; then
  [[ -z ${VKMR_AS_DECK-} ]] && skip "RADV shows no Steam Deck; install Mesa's DRM shim"
  status=1
fi
((status == 0)) || { echo "$wave64" >&2; exit 1; }
wave32=$(statistics cswave32) || { echo "$wave32" >&2; exit 1; }

printf '%s\n' "$wave32" "$wave64" | awk -F ': ' '
  BEGIN { budget["map, bitcoin"] = 3400; budget["reduce_subgroup, bitcoin"] = 3950 }
  function both(table, name) { return (name, 1) in table ? table[name, 1] " / " table[name, 2] : "" }
  $1 == "Device" { device = $2; mesa = match($2, /Mesa [0-9]+/) ? substr($2, RSTART + 5) + 0 : 0 }
  $1 == "Shader" { name = $2; if (!wave[name]++) names[++count] = name }
  $1 == "VGPRs" { registers[name, wave[name]] = $2; reports++ }
  $1 == "Subgroups per SIMD" { occupancy[name, wave[name]] = $2 }
  $1 == "Instructions" { instructions[name, wave[name]] = $2 }
  $1 == "VALU" { vector[name, wave[name]] = $2 }
  $1 ~ /^(Spilled [SV]GPRs|Scratch size)$/ { spills[name, wave[name]] += $2; spilled += $2 }
  END {
    print device "\n"
    print "| Shader | Instructions | Vector ones | Vector registers | Waves a SIMD | Spills |"
    print "| --- | --- | --- | --- | --- | --- |"
    for (i = 1; i <= count; i++) {
      name = names[i]
      print "| " name " | " both(instructions, name) " | " both(vector, name) " | " \
        both(registers, name) " | " both(occupancy, name) " | " both(spills, name) " |"
    }
    # Older compilers spend two instructions on any rotate.
    for (name in budget) {
      if (mesa >= 25 && !(vector[name, 2] > 0 && vector[name, 2] <= budget[name])) {
        print name ": its budget is " budget[name] " vector instructions" > "/dev/stderr"
        over++
      }
    }
    exit over > 0 || spilled > 0 || count == 0 || reports != 2 * count
  }'
