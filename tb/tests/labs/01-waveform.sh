# shellcheck shell=bash disable=SC2154
# Reads the answers from the waveform, as a student does. The lab's own reference is another trace.
run --wave w.fst --wave-probes walk.wsa --arg 'f32[32]=iota'
fst2vcd w.fst >w.vcd

# first_cycle SIGNAL VALUE: of the RTL's signal, whose enums are text.
first_cycle() {
  awk -v name="$1" -v value="s$2" '$1 == "$scope" { path[++depth] = $3 } $1 == "$upscope" { depth-- }
    $1 == "$var" { full = ""; for (i = 1; i <= depth; i++) full = full path[i] "."; if (index(full $5, name) && !id) id = $4 }
    /^#/ { time = substr($1, 2) } $1 == value && $2 == id { print int(time / 10); exit }' w.vcd
}

dispatch() { first_cycle "rtl.partition[0].collector.dispatch_q.opcode" "$1"; }

offset=$(sed -n 's/.*IADD3 r1, r0, \([0-9]*\),.*/\1/p' walk.wsa)
factor=$(sed -n 's/.*IMAD r4, r1, \([0-9]*\),.*/\1/p' walk.wsa)
lane=$(number_after "in thread" answers.txt)
fill dispatch "$(dispatch IMAD)"
fill value "$(printf '0x%X' $(((lane + offset) * factor + lane)))"
fill gap $(($(dispatch FMUL) - $(dispatch I2F)))
fill load $(($(dispatch FADD) - $(dispatch LDG)))
