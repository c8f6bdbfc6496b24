# Each of the project's targets for speed and memory, beside what this machine shows.
# shellcheck shell=bash disable=SC2154

# What other simulators do in the CPU time of baseline.c (docs/speed.md).
gpgpu_sim_sgemm=30000 gpgpu_sim_triad=22500 # warp instructions
vortex_simx=1800000 vortex_rtl=230000       # thread instructions

against_peers() {
  local before sgemm triad model model_cpu rtl rtl_cpu
  time_baseline
  before=$baseline
  simulate sgemm 256 --config hopper
  sgemm="$warps / $cpu"
  simulate triad 200000 --config hopper
  triad="$warps / $cpu"
  simulate sgemm 128
  model="$threads / $cpu"
  simulate sgemm 128 --engine rtl
  rtl="$threads / $cpu" rtl_cpu=$cpu
  simulate sgemm 128 --engine lockstep
  note lockstep "$cpu / $rtl_cpu"
  simulate sgemm 256
  model_cpu=$cpu
  simulate sgemm 256 --engine func
  note func "$model_cpu / $cpu"
  time_baseline
  local seconds="($before + $baseline) / 2"
  note model_sgemm "$sgemm * $seconds / $gpgpu_sim_sgemm"
  note model_triad "$triad * $seconds / $gpgpu_sim_triad"
  note model_lab "$model * $seconds / $vortex_simx"
  note rtl_lab "$rtl * $seconds / $vortex_rtl"
}

across_sms() {
  local one_sm one_thread
  simulate sgemm 576 --config hopper
  one_sm="$cpu / $warps"
  simulate sgemm 576 --config hopper --sms 18
  note sms_18 "$cpu / $warps / ($one_sm)"
  one_thread=$wall
  simulate sgemm 576 --config hopper --sms 18 --threads 2
  note two_threads "$one_thread / $wall"
}

# triad_pace SIZE RUNS: sets pace, the mean seconds for each instruction.
triad_pace() {
  local run
  pace=0
  for ((run = 0; run < $2; run++)); do
    simulate triad "$1" --config hopper
    pace=$(calc "$pace + $cpu / $warps / $2")
  done
}

# A host's speed drifts, and a small run sees only a moment of it. So there are many, on both sides.
across_sizes() {
  local element=24 # bytes: a float in each of three arrays, on the host and on the device
  local before pace_10 pace_100 small_peak
  triad_pace 20000 20
  before=$pace small_peak=$peak
  triad_pace 200000 5
  pace_10=$pace
  triad_pace 2000000 1
  pace_100=$pace
  note memory_100 "($peak - $small_peak) * 2^20 / ((2000000 - 20000) * $element)"
  triad_pace 20000 20
  note time_10 "2 * $pace_10 / ($before + $pace)"
  note time_100 "2 * $pace_100 / ($before + $pace)"
  simulate triad 2000000 --config hopper --sms 18
  note memory_18 "$peak - 2000000 * $element / 2^20"
  simulate untouched 0 --config hopper
  small_peak=$peak
  simulate untouched 64 --config hopper
  note untouched "$peak - $small_peak"
}

# All of the run but the simulation, so also what comes after it.
second_run() {
  local run
  for ((run = 0; run < 2; run++)); do
    timed build/bin/warpstep run --stats "$work/stats.json" tb/programs/core/vector_add.cu
  done
  note second_run "$elapsed - $(stat_of sim_wall_seconds)"
}

# This takes long, so it has one round.
sampling() {
  local whole_cycles whole_cpu
  simulate sgemm 1024 --sms 4
  whole_cycles=$cycles whole_cpu=$cpu
  cp "$work/out" "$work/whole"
  simulate sgemm 1024 --sms 4 --sample
  cmp -s "$work/out" "$work/whole" || die "sgemm 1024 prints something else with --sample"
  note sample_error "100 * sqrt(($cycles / $whole_cycles - 1)^2)"
  note sample_time "$cpu / $whole_cpu"
}

# target NAME least|most BOUND WHAT
target() {
  local median verdict=MISSED met=false comparison=">="
  [[ $2 == least ]] || comparison="<="
  read -r median _ <<<"$(spread "$1")"
  (($(calc "($median $comparison $3)") == 0)) || verdict=met met=true
  printf '%-66s %-24s at %-5s %-5s %s\n' "$4" "$(shown "$1")" "$2" "$3" $verdict
  printf '{"name": "%s", "what": "%s", "figure": %s, "at_%s": %s, "met": %s}\n' \
    "$1" "$4" "$(as_json "$1")" "$2" "$3" $met >>"$work/targets.json"
}

measure_targets() {
  local round
  for ((round = 0; round < rounds; round++)); do
    against_peers
    across_sms
    across_sizes
    second_run
  done
  sampling
  echo
  target model_sgemm least 50 "model on hopper, sgemm 256: times GPGPU-Sim"
  target model_triad least 25 "model on hopper, triad 200000: times GPGPU-Sim"
  target model_lab least 20 "model on lab, sgemm 128: times Vortex SimX"
  target rtl_lab least 5 "rtl on lab, sgemm 128: times Vortex under Verilator"
  target lockstep most 1.15 "lockstep's time over rtl's, on the same"
  target func least 10 "func's speed over model's, on lab, sgemm 256"
  target sms_18 most 1.3 "time per instruction, 18 SMs over 1, on hopper, sgemm 576"
  target two_threads least 1.7 "two host threads' speed over one's, on the same 18 SMs"
  target sample_error most 5 "--sample of sgemm 1024 on 4 SMs of lab: % error in cycles"
  target sample_time most 0.2 "its time over the whole run's"
  target time_10 most 1.3 "time per instruction, triad at 10 times its default size over 1"
  target time_100 most 1.3 "the same at 100 times"
  target memory_100 most 1.3 "memory added there, over the data added"
  target memory_18 most 200 "MiB beside the data, for that on 18 SMs of hopper"
  target untouched most 1 "MiB for a cudaMalloc of 64 GiB that is not touched"
  target second_run most 0.2 "seconds outside the simulation, in a second run of vector_add.cu"
}
